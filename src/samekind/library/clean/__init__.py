"""Writing the clean collection as a folder.

`choices.py` decides what is kept and under which label, `layout.py` where each file goes, `tables.py` what is
said about it, and `destination.py` where the folder may be. `export.py` takes these steps in order.
"""
