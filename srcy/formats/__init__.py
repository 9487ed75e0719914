"""Reading and writing CoNLL-U, CoNLL-X, brackets, tokens, JSON and tables."""
