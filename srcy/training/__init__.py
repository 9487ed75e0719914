"""Training by hand-written backpropagation, on the buffers that the decoder reads."""
