"""Deformable templates: learning them, finding them in images, and storing them."""
