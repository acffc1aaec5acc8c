"""Encoding a query (`queries.py`) and ranking a library's items against it (`ranking.py`)."""
