"""Trees in the shapes that the transition systems can build, and the way back."""
