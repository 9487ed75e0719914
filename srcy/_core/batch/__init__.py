"""Sentences as flat columns, on their way from the tokenizer to a writer."""
