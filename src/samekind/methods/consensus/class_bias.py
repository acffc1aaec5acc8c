"""A bias on each class's logit, as in vector scaling, fitted to the held-out labels under label noise.

Of two similar classes, the more compact one tends to absorb the other. EM alone cannot move their boundary
back once the scorers are confident, since no single label outweighs the scores. All labels together can.

With π an object's class probabilities, L[k] the likelihood of its labels under the class k, and b the bias:

    π'[k] = π[k] · exp(b[k]) / Σ_j π[j] · exp(b[j])
    size[k] = Σ_objects π'[k]

b maximises  Σ_objects log Σ_k π'[k] · L[k]  +  Σ_k α[k] · log size[k]  −  |b|² / (2 · BIAS_SPREAD²).

The pseudo-counts α keep a class from vanishing. They are smaller for a rare label, which names a small class
however noisy the labels are.
"""

import numpy as np
import scipy

from samekind.arrays import Doubles, Floats, softmax
from samekind.methods.consensus import priors
from samekind.methods.consensus.votes import Votes


def fit_class_bias(pred_probs: Floats, log_likelihoods: Floats, votes: Votes) -> Floats:
    """The bias b of each class, from π and log L, which are (objects, classes), and those objects' votes."""
    counts = votes.label_counts
    joint = pred_probs * softmax(log_likelihoods)
    pseudo_counts = np.minimum(counts / counts.mean(), 1) * np.minimum(priors.BIAS_PSEUDO_COUNTS, counts / 10)

    def loss(bias: Doubles) -> tuple[float, Doubles]:
        factors = np.exp(bias).astype(np.float32)
        totals, evidence = pred_probs @ factors, joint @ factors
        sizes = factors * ((1 / totals) @ pred_probs)
        log_likelihood = np.log(evidence / totals, dtype=np.float64).sum()
        value = log_likelihood + pseudo_counts @ np.log(sizes, dtype=np.float64)
        d_sizes = (pseudo_counts / sizes).astype(np.float32)
        d_prior = pseudo_counts - factors * ((pred_probs @ (factors * d_sizes) / totals**2) @ pred_probs)
        gradient = factors * ((1 / evidence) @ joint) - sizes + d_prior - bias / priors.BIAS_SPREAD**2
        return bias @ bias / (2 * priors.BIAS_SPREAD**2) - value, -gradient

    bounds = [(-10, 10)] * len(counts)
    best = scipy.optimize.minimize(
        loss, np.zeros(len(counts)), jac=True, bounds=bounds, options={"maxiter": 25}
    )
    return np.asarray(best.x, dtype=np.float32)
