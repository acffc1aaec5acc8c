"""Fitting any method to plain arrays, with classes, domains and objects under the caller's own names."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from samekind.arguments import checked_as
from samekind.arrays import Bools, Floats, Ints
from samekind.errors import InputError
from samekind.methods.annotations import count_annotations
from samekind.methods.baselines.untrained import Untrained
from samekind.methods.calibration import Calibration
from samekind.methods.capabilities import capabilities_of, check_views
from samekind.methods.consensus.one_shot import rows_to_alter
from samekind.methods.consensus.self_training import needs_names, zero_shot_logits
from samekind.methods.method import Learned, Method
from samekind.methods.model import Model
from samekind.methods.names import checked_names, name_numbers, sorted_distinct
from samekind.methods.objects import number_objects
from samekind.methods.registry import DEFAULT_METHOD, make_method
from samekind.methods.samples import ABSENT, AlteredCopies, Samples
from samekind.methods.second_look import SecondEncoder, revise_beliefs
from samekind.methods.spaces.fusion import Fusion
from samekind.methods.tables import Columns, Features, row_widths
from samekind.methods.verdicts import Verdicts
from samekind.methods.weighing import Weighing
from samekind.progress import SILENT, Progress

MAX_CLASSES = 5_000
MAX_DOMAINS = 2_000
_SEED_COUNT = 2**32

ClassWords = Callable[[list[Any]], Floats | None]
"""A function that gives the text features of a list of class names, or None if it has none."""

Alterer = Callable[[Ints], AlteredCopies]
"""A function that gives the features of altered copies of the items in some rows."""


@checked_as(votes=Iterable | None, blocks=Iterable)
@checked_as(class_words=Callable | None, second_look=Callable | None, altered_copies=Callable | None)
@checked_as(method=str, settings=Mapping[str, object] | None, seed=int, progress=Progress)
def learn(
    features: Features,
    labels: Iterable[Hashable],
    domains: Iterable[Hashable] | None = None,
    *,
    classes: Iterable[Hashable] = (),
    objects: Iterable[Hashable] | None = None,
    votes: Sequence[Sequence[Hashable]] | None = None,
    reviewed: ArrayLike | None = None,
    filed_as: Iterable[Hashable] | None = None,
    kinds: Iterable[Hashable] | None = None,
    parts: Sequence[int] | None = None,
    blocks: Sequence[tuple[str, int, float]] = (),
    class_words: ClassWords | None = None,
    altered_copies: Alterer | None = None,
    method: str = DEFAULT_METHOD,
    settings: Mapping[str, object] | None = None,
    seed: int = 0,
    second_look: SecondEncoder | None = None,
    progress: Progress = SILENT,
) -> Model:
    """Fit a method on your own embeddings.

    `features` is (N, width), and `labels`, `domains`, `objects` and `reviewed` have N entries each. None,
    NaN, "" and the number -1 mean "not given". `class_words` maps a list of classes to the text features
    of their names, if the embeddings come from an image-text model.

    `classes` names classes whether or not any label has them. The default method learns those from their
    names and the unlabelled items, and so needs `class_words`.

    Embeddings from several encoders go in as a list of rows, each width being a kind of item. Where kinds
    share columns instead, `kinds` names each item's, and `parts` gives the widths of the groups of columns
    that a kind fills or leaves zero.

    Where each row joins several embeddings of its item, `blocks` gives the name, the width and the default
    weight of each. They divide up the leading parts, and the fit weighs those of each part by how well they
    predict the labels.

    `votes` lists, for each item, the labels of all its annotators. Its entry in `labels` is the commonest of
    them. The default method takes them as independent evidence.

    `altered_copies` encodes crops and the like of some rows. The default method asks for them where each
    class has a name and about one object.

    `second_look` is a better and slower encoder, which is asked only about some of the rows.

    >>> features = np.repeat(np.eye(3), 20, axis=0) + np.random.default_rng(0).normal(0, 0.1, (60, 3))
    >>> model = learn(features, ["cup"] * 20 + ["pen"] * 19 + ["cup"] + ["key"] * 20)
    >>> np.flatnonzero(model.flagged).tolist(), model.suggested_labels[39]
    ([39], 'pen')
    """
    columns = Columns.of(features, parts)
    if kinds is None and columns.by_width:
        kinds = row_widths(features)
    dataset = make_dataset(columns.table(features), labels, domains, objects, reviewed, kinds, seed, classes)
    if filed_as is not None:
        filed = name_numbers(checked_names(filed_as, len(dataset.samples), "filed_as"), dataset.classes)
        dataset = replace(dataset, samples=replace(dataset.samples, filed=filed))
    if votes is not None:
        annotations = count_annotations(votes, dataset.classes, len(dataset.samples))
        dataset = replace(dataset, samples=replace(dataset.samples, annotations=annotations))
    chosen = make_method(method, settings)
    if len(dataset.classes) < 2 and capabilities_of(chosen).needs_classes:
        chosen = Untrained(centre=True)
    dataset = dataset.prepared_for(chosen, columns, blocks, class_words, seed, altered_copies)
    learned = chosen.fit(dataset.samples, seed, progress)
    if second_look and learned.judged and len(dataset.classes) > 1:
        look = partial(second_look, classes=dataset.classes)
        learned = replace(
            learned, beliefs=revise_beliefs(dataset.samples, learned.beliefs, look, seed, progress)
        )
    elif second_look:
        progress.note("There is no second look, since the first could not judge the labels at all.")
    return to_model(dataset, learned, columns)


@dataclass(frozen=True)
class Dataset:
    """Samples, and the names behind their numbers."""

    samples: Samples
    classes: list[Any]
    domains: list[Any]
    weighing: Weighing | None = None
    """It has made the samples' features of the caller's, if those come in several blocks."""
    is_named: bool = False
    """Whether the caller has listed classes by name, so that some may have few labels or none."""
    class_words: Floats | None = None
    """The text features of the classes, as the caller gave them."""

    def check_views(self, method: Method) -> None:
        """Refuse the data set if it lacks the views or pairs that the method needs."""
        if capabilities_of(method).domains_are_views:
            check_views(
                method, [self.domains[n] for n in self.samples.domains], self.samples.objects.tolist()
            )

    def prepared_for(
        self,
        method: Method,
        columns: Columns,
        blocks: Sequence[tuple[str, int, float]],
        class_words: ClassWords | None,
        seed: int,
        altered_copies: Alterer | None = None,
    ) -> "Dataset":
        """The data set with its blocks fused and, for a method that reads them, the class names' features."""
        self.check_views(method)
        capabilities, layout = capabilities_of(method), columns.layout(blocks)
        words = class_words(self.classes) if class_words and capabilities.reads_class_names else None
        if words is None:
            self._check_every_class_has_a_label(method)
        padded = None if words is None else columns.words(words, len(self.classes))
        words = None if words is None else np.asarray(words, dtype=np.float32)
        samples = replace(self.samples, class_words=padded, parts=columns.parts)
        if padded is not None and self.is_named and len(self.classes) > 1 and needs_names(samples):
            samples = replace(samples, zero_shot=zero_shot_logits(samples.features, padded))
        if altered_copies and len(self.classes) > 1 and len(rows := rows_to_alter(samples, seed)):
            copies = altered_copies(rows)
            if len(copies.rows):
                samples = replace(samples, altered=copies._replace(features=columns.table(copies.features)))
        if all(len(own) < 2 for own in layout) or not samples.kinds.held[:, : len(layout)].any(axis=0).all():
            return replace(self, samples=samples, class_words=words)
        weighing = Weighing.fit(samples, layout, capabilities.needs_classes, seed)
        return replace(self, samples=weighing.fuse(samples), weighing=weighing, class_words=words)

    def _check_every_class_has_a_label(self, method: Method) -> None:
        """Refuse a class that only its name describes, in a fit that reads no names."""
        bare = np.setdiff1d(np.arange(len(self.classes)), self.samples.labels)
        if not len(bare) or len(self.classes) < 2:
            return
        problem = (
            f'No item has the label "{self.classes[bare[0]]}", so the class must be learnt from its name'
        )
        if not capabilities_of(method).reads_class_names:
            raise InputError(
                f"{problem}, and this method reads no names. Use the default method with class_names on, "
                "or label an item of each class."
            )
        raise InputError(
            f"{problem}, and the encoder has no text tower. Use --encoder fast or accurate (in `learn`, "
            "pass class_words), or label an item of each class."
        )

    @property
    def fusion(self) -> Fusion | None:
        """The step from the caller's features to the samples', with which a space must begin."""
        return self.weighing.fusion if self.weighing else None


