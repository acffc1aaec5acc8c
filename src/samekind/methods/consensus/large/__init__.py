"""Consensus for many items or classes: the same judges, taught and asked a block of objects at a time."""
