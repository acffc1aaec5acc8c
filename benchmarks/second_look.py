"""An audit by `fast`, with and without a second look by `accurate`, and one by `accurate` alone."""

import numpy as np
from protocol import Data, parser, print_row

import samekind
from samekind.evaluation import score_audit
from samekind.methods.second_look import Sight


def measure(data, second, trial, seed):
    """The share of the items that the second encoder saw, the audit's AP and F1, and the share left right."""
    asked, truth = [], np.array([item.label for item in trial.train])

    def look(rows, classes):
        asked.extend(rows)
        features = second.features([trial.train[row] for row in rows])
        return Sight(rows, features, second.parts, second.encoder.encode_class_names(classes))

    model = samekind.learn(
        data.features(trial.train),
        trial.given,
        [item.domain for item in trial.train],
        class_words=data.encoder.encode_class_names,
        seed=seed,
        second_look=second and look,
    )
    scores = score_audit(trial.given != truth, model.p_wrong, model.flagged)
    return (
        len(asked) / len(truth),
        scores.average_precision,
        scores.f1,
        np.mean(model.suggested_labels == truth),
    )


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--noise", nargs="+", default=["sym:0.2", "sym:0.8"])
    arguments.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    options = arguments.parse_args()
    fast, accurate = (Data(options.truth, name) for name in ("fast", "accurate"))
    audits = {"fast": (fast, None), "fast, then accurate": (fast, accurate), "accurate": (accurate, None)}
    print_row("noise", "audit by", "looked at again", "AP", "F1", "right afterwards")
    for noise in options.noise:
        for name, (data, second) in audits.items():
            runs = [measure(data, second, fast.trial(noise, seed), seed) for seed in options.seeds]
            print_row(noise, name, *(100 * np.mean(runs, axis=0)).tolist())


if __name__ == "__main__":
    main()
