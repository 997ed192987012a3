"""Tunes the encoder and the reader. `training/README.md` says how to run it."""
