"""Datasets, splits, methods by name, evaluation and summaries."""
