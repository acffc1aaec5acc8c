"""From sources to a library, in two steps: a plan that can be shown, then the long work."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, cast

import numpy as np

from samekind.collection import Item, Skipped, split_by_kind
from samekind.encoders import DEFAULT_ENCODER, RECIPE, Encoded, Encoder, Weights, find_weights
from samekind.errors import InputError
from samekind.library.catalogue import Entry
from samekind.library.generation import Arrays, Draft, Fit, write_generation
from samekind.library.identity import inherited_ids, renamed_classes
from samekind.library.intake import Intake
from samekind.library.judging import Verdict, judge
from samekind.library.library import Library
from samekind.library.reviews import Review, Reviews
from samekind.library.sources import PathLike, Reading, Source, Sources, source_paths
from samekind.library.storage import check_writable, new_generation, read_live, sole_writer
from samekind.methods.learning import check_limits, learn
from samekind.methods.registry import DEFAULT_METHOD, make_method
from samekind.progress import SILENT, Progress


@dataclass(frozen=True)
class Plan:
    """A fit whose input has been read and checked. Nothing has been encoded or written yet."""

    method: str
    settings: dict[str, Any]
    seed: int
    _listed: list[Item]
    _intake: Intake
    _progress: Progress

    @property
    def items(self) -> list[Item]:
        return split_by_kind([item for item in self._listed if item.path in self._intake.survey.digests])

    @property
    def held_out(self) -> int:
        """The number of test items left out."""
        return len(self._intake.collection.items) - len(self._listed)

    @property
    def skipped(self) -> list[Skipped]:
        return self._intake.skipped

    @property
    def files_to_encode(self) -> int:
        return len(self._intake.survey.pending)

    def seconds_to_encode(self) -> float:
        """Loads the encoder and times it on a few of the files, unless all are cached."""
        return self._intake.encoder.seconds_needed(self._intake.survey)

    def run(self) -> Library:
        intake, library = self._intake, self._intake.library
        encoded = intake.encoder.encode(intake.survey, [item.path for item in self._listed])
        items = self._readable_items()
        with sole_writer(library, self._progress):
            previous, next_id = _previous(library)
            store = Reviews(library)
            store.follow(previous)
            ids, next_id = inherited_ids(intake.files(items), previous, store.files(), next_id)
            store.rename(renamed_classes(previous, items, ids))
            draft = self._learn(items, encoded, ids, next_id, store.in_force(item.label for item in items))
            with new_generation(library) as folder:
                write_generation(folder, draft)
        return Library(library, self._progress)

    def _learn(
        self,
        items: Sequence[Item],
        encoded: Encoded,
        ids: list[int],
        next_id: int,
        reviews: Mapping[int, Review],
    ) -> Draft:
        encoder, features = self._intake.encoder, encoded.features
        domains, reviewed = [item.domain for item in items], [reviews.get(id_) for id_ in ids]
        pairs = list(zip(items, reviewed, strict=True))
        model = learn(
            features,
            [review.label if review else item.label for item, review in pairs],
            domains,
            objects=[None if review and review.action == "aside" else item.object for item, review in pairs],
            reviewed=[review is not None for review in reviewed],
            filed_as=[item.label for item in items],
            kinds=[item.kind for item in items],
            parts=encoded.parts,
            class_words=encoder.encode_class_names,
            method=self.method,
            settings=self.settings,
            seed=self.seed,
            progress=self._progress,
        )
        kinds = {item.domain: item.kind for item in items}
        fit = Fit(
            encoder=encoder.weights,
            recipe=RECIPE,
            method=self.method,
            settings=self.settings,
            seed=self.seed,
            kinds={domain: kinds[domain] for domain in model.domains},
            classes=model.classes,
            judged=model.estimated_noise is not None,
            caveat=model.caveat,
        )
        numbers = {domain: number for number, domain in enumerate(model.domains)}
        arrays = Arrays(
            features, np.array([numbers[domain] for domain in domains]), model.embed(features, domains)
        )
        verdicts = list(map(Verdict, model.suggested_labels, model.p_wrong.tolist(), model.flagged.tolist()))
        # The fit took the reviewed labels on trust. A source's label needs a verdict too, for an undo.
        rows = [row for row, review in enumerate(reviewed) if review]
        earlier = zip(model.suggested_labels, (item.label for item in items), strict=True)
        again = judge(
            model.space, fit, [items[row] for row in rows], features[rows], arrays.domains[rows], earlier
        )
        for row, verdict in zip(rows, again, strict=True):
            verdicts[row] = verdict
        return self._intake.draft(fit, model.space, items, arrays, verdicts, ids, next_id, reviews)

    def _readable_items(self) -> list[Item]:
        if items := self.items:
            return items
        first = self.skipped[0]
        raise InputError(f"None of the files can be read. The first is {first.path}: {first.reason}.")


def plan(
    sources: Sources,
    library: PathLike,
    *,
    method: str = DEFAULT_METHOD,
    encoder: str | Weights = DEFAULT_ENCODER,
    settings: Mapping[str, object] | None = None,
    seed: int = 0,
    layout: str | None = None,
    columns: Mapping[str, str] | None = None,
    split: Literal["train", "all"] = "train",
    pair_by_stem: bool = False,
    progress: Progress = SILENT,
) -> Plan:
    """Read and check everything that `fit` would need. The arguments are those of `samekind fit`."""
    if split not in ("train", "all"):
        raise InputError(f'The split is "{split}". It must be train or all.')
    full_settings = asdict(cast(Any, make_method(method, settings)))
    home, paths = Path(library).expanduser().resolve(), source_paths(sources)
    check_writable(home)
    Reviews(home).files()  # damaged reviews are better found before the long work
    reading = Reading(layout, dict(columns) if columns else None, pair_by_stem, split)
    as_found = [Source.at(path) for path in paths]
    collection = reading.collection(paths, progress)
    items = reading.library_items(collection)
    check_limits(len({item.label for item in items} - {None}), len({item.domain for item in items}), seed)
    chosen = Encoder(find_weights(encoder) if isinstance(encoder, str) else encoder, progress)
    intake = Intake(home, as_found, reading, collection, chosen, chosen.survey([item.path for item in items]))
    made = Plan(method, full_settings, int(seed), items, intake, progress)
    made._readable_items()
    return made


def fit(sources: Sources, library: PathLike, **options: Any) -> Library:
    """Fit a library from folders and manifests. The options are those of `plan`."""
    return plan(sources, library, **options).run()


def _previous(library: Path) -> tuple[list[Entry], int]:
    """The live generation's items and next id. There are none at the first fit, or if it is damaged."""
    with suppress(InputError, sqlite3.DatabaseError):
        generation = read_live(library)
        with closing(generation.catalogue):
            return generation.catalogue.entries(), generation.record.next_id
    return [], 1
