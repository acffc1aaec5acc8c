"""Mixup, in the form that DivideMix and its successors use: each row keeps the larger share of itself."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from samekind.training.inputs import Inputs, Mix


class Part(NamedTuple):
    """Some rows of a batch, which are mixed among themselves."""

    rows: Tensor
    alpha: float = 0.0
    """The parameter of the Beta distribution that the share is drawn from. With 0, nothing is mixed."""
    strong: bool = False
    """Whether the rows get the strong augmentation."""


def mixup(inputs: Inputs, parts: Sequence[Part]) -> tuple[object, Mix]:
    """One view of all the parts in turn, and the mix by which to blend their targets.

    >>> from samekind.training.inputs import CachedFeatures
    >>> inputs, targets = CachedFeatures(torch.eye(4), dropout=0), torch.eye(4)
    >>> view, mix = mixup(inputs, [Part(torch.arange(4), alpha=4)])
    >>> view.equal(mix.of(targets)), bool(view.diagonal().min() >= 0.5)
    (True, True)
    """
    mixes, start = [], 0
    for rows, alpha, strong in parts:
        partners, share = torch.arange(len(rows)), 1.0
        if alpha:
            mixable = partners[inputs.can_mix(rows)]
            partners[mixable] = mixable[torch.randperm(len(mixable))]
            drawn = float(torch.distributions.Beta(float(alpha), float(alpha)).sample())
            share = max(drawn, 1 - drawn)
        mixes.append((torch.full((len(rows),), strong), start + partners, torch.full((len(rows),), share)))
        start += len(rows)
    mix = Mix(*map(torch.cat, zip(*mixes, strict=True)))
    return inputs.mixed(torch.cat([part.rows for part in parts]), mix), mix
