"""The papers' tables and figures, on one protocol."""

from samekind.bench.experiments import EXPERIMENTS
from samekind.bench.report import Report, Result
from samekind.bench.running import run_experiment
from samekind.bench.speed import run_speed

__all__ = ["EXPERIMENTS", "Report", "Result", "run_experiment", "run_speed"]
