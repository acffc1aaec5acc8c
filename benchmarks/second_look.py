"""An audit by `fast`, in which `accurate` encodes only the least certain items and some examples."""

from collections import defaultdict

import numpy as np
from protocol import Data, parser, print_row

import samekind
from samekind.evaluation import score_audit

EXAMPLES = 3
"""Of each class in each domain."""


def audit(data, items, labels, seed, reviewed=None):
    domains, words = [item.domain for item in items], data.encoder.encode_class_names
    return samekind.learn(
        data.features(items), labels, domains, reviewed=reviewed, class_words=words, seed=seed
    )


def second_look(first, accurate, trial, share, seed):
    """The doubts, the suggestions, and the share of the items that were encoded again."""
    sureness, examples = first.beliefs.max(axis=1), defaultdict(list)
    unsure = np.argsort(sureness)[: int(share * len(sureness))]
    for row in np.random.default_rng(seed).permutation(np.setdiff1d(np.arange(len(sureness)), unsure)):
        examples[first.suggested_labels[row], trial.train[row].domain].append(row)
    sure = [row for rows in examples.values() for row in rows[:EXAMPLES]]
    # The examples keep their given labels, so that the second fit sees how often labels are wrong.
    rows = [*unsure, *sure]
    second = audit(accurate, [trial.train[row] for row in rows], [trial.given[row] for row in rows], seed)
    assert second.classes == first.classes
    beliefs = first.beliefs.copy()
    beliefs[unsure] = (beliefs[unsure] + second.beliefs[: len(unsure)]) / 2
    return beliefs, len(rows) / len(sureness)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--noise", nargs="+", default=["sym:0.2", "sym:0.8"])
    options = arguments.parse_args()
    fast, accurate = (Data(options.truth, name) for name in ("fast", "accurate"))
    print_row("noise", "audit by", "encoded by accurate", "AP", "F1", "right afterwards")
    for noise in options.noise:
        trial = fast.trial(noise, seed := 1)
        first, whole = (audit(data, trial.train, trial.given, seed) for data in (fast, accurate))
        given, truth = (
            np.searchsorted(first.classes, one) for one in (trial.given, [i.label for i in trial.train])
        )
        audits = {"fast": (first.beliefs, 0), "accurate": (whole.beliefs, 1)}
        audits |= {f"both, {s:.0%} unsure": second_look(first, accurate, trial, s, seed) for s in (0.1, 0.25)}
        for name, (beliefs, share) in audits.items():
            p_wrong = 1 - beliefs[np.arange(len(given)), given].astype(float)
            scores, right = (
                score_audit(given != truth, p_wrong, p_wrong > 0.5),
                beliefs.argmax(axis=1) == truth,
            )
            print_row(
                noise, name, *(100.0 * x for x in (share, scores.average_precision, scores.f1, right.mean()))
            )


if __name__ == "__main__":
    main()
