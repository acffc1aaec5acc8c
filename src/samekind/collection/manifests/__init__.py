"""Reads manifests, which are tables that list files, as items.

`tables` turns a CSV file or a workbook into rows of text, and `rows` finds the `header` among them.
`json_files` and `parquet_files` give a header and rows too, and `frames` saves a data frame as a CSV file.
`to_items.ManifestReader` makes an item of each
row, whose file is found by `locating` or else by `searching`. The guessing of dialects is frozen: a table
that it misreads gets a message, and not another rule.
"""
