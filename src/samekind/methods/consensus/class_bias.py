"""Of two classes that look alike, the tighter one swallows the other, unless the labels can push back."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from samekind.arrays import Floats, softmax
from samekind.methods.consensus import priors
from samekind.methods.consensus.stacking import Stacking


def fit_class_bias(stacking: Stacking) -> Floats:
    """(classes,): what to add to each class's score so that the scores best predict the labels.

    EM alone cannot move a border once the scorers are sure of it, since one label no longer overturns
    them. All the labels along the border together can.
    """
    pred_probs, uses = stacking.pred_probs, stacking.votes.uses
    joint = pred_probs * softmax(stacking.log_likelihoods)
    # A label that is seldom used names a small class, however noisy the labels are.
    pseudo_counts = np.minimum(uses / uses.mean(), 1) * np.minimum(priors.BIAS_PSEUDO_COUNTS, uses / 10)

    def loss(bias: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        factors = np.exp(bias).astype(np.float32)
        totals, evidence = pred_probs @ factors, joint @ factors
        sizes = factors * ((1 / totals) @ pred_probs)
        needs = (pseudo_counts / sizes).astype(np.float32)
        by_prior = pseudo_counts - factors * ((pred_probs @ (factors * needs) / totals**2) @ pred_probs)
        value = np.log(evidence / totals, dtype=np.float64).sum() + pseudo_counts @ np.log(
            sizes, dtype=np.float64
        )
        slopes = factors * ((1 / evidence) @ joint) - sizes + by_prior - bias / priors.BIAS_SPREAD**2
        return bias @ bias / (2 * priors.BIAS_SPREAD**2) - value, -slopes

    start, bounds = np.zeros(len(uses)), [(-10, 10)] * len(uses)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 25})
    return np.asarray(best.x, dtype=np.float32)
