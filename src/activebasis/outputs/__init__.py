"""The tables and pictures that users open, for the workflow and the commands."""
