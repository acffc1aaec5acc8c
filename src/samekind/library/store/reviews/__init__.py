"""Where reviews are stored (`database.py`, `writes.py`), and how they find their items (`matching.py`)."""
