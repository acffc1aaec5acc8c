"""RONO: Robust Discriminative Learning with Noisy Labels for 2D-3D Cross-Modal Retrieval.

Feng et al., CVPR 2023.
"""

from samekind.methods.rono.method import RONO

__all__ = ["RONO"]
