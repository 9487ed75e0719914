"""Training the classifier of function tags."""
