"""Function tags for finished trees. Nothing here knows the networks that made them."""
