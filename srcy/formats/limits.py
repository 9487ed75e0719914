"""Sizes past which a file is taken for a mistake, before it can fill the memory."""

# In characters. A line of brackets or JSON may hold a whole treebank or a parsed book.
MAX_LINE = 10_000_000
MAX_DOCUMENT_LINE = 250_000_000
# Ten levels for each word of the longest sentence that a parser takes.
MAX_DEPTH = 1_000_000
