"""Interns words and labels. A treebank repeats them, so that saves most of its memory."""

import sys
from collections.abc import Callable

# Python 3.12 alone never frees an interned string, so a stream of new words would fill the memory.
intern: Callable[[str], str] = str if sys.version_info[:2] == (3, 12) else sys.intern
