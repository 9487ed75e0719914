"""Each language's word lists and patterns for altered training sentences, by ISO 639 code."""
