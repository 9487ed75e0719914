"""Constituency trees."""

from srcy.tree.node import Tree, _from_rows
from srcy.tree.notation import TOP

# Pickles name _from_rows by this package.
__all__ = ["TOP", "Tree", "_from_rows"]
