"""P@10 of class names as text queries in each domain: a library against its bare encoder."""

import tempfile
from pathlib import Path

import numpy as np
from protocol import Data, parser, print_row

import samekind
from samekind.arrays import unit


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--noise", nargs="+", default=["sym:0", "sym:0.4", "sym:0.8"])
    options = arguments.parse_args()
    data = Data(options.truth, options.encoder)
    truth = {item.path: item.label for item in data.items}
    classes = sorted(set(truth.values()))
    names = data.encoder.encode_words([name.replace("_", " ") for name in classes])
    print_row("noise", "samekind", "samekind, by look", "bare encoder", "bare encoder, as a caption")
    print_row(*["---"] * 5)
    for noise in options.noise:
        trial = data.trial(noise, seed=1)
        precisions = []
        with tempfile.TemporaryDirectory() as work:
            trial.write_manifest(Path(work, "given.csv"))
            with samekind.fit(
                Path(work, "given.csv"), Path(work, "library"), encoder=options.encoder
            ) as library:
                for domain in library.info().domains:
                    items = [item for item in trial.train if item.domain == domain]
                    pictures = unit(data.features(items)[:, : names.shape[1]])
                    for label, *bare in zip(
                        classes, names, data.encoder.encode_class_names(classes), strict=True
                    ):
                        found = [
                            library.search(text=label, in_domain=domain, by=by) for by in ("class", "look")
                        ]
                        found += [
                            [items[row] for row in np.argsort(-pictures @ words)[:10]] for words in bare
                        ]
                        precisions.append(
                            [np.mean([truth[hit.path] == label for hit in hits]) for hits in found]
                        )
        print_row(noise, *(100 * np.mean(precisions, axis=0)))


if __name__ == "__main__":
    main()
