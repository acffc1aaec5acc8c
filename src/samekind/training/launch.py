"""This process's place among those that a launcher started. Importing this loads no torch."""

import os


def process_count() -> int:
    """The number of processes that train together, which is 1 without a launcher."""
    size = os.environ.get("WORLD_SIZE", "")
    return int(size) if size.isdecimal() else 1


def is_first_process() -> bool:
    """Whether this is the process that prints and writes files for all that train together."""
    return process_count() <= 1 or os.environ.get("RANK", "0") == "0"
