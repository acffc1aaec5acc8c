"""Of two classes that look alike, the tighter one swallows the other, unless the labels can push back."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from samekind.arrays import Floats, softmax
from samekind.methods.consensus.panel import Panel

_IMAGINED_MEMBERS = 12.0
"""Of each class. They count where the labels are too noisy to tell how large a class is."""

_SPREAD = 1.0
"""How far a leaning is expected to be from 0."""


def fit_leanings(panel: Panel, uses: Floats) -> Floats:
    """(classes,): what to add to each class's score so that the looks best predict the labels.

    Teaching alone cannot move a border once the judges are sure of it, since one label no longer overturns
    them. All the labels along the border together can. `uses` counts each label.
    """
    looks = panel.looks
    joint = looks * softmax(panel.testimony)
    # A label that is seldom used names a small class, however noisy the labels are.
    imagined = np.minimum(uses / uses.mean(), 1) * np.minimum(_IMAGINED_MEMBERS, uses / 10)

    def loss(leanings: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        factors = np.exp(leanings).astype(np.float32)
        totals, evidence = looks @ factors, joint @ factors
        sizes = factors * ((1 / totals) @ looks)
        needs = (imagined / sizes).astype(np.float32)
        by_prior = imagined - factors * ((looks @ (factors * needs) / totals**2) @ looks)
        value = np.log(evidence / totals, dtype=np.float64).sum() + imagined @ np.log(sizes, dtype=np.float64)
        slopes = factors * ((1 / evidence) @ joint) - sizes + by_prior - leanings / _SPREAD**2
        return leanings @ leanings / (2 * _SPREAD**2) - value, -slopes

    start, bounds = np.zeros(len(uses)), [(-10, 10)] * len(uses)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 25})
    return np.asarray(best.x, dtype=np.float32)
