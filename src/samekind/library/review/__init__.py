"""Taking people's decisions on labels, from a program or a spreadsheet, and exporting the result."""
