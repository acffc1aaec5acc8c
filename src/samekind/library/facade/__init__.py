"""The methods of `Library`, by topic. `library.py` joins them in one class."""
