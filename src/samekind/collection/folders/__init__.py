"""Trees of folders to items, whose domains, classes and splits follow from where they lie."""
