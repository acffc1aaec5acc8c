"""What a library has found in its collection, as lists, a CSV table, an HTML report and pages to browse."""
