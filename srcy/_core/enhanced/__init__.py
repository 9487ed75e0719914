"""Enhanced dependencies, derived from the basic tree."""
