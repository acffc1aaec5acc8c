"""Reads trees of folders as items, whose domains, classes and splits follow from their paths.

`to_items.read_folders` is the entry point. `scanning` finds the files, and then `stated_layout` or
`inferred_layout` says what each level of folders means. The rules of inference are frozen: a tree that they
misread gets a note that offers `--layout`, and not another rule.
"""
