"""What a model is: its settings, vocabulary and weights, and the file that holds them."""
