"""Sizes past which a file is taken for a mistake, before it can fill the memory."""

# In characters. A line of brackets or JSON may hold a whole treebank or a parsed book. The same
# limit holds for all of a JSON array.
MAX_LINE = 10_000_000
MAX_DOCUMENT_LINE = 250_000_000
MAX_CELL = 100_000_000
# Lines of one sentence. A parser takes 100,000 words, and other rows may come with them.
MAX_ROWS = 200_000
MAX_TREE_LINES = 2_000_000
# A Word file or a PDF, and all that the former unpacks to.
MAX_DOCUMENT_BYTES = 500_000_000
# Characters of Markdown, HTML, subtitles or a PDF's text, and bytes of a Word file's XML.
MAX_MARKUP = 50_000_000
MAX_PAGES = 10_000
