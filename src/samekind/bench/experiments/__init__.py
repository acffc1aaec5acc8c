"""Every experiment of `samekind bench`, by name."""

from samekind.bench.experiments import papers, quality

EXPERIMENTS = papers.EXPERIMENTS | quality.EXPERIMENTS