def make_dataset(
    rows: Floats,
    labels: Iterable[Hashable],
    domains: Iterable[Hashable] | None,
    objects: Iterable[Hashable] | None,
    reviewed: ArrayLike | None,
    kinds: Iterable[Hashable] | None,
    seed: int,
    named_classes: Iterable[Hashable] = (),
) -> Dataset:
    """Check the caller's names for classes, domains, objects and kinds, and number them."""
    kind_names = checked_names(kinds, len(rows), "kinds")
    label_names = checked_names(labels, len(rows), "labels")
    domain_names = kind_names if domains is None else checked_names(domains, len(rows), "domains")
    named = _checked_classes(named_classes)
    classes = sorted_distinct(name for name in [*label_names, *named] if name is not None)
    known_domains = sorted_distinct(domain_names)
    check_limits(len(classes), len(known_domains), seed)
    label_numbers = name_numbers(label_names, classes)
    domain_numbers = name_numbers(domain_names, known_domains)
    confirmed = np.zeros(len(rows), bool) if reviewed is None else np.asarray(reviewed, dtype=bool)
    if confirmed.shape != label_numbers.shape:
        raise InputError(f"reviewed must be a mask of {len(rows):,} entries, one for each row of features.")
    samples = Samples(
        features=rows,
        labels=label_numbers,
        domains=domain_numbers,
        objects=number_objects(checked_names(objects, len(rows), "objects"), label_numbers, rows),
        reviewed=confirmed & (label_numbers != ABSENT),
        class_count=len(classes),
        domain_count=len(known_domains),
        domain_kinds=_domain_kinds(domain_numbers, known_domains, kind_names),
    )
    return Dataset(samples, classes, known_domains, is_named=bool(named))


