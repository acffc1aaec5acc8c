"""Search and audit quality of each method at each noise, as percentages averaged over the seeds."""

import numpy as np
from protocol import Cleanlab, Data, parser, print_row

import samekind
from samekind.evaluation import score_audit, score_retrieval
from samekind.methods.samples import ABSENT
from samekind.methods.spaces.likeness import Likeness
from samekind.methods.spaces.space import blend

NOISES = ["sym:0", "sym:0.2", "sym:0.4", "sym:0.6", "sym:0.8", "pair:0.4"]
FIGURES = ["mAP", "mAP, domain hidden", "mAP, unseen", "wrong", "flagged", "audit AP", "audit F1"]


def run_samekind(data, trial, method, seed):
    name, *settings = method.split(",")
    model = samekind.learn(
        data.features(trial.train),
        trial.given,
        [item.domain for item in trial.train],
        class_words=data.encoder.encode_class_names,
        method=name,
        settings=dict(setting.split("=") for setting in settings),
        seed=seed,
    )
    return model.p_wrong, model.flagged, model.embed


def run_cleanlab(data, trial, seed):
    """cleanlab does not search, so its retrained classifier is put in samekind's ranking."""
    peer = Cleanlab(data.features(trial.train), trial, seed)
    issues = peer.fit()
    likeness = Likeness.fit(peer.centred, peer.learner.predict_proba(peer.centred).astype(np.float32))

    def embed(features, domains):
        numbers = np.searchsorted(peer.domains, domains) if domains else np.full(len(features), ABSENT)
        centred = peer.centring.apply(features, numbers)
        looks = likeness.looks(centred)
        return blend(peer.learner.predict_proba(centred), looks, likeness.typicality(looks))

    return 1 - issues["label_quality"].to_numpy(), issues["is_label_issue"].to_numpy(), embed


def measure(data, trial, method, seed):
    p_wrong, flagged, embed = (
        run_cleanlab(data, trial, seed) if method == "cleanlab" else run_samekind(data, trial, method, seed)
    )

    def map_cross(items, name_domains=True):
        if not items:
            return None
        domains = [item.domain for item in items]
        vectors = embed(data.features(items), domains if name_domains else None)
        return score_retrieval(vectors, [item.label for item in items], domains).map_cross

    seen = [item for item in trial.test if item.label not in trial.unseen]
    unseen = [item for item in trial.test if item.label in trial.unseen]
    audit = score_audit(np.array(trial.given) != [item.label for item in trial.train], p_wrong, flagged)
    searches = [map_cross(seen), map_cross(seen, name_domains=False), map_cross(unseen)]
    return [*searches, audit.wrong, audit.flagged, audit.average_precision, audit.f1]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--methods", nargs="+", default=["consensus"], help="cleanlab or NAME[,KEY=VALUE]")
    arguments.add_argument("--noise", nargs="+", default=NOISES, help="sym:RATE, pair:RATE or a manifest")
    arguments.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    arguments.add_argument("--unseen", type=int, default=0, help="keep the last N classes out of the fit")
    arguments.add_argument("--width", type=int, help="use only this many leading features")
    options = arguments.parse_args()
    data = Data(options.truth, options.encoder, options.width)
    print_row("method", "noise", *FIGURES)
    print_row(*["---"] * (2 + len(FIGURES)))
    for method in options.methods:
        for noise in options.noise:
            runs = [measure(data, data.trial(noise, s, options.unseen), method, s) for s in options.seeds]
            means = (
                "" if None in values else 100 * float(np.mean(values)) for values in zip(*runs, strict=True)
            )
            print_row(method, noise, *means)


if __name__ == "__main__":
    main()
