"""Tables that list files, as CSV or workbooks, to items."""
