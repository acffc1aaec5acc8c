"""The search indexes: rows that are quantised to 8 bits, and short sketches of them that a query scans."""
