"""Trains the tokenizer and sentence splitter."""
