"""Times srcy beside spaCy and UDPipe, for docs/speed.md."""
