"""Codebooks of deformable templates for sparse image representation."""
