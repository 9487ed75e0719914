"""The two teachers of srcy's own models: what each learns from, and what it labels."""
