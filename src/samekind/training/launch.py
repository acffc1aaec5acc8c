"""This process's place among those that a launcher started. It imports no torch."""

import os


def process_count() -> int:
    size = os.environ.get("WORLD_SIZE", "")
    return int(size) if size.isdecimal() else 1


def is_first_process() -> bool:
    """Of several that train as one, the first speaks and writes for all."""
    return process_count() <= 1 or os.environ.get("RANK", "0") == "0"
