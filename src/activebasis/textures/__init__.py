"""Classic texture and bag-of-words methods, as scikit-learn parts that compose."""
