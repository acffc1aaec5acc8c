"""Approximate nearest-neighbour indexes for large libraries. `interface.py` says what each offers."""
