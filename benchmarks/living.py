"""A library in use: queries of unknown classes, added files, and a refit after reviews."""

import csv
import os
import tempfile
from pathlib import Path

import numpy as np
from protocol import Data, parser

import samekind
from samekind.evaluation import corrupt, score_audit
from samekind.formats import content_digest


def fitted(trial, work, encoder, seed):
    trial.write_manifest(work / "given.csv")
    return samekind.fit(work / "given.csv", work / "library", encoder=encoder, seed=seed)


def append(manifest, items, labels):
    with manifest.open("a", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            (i.path, label, i.domain, "") for i, label in zip(items, labels, strict=True)
        )


def unknown_classes(data, work, encoder, seed):
    trial = data.trial("sym:0.4", seed, unseen=10)
    with fitted(trial, work, encoder, seed) as library:
        confident = np.array([library.search(item.path, k=1).confident for item in trial.test])
        unknown = np.array([item.label in trial.unseen for item in trial.test])
        known = [item for item in trial.test if item.label not in trial.unseen]
        strangers = [item for item in trial.test if item.label in trial.unseen][:30]
        given = corrupt([item.label for item in known], "sym", 0.4, np.random.default_rng(seed))
        append(work / "given.csv", known + strangers, given + given[:30])
        added = {entry.path: entry for entry in library.update().added}
    entries = [added[item.path] for item in known]
    wrong = np.array(given) != [item.label for item in known]
    audit = score_audit(wrong, np.array([e.p_wrong for e in entries]), np.array([e.flagged for e in entries]))
    return {
        "confident, of known classes": confident[~unknown].mean(),
        "not confident, of unknown classes": 1 - confident[unknown].mean(),
        "added without a refit: audit AP": audit.average_precision,
        "added without a refit: audit F1": audit.f1,
        "added, of known classes: no class": np.mean([entry.no_class for entry in entries]),
        "added, of unknown classes: no class": np.mean([added[item.path].no_class for item in strangers]),
    }


def reviews(data, work, encoder, seed):
    trial = data.trial("sym:0.8", seed)
    truth = {item.path: item.label for item in trial.train}
    with fitted(trial, work, encoder, seed) as library:
        before = library.audit().entries
        library.decide({entry.id: truth[entry.path] for entry in before[:100]})
        library.update(refit=True)
        after = [entry for entry in library.audit().entries if not entry.reviewed]
    return {
        f"other items right, {when} 100 reviews": np.mean(
            [e.suggested_label == truth[e.path] for e in entries]
        )
        for when, entries in (("before", before[100:]), ("after", after))
    }


def added_files(data, work, encoder):
    """With an empty cache, so that only the library can spare the work."""
    trial = data.trial("sym:0.4", seed=1)
    with fitted(trial, work, encoder, seed=1) as library:
        held = {entry.digest for entry in library.audit().entries}
        new = [item for item in trial.test if content_digest(item.path) not in held][:10]
        append(work / "given.csv", new, [item.label for item in new])
        os.environ["SAMEKIND_CACHE"] = str(work / "cache")
        changes = library.update()
    print(f"{len(changes.added)} files added, {changes.encoded} encoded")


def main():
    options = parser(__doc__).parse_args()
    data = Data(options.truth, options.encoder)
    with tempfile.TemporaryDirectory() as work:
        for measure in (unknown_classes, reviews):
            runs = [
                measure(data, Path(tempfile.mkdtemp(dir=work)), options.encoder, seed) for seed in (1, 2, 3)
            ]
            for name in runs[0]:
                values = [100 * run[name] for run in runs]
                print(f"{name}: {np.mean(values):.1f} ({', '.join(f'{value:.1f}' for value in values)})")
        added_files(data, Path(work), options.encoder)


if __name__ == "__main__":
    main()
