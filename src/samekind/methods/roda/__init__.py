"""RoDA: Robust Domain Alignment for Cross-domain Retrieval Against Label Noise (Yin et al., AAAI 2025)."""

from samekind.methods.roda.method import RoDA

__all__ = ["RoDA"]
