"""Reads manifests, which are CSV files or workbooks that list files, as items.

`tables` turns a file into rows of text, `rows` finds the `header` among them, and `to_items.read_manifest`
makes an item of each row. The guessing of dialects is frozen: a table that it misreads gets a message, and
not another rule.
"""
