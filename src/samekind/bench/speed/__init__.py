"""`samekind bench speed` times each piece of work against its peer, in one run."""

from samekind.bench.speed.running import PARTS, run_speed

__all__ = ["PARTS", "run_speed"]
