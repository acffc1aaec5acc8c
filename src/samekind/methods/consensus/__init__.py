"""The default method. docs/consensus.md describes it."""

from samekind.methods.consensus.method import Consensus

__all__ = ["Consensus"]
