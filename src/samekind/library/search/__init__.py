"""Searching a library. `searching.py` runs one search, through these steps.

- `queries.py` and `encoding.py` turn files, content in memory and words into features.
- `filters.py` says which items may be hits, and `names.py` which ones the words name.
- `ranking.py` and `scores.py` score the items, `selection.py` picks the best, and `paging.py` cuts a page.
- `confidence.py` and `matching.py` say what the query was taken for, and which hits are that.
  `new_sources.py` and `background.py` serve the first.
"""
