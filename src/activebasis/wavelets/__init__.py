"""From an image to Gabor responses: the bank, the pyramid, pooling and the background model."""
