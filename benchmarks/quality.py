"""Search and audit quality of each method at each noise, as percentages averaged over the seeds."""

from itertools import permutations, product

import numpy as np
from protocol import Cleanlab, Data, parser, print_row

import samekind
from samekind.evaluation import score_audit, score_retrieval
from samekind.methods.samples import ABSENT
from samekind.methods.spaces.space import blend
from samekind.methods.spaces.whitening import WithinClassWhitening

NOISES = ["sym:0", "sym:0.2", "sym:0.4", "sym:0.6", "sym:0.8", "pair:0.4"]


def run_samekind(data, trial, method, seed):
    name, *settings = method.split(",")
    model = samekind.learn(
        data.features(trial.train),
        trial.given,
        [item.domain for item in trial.train],
        objects=[item.object for item in trial.train],
        kinds=[item.kind for item in trial.train],
        parts=data.parts,
        class_words=data.encoder.encode_class_names,
        method=name,
        settings=dict(setting.split("=") for setting in settings),
        seed=seed,
    )
    return model.p_wrong, model.flagged, model.embed


def run_cleanlab(data, trial, method, seed):
    """cleanlab does not search, so its retrained classifier is put in samekind's ranking."""
    peer = Cleanlab(data.features(trial.train), trial, seed, float(method.partition(",C=")[2] or 3))
    issues = peer.fit()
    beliefs = peer.learner.predict_proba(peer.centred).astype(np.float32)
    likeness = WithinClassWhitening.fit(
        peer.centred, beliefs, np.zeros(len(beliefs), int), peer.centring.kinds
    )

    def embed(features, domains):
        numbers = np.searchsorted(peer.domains, domains) if domains else np.full(len(features), ABSENT)
        centred = peer.centring.apply(features, numbers)
        looks = likeness.apply(centred)
        typicality = likeness.typicality(looks, np.zeros(len(looks), int))
        return blend(peer.learner.predict_proba(centred), looks, typicality)

    return 1 - issues["label_quality"].to_numpy(), issues["is_label_issue"].to_numpy(), embed


def own_object_top10(items, vectors):
    """How often an item has its own object among its first ten hits in another domain."""
    domains, objects = np.array([(item.domain, item.object or "") for item in items]).T
    found = []
    for source, target in permutations(np.unique(domains), 2):
        gallery = domains == target
        queries = (domains == source) & (objects != "") & np.isin(objects, objects[gallery])
        nearest = np.argsort(-vectors[queries] @ vectors[gallery].T, axis=1)[:, :10]
        found.extend((objects[gallery][nearest] == objects[queries, None]).any(axis=1))
    return np.mean(found) if found else None


def measure(data, trial, method, seed):
    run = run_cleanlab if method.startswith("cleanlab") else run_samekind
    p_wrong, flagged, embed = run(data, trial, method, seed)

    def search(items, name_domains=True):
        domains = [item.domain for item in items]
        vectors = embed(data.features(items), domains if name_domains else None)
        return score_retrieval(vectors, [item.label for item in items], domains), vectors

    audit = score_audit(np.array(trial.given) != [item.label for item in trial.train], p_wrong, flagged)
    figures = {"wrong": audit.wrong, "flagged": audit.flagged}
    figures["estimated"] = p_wrong.mean() if run is run_samekind else None
    figures |= {"audit AP": audit.average_precision, "audit F1": audit.f1}
    if seen := [item for item in trial.test if item.label not in trial.unseen]:
        scores, vectors = search(seen)
        figures |= {"mAP": scores.map_cross, "domain hidden": search(seen, name_domains=False)[0].map_cross}
        figures |= {"within": scores.map_within, "all pairs": np.mean([pair.map for pair in scores.pairs])}
        figures["own object"] = own_object_top10(seen, vectors)
        figures |= {f"{pair.from_domain}>{pair.in_domain}": pair.map for pair in scores.pairs}
    if unseen := [item for item in trial.test if item.label in trial.unseen]:
        figures["unseen"] = search(unseen)[0].map_cross
    return figures


def main():
    arguments = parser(__doc__)
    arguments.add_argument(
        "--methods", nargs="+", default=["consensus"], help="cleanlab[,C=N] or NAME[,KEY=VALUE]"
    )
    arguments.add_argument("--noise", nargs="+", default=NOISES, help="sym:RATE, pair:RATE or a manifest")
    arguments.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    arguments.add_argument("--unseen", type=int, default=0, help="keep the last N classes out of the fit")
    arguments.add_argument("--pictures", type=int, help="keep all but N pictures out of the fit")
    arguments.add_argument("--keep", type=float, default=1, help="keep this share of a manifest's mistakes")
    arguments.add_argument("--items", type=int, help="draw only N of the items")
    arguments.add_argument("--width", type=int, help="use only this many leading features")
    arguments.add_argument("--runtime", help="onnx, torch or gpu")
    options = arguments.parse_args()
    data = Data(options.truth, options.encoder, options.width, options.runtime)
    for row, (method, noise) in enumerate(product(options.methods, options.noise)):
        choices = options.unseen, options.pictures, options.keep, options.items
        trials = {seed: data.trial(noise, seed, *choices) for seed in options.seeds}
        runs = [measure(data, trial, method, seed) for seed, trial in trials.items()]
        if row == 0:
            print_row("method", "noise", *runs[0])
            print_row(*["---"] * (2 + len(runs[0])))
        figures = ([run[name] for run in runs] for name in runs[0])
        print_row(
            method, noise, *("" if None in values else 100 * float(np.mean(values)) for values in figures)
        )


if __name__ == "__main__":
    main()
