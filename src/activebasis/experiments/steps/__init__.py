"""The stages of an experiment, from files to files: Snakemake and `evaluate` both run these.

Each has its own module with one `run`, so that a change in its source reruns that stage alone.
Files in between are checksummed stores.
"""
