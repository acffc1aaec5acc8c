"""A library on disk: its generations, their items, and the reviews. See docs/library-format.md."""