def _checked_classes(classes: Iterable[Hashable]) -> list[Hashable]:
    """The caller's list of classes, none of which may be a missing value."""
    if isinstance(classes, str | bytes) or not isinstance(classes, Iterable):
        raise InputError(f'classes is {classes!r}. It must be a list of names, such as ["cat", "dog"].')
    listed = classes.tolist() if hasattr(classes, "tolist") else list(classes)
    names = checked_names(listed, len(listed), "classes")
    if None in names:
        raise InputError("One of the names in classes is empty. Give every class a name.")
    return names


def to_model(dataset: Dataset, learned: Learned, columns: Columns) -> Model:
    """Turn what a method learnt into verdicts on the labels, under the caller's names."""
    samples, classes = dataset.samples, dataset.classes
    if not np.isfinite(learned.beliefs).all():
        raise InputError("The method diverged with these settings. Go back toward its defaults.")
    judged = learned.judged and len(classes) > 1 and bool(samples.labelled.any())
    beliefs = learned.beliefs
    if not judged:
        beliefs = np.where(samples.labelled[:, None], samples.one_hot(), beliefs)
    verdicts = Verdicts.of(beliefs, samples.labels)
    estimate, noise_range = (
        _estimated_noise(samples, verdicts, learned.calibration_spread) if judged else (None, None)
    )

    def named(numbers: Ints) -> list[Any]:
        return [None if number == ABSENT else classes[number] for number in numbers.tolist()]

    return Model(
        space=replace(learned.space, fusion=dataset.fusion, class_words=dataset.class_words),
        classes=classes,
        domains=dataset.domains,
        beliefs=beliefs,
        p_wrong=verdicts.p_wrong,
        flagged=verdicts.flagged,
        suggested_labels=named(verdicts.suggested),
        alternative_labels=named(verdicts.alternatives),
        estimated_noise=estimate,
        noise_range=noise_range,
        calibration_spread=float(learned.calibration_spread),
        scorer_weights={name: float(weight) for name, weight in learned.scorer_weights.items()},
        block_weights=dataset.weighing.block_weights() if dataset.weighing else {},
        accuracy=learned.accuracy,
        indistinguishable=[(classes[one], classes[other]) for one, other in learned.indistinguishable],
        caveat=_caveat(samples, judged, verdicts.flagged),
        noise=learned.noise,
        _labels=samples.labels,
        _columns=columns,
    )


