"""The tables and pictures that users open, from files to files: for the workflow and the commands."""
