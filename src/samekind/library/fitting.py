"""From sources to a library, in two steps: a plan that can be shown, then the long work."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, cast

from samekind.collection import Item, Skipped, split_by_kind
from samekind.encoders import DEFAULT_ENCODER, RECIPE, Encoder, Survey, find_weights
from samekind.errors import InputError
from samekind.library.catalogue import Entry
from samekind.library.generation import Record, write_generation
from samekind.library.library import Library
from samekind.library.sources import PathLike, Sources, read_sources, source_paths
from samekind.library.storage import check_writable, new_generation, read_live
from samekind.methods.learning import Model, check_limits, learn
from samekind.methods.registry import DEFAULT_METHOD, make_method
from samekind.progress import SILENT, Progress

UNNAMED_DOMAIN = "default"


@dataclass(frozen=True)
class Plan:
    """A fit whose input has been read and checked. Nothing has been encoded or written yet."""

    library: Path
    sources: list[Path]
    method: str
    settings: dict[str, Any]
    seed: int
    held_out: int
    """The number of test items left out."""
    _listed: list[Item]
    _missing: list[Skipped]
    _encoder: Encoder
    _survey: Survey
    _progress: Progress

    @property
    def items(self) -> list[Item]:
        return split_by_kind([item for item in self._listed if item.path in self._survey.digests])

    @property
    def skipped(self) -> list[Skipped]:
        return self._missing + [Skipped(path, reason) for path, reason in self._survey.unreadable.items()]

    @property
    def files_to_encode(self) -> int:
        return len(self._survey.pending)

    def seconds_to_encode(self) -> float:
        """Loads the encoder and times it on a few of the files, unless all are cached."""
        return self._encoder.seconds_needed(self._survey)

    def run(self) -> Library:
        encoded = self._encoder.encode(self._survey, [item.path for item in self._listed])
        items = self._readable_items()
        domains = [item.domain for item in items]
        model = learn(
            encoded.features,
            [item.label for item in items],
            domains,
            objects=[item.object for item in items],
            kinds=[item.kind for item in items],
            parts=encoded.parts,
            class_words=self._encoder.encode_class_names,
            method=self.method,
            settings=self.settings,
            seed=self.seed,
            progress=self._progress,
        )
        vectors = model.embed(encoded.features, domains)
        kinds = {item.domain: item.kind for item in items}
        with new_generation(self.library) as folder:
            ids, next_id = _stable_ids(self.library, [item.path for item in items], encoded.digests)
            entries = [
                _entry(item, ids[row], encoded.digests[row], model, row) for row, item in enumerate(items)
            ]
            record = Record(
                home=str(self.library),
                sources=[str(source) for source in self.sources],
                encoder=self._encoder.weights,
                recipe=RECIPE,
                method=self.method,
                settings=self.settings,
                seed=self.seed,
                kinds={domain: kinds[domain] for domain in model.domains},
                classes=model.classes,
                estimated_noise=model.estimated_noise,
                caveat=model.caveat,
                next_id=next_id,
            )
            write_generation(folder, record, entries, self.skipped, model.space, encoded.features, vectors)
        return Library(self.library, self._progress)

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
    encoder: str = DEFAULT_ENCODER,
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
    collection = read_sources(paths, layout, columns, progress, pair_by_stem=pair_by_stem)
    items = [
        item if item.domain else replace(item, domain=UNNAMED_DOMAIN)
        for item in collection.items
        if split == "all" or not item.held_out
    ]
    if not items:
        raise InputError(
            "Every item is a test item, and a fit leaves those out. Use --split all to fit them."
        )
    check_limits(len({item.label for item in items} - {None}), len({item.domain for item in items}), seed)
    chosen = Encoder(find_weights(encoder), progress)
    survey = chosen.survey([item.path for item in items])
    held_out = len(collection.items) - len(items)
    request = (home, [path.resolve() for path in paths], method, full_settings, int(seed))
    made = Plan(*request, held_out, items, collection.skipped, chosen, survey, progress)
    made._readable_items()
    return made


def fit(sources: Sources, library: PathLike, **options: Any) -> Library:
    """Fit a library from folders and manifests. The options are those of `plan`."""
    return plan(sources, library, **options).run()


def _entry(item: Item, id_: int, digest: str, model: Model, row: int) -> Entry:
    return Entry(
        id=id_,
        path=item.path,
        digest=digest,
        kind=item.kind,
        domain=cast(str, item.domain),
        label=item.label,
        object=item.object,
        columns=item.columns,
        suggested_label=model.suggested_labels[row],
        p_wrong=float(model.p_wrong[row]),
        flagged=bool(model.flagged[row]),
    )


def _stable_ids(library: Path, paths: Sequence[Path], digests: Sequence[str]) -> tuple[list[int], int]:
    """Each item's id, and the next unused one. An item inherits by its path, or else by its content."""
    try:
        previous = read_live(library)
    except InputError:  # the first fit, or one that replaces a damaged generation
        return list(range(1, len(paths) + 1)), len(paths) + 1
    with closing(previous.catalogue):
        by_path = {entry.path: entry for entry in previous.catalogue.entries()}
    inherited = [by_path.pop(path, None) for path in paths]
    by_content = {entry.digest: entry for entry in by_path.values()}
    ids, next_id = [], previous.record.next_id
    for entry, digest in zip(inherited, digests, strict=True):
        if same := entry or by_content.pop(digest, None):
            ids.append(same.id)
        else:
            ids.append(next_id)
            next_id += 1
    return ids, next_id