def _estimated_noise(
    samples: Samples, verdicts: Verdicts, spread: float
) -> tuple[float, tuple[float, float]]:
    """The expected share of wrong labels, and its range."""
    estimate = float(verdicts.p_wrong[samples.labelled].mean())
    in_question = samples.labelled & ~samples.reviewed
    return estimate, Calibration.prior(spread).noise_range(
        verdicts.p_wrong[in_question], samples.objects[in_question], int(samples.labelled.sum()), estimate
    )


def check_limits(class_count: int, domain_count: int, seed: int) -> None:
    """Refuse too many classes or domains, and a seed that is out of range."""
    for count, limit, noun in ((class_count, MAX_CLASSES, "classes"), (domain_count, MAX_DOMAINS, "domains")):
        if count > limit:
            raise InputError(
                f"There are {count:,} {noun}, and the limit is {limit:,}. "
                f"Check that the column or folder level read as {noun} is the right one."
            )
    if not 0 <= seed < _SEED_COUNT:
        raise InputError(f"The seed is {seed}. It must be between 0 and {_SEED_COUNT - 1}.")


def _caveat(samples: Samples, judged: bool, flagged: Bools) -> str | None:
    """The warning that goes with these verdicts, if they need one."""
    if samples.class_count < 2:
        return "With fewer than two classes, no label can be judged, and search goes by looks alone."
    if not judged and samples.zero_shot is not None:
        return (
            "The classes were learnt from their names, and there are too few labels to judge. The "
            "suggestions are only as good as the encoder's sense of those names. To improve them, label the "
            "first of the unlabelled items and fit again."
        )
    if not judged:
        return (
            "The labels cannot be told from the items: there are too few of each class, or the encoder "
            "does not see what sets the classes apart. They were not judged, and search ranks by look."
        )
    linked = samples.kinds.held[samples.item_kinds[samples.has_labelled_object]].any(axis=0)
    if not samples.kinds.held[samples.item_kinds][:, linked].any(axis=1).all():
        return (
            "One kind of item has no labels, and shares neither columns nor objects with the others. Its "
            "suggestions, and searches between it and the others, mean nothing."
        )
    if 2 * flagged.sum() > samples.labelled.sum():
        return (
            "Most labels disagree with the looks. If you trust the labels, the encoder does not see what "
            "sets the classes apart: try another, and do not take the suggestions unchecked."
        )
    return None


def _domain_kinds(domains: Ints, known: Sequence[Hashable], kinds: Sequence[Hashable]) -> Ints:
    """The number of each domain's kind. A domain that holds several kinds is refused."""
    numbers = name_numbers(kinds, sorted_distinct(kinds))
    by_domain = np.zeros(len(known), dtype=np.int64)
    by_domain[domains] = numbers
    mixed = by_domain[domains] != numbers
    if mixed.any():
        raise InputError(
            f"The domain {known[domains[mixed.argmax()]]!r} holds several kinds of item. "
            "Give each kind a domain of its own."
        )
    return by_domain
