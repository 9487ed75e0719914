"""Labels, head rules, action types and projectivity: what the transition systems need of a
grammar."""
