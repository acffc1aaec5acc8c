"""A space, and the rankers with which it turns features into unit vectors."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from samekind.arrays import Array, Bools, Floats, Ints, blocks, spans, unit
from samekind.methods.samples import Samples
from samekind.methods.spaces.blend import Blend, BlendRanker
from samekind.methods.spaces.cca import MultiViewCCA
from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.fusion import Fusion
from samekind.methods.spaces.heads import Heads, Readout
from samekind.methods.spaces.kernel import KernelClassifier, KernelsByKind
from samekind.methods.spaces.open_set import OpenSetClassifier
from samekind.methods.spaces.parts import Classifier, FusedItems, KindRows, Ranker
from samekind.methods.spaces.perceptron import Perceptron, enough_items, perceptron_shares
from samekind.methods.spaces.views import ViewMaps
from samekind.methods.spaces.whitening import WithinClassWhitening

Ranking = Literal["blend", "features", "centred", "encoder"]
"""The name of a ranker. `Space.compose` says what each stands for."""

_WIDEST_LAYER = 4096
"""About how many columns the widest temporary array has. It sets how many items are embedded at once."""

_ENOUGH_OBJECTS = 20_000
_ENOUGH_OF_A_CLASS = 50


@dataclass(frozen=True)
class Space:
    """What a method learns: a map from an item's features, and nothing else, to a unit vector.

    >>> features = np.float32([[9, 1], [8, 1], [1, 9], [1, 8]])
    >>> labels, domains = np.array([0, 0, 1, 1]), np.zeros(4, int)
    >>> samples = Samples(features, labels, domains, np.arange(4), np.zeros(4, bool), 2, 1)
    >>> space = Space.fit(samples, samples.one_hot(), Centring.fit(samples), None, "centred")
    >>> vectors = space.embed(features, domains)
    >>> (vectors @ vectors[0] > 0).tolist()
    [True, True, False, False]
    >>> space.probabilities(features, domains).argmax(axis=1).tolist()
    [0, 0, 1, 1]
    """

    centring: Centring
    ranking: Ranking
    ranker: Ranker
    classifier: Classifier | None
    """It may be None only where there are fewer than two classes."""
    whitening: WithinClassWhitening | None
    """It is None where there are fewer than two classes."""
    fusion: Fusion | None = None
    """Where the encoder has several blocks, all other parts work on the features that this has fused."""
    open_set: OpenSetClassifier | None = None
    """It tells whether an item is of any class. Without it, the whitening's prototypes do."""
    class_words: Floats | None = None
    """(classes, width of a text): the text features of the classes, if the method was given any."""

    @classmethod
    def fit(
        cls,
        samples: Samples,
        beliefs: Floats,
        centring: Centring,
        classifier: Classifier | tuple[KernelClassifier, ...] | None,
        ranking: Ranking,
        maps: ViewMaps | None = None,
    ) -> "Space":
        """Fit the whitening, the open-set classifier and a blend's parts, and add a method's own.

        A tuple of classifiers has one for each kind of item.
        """
        if isinstance(classifier, tuple):
            classifier = KernelsByKind(classifier)
        if samples.class_count < 2:
            return cls.compose(centring, ranking, classifier, maps)
        rows = _representatives(samples, beliefs, _ENOUGH_OBJECTS)
        centred = centring.apply(samples.features[rows], samples.domains[rows])
        kinds = samples.item_kinds[rows]
        # An unlabelled object may be of none of the classes, so it is left out of their statistics.
        known = samples.has_labelled_object[rows]
        whitening = WithinClassWhitening.fit(
            centred[known], beliefs[rows][known], kinds[known], samples.kinds
        )
        blended = None
        if ranking == "blend":
            blend = Blend.choose(samples, beliefs, is_network=isinstance(classifier, Heads | Readout))
            perceptron = _fit_perceptron(samples, beliefs, centring)
            cca = MultiViewCCA.fit(centred, whitening.apply, kinds, samples.objects[rows], len(samples.kinds))
            blended = BlendRanker(blend, classifier or whitening, whitening, perceptron, cca)
        open_set = OpenSetClassifier.fit(samples, beliefs, centring, whitening.metric)
        space = cls.compose(centring, ranking, classifier, maps, whitening, blended)
        return replace(space, open_set=open_set)

    @classmethod
    def compose(
        cls,
        centring: Centring,
        ranking: Ranking,
        classifier: Classifier | None = None,
        maps: ViewMaps | None = None,
        whitening: WithinClassWhitening | None = None,
        blended: BlendRanker | None = None,
    ) -> "Space":
        """Put fitted parts together. Without a classifier, the whitening's prototypes classify.

        The ranking `encoder` takes the features as they are, and `centred` without their domain's offset.
        `features` takes the outputs of the classifier's heads, and `blend` takes those of `blended`. The
        `maps` are a last step for `centred` and `features`.
        """
        classifier = classifier or whitening
        ranker: Ranker
        match ranking:
            case "encoder":
                ranker = EncoderRanker()
            case "centred":
                ranker = MappedRanker(CentredRanker(), maps) if maps else CentredRanker()
            case "features" if isinstance(classifier, Heads):
                ranker = MappedRanker(classifier, maps) if maps else classifier
            case "blend" if blended:
                ranker = blended
            case _:
                raise ValueError(
                    f"The ranking {ranking!r} cannot be made. It must be encoder, centred, features "
                    "(which needs heads) or blend (which needs two classes or more)."
                )
        return cls(centring, ranking, ranker, classifier, whitening)

    def embed(self, features: Floats, domains: Ints) -> Floats:
        """(items, dimensions): unit vectors to rank by dot product. A domain that is ABSENT is inferred."""
        return np.asarray(self._by_kind(self.ranker.vectors, features, domains), dtype=np.float32)

    def probabilities(self, features: Floats, domains: Ints) -> Floats:
        """(items, classes): how likely each item is to be of each class, by its features alone."""
        if self.classifier is None:
            raise ValueError("A space with fewer than two classes gives no class probabilities.")
        return np.asarray(self._by_kind(self.classifier.probabilities, features, domains), dtype=np.float32)

    def is_familiar(self, features: Floats, domains: Ints, foreign: bool = False) -> Bools:
        """Whether each item is of some class. `foreign` items are of a kind that was not fitted."""
        return np.asarray(self._by_kind(partial(self.accepts, foreign=foreign), features, domains))

    def accepts(self, rows: KindRows, foreign: bool = False) -> Bools:
        """The formula of `is_familiar`."""
        if self.whitening is None:
            return np.ones(len(rows.features), dtype=bool)
        if foreign or self.open_set is None:
            return np.asarray(self.whitening.is_familiar(rows, foreign))
        return np.asarray(self.open_set.margins(rows.centred, self.kept_lengths(rows)).max(axis=1) >= 1)

    def kept_lengths(self, rows: KindRows) -> Floats:
        """(items,): the share of the length of each item's first block that fusion has kept, or else 1."""
        if self.fusion is None:
            return np.ones(len(rows.features), dtype=np.float32)
        lengths = np.linalg.norm(rows.features[:, : self.fusion.kept[0]], axis=1) / self.fusion.weights[0]
        return np.where(lengths > 0, lengths, np.float32(1))

    @property
    def width(self) -> int:
        """The number of columns in the features that the space takes."""
        fused_width: int = self.centring.means.shape[1]
        return fused_width + (self.fusion.dropped if self.fusion else 0)

    def fuse(self, features: Array) -> Array:
        """The features as the method was given them."""
        return features if self.fusion is None else self.fusion.apply(features)

    def domains_of(self, features: Floats, domains: Ints, among: Bools | None = None) -> Ints:
        """A copy of `domains` in which each that is ABSENT is inferred, from the candidates in `among`."""
        known = domains.copy()
        for block in blocks(*features.shape):
            known[block] = self.centring.domains_of(self.fuse(features[block]), domains[block], among)
        return known

    def centred_with_kinds(self, features: Floats, domains: Ints) -> tuple[Floats, Ints]:
        """The items' centred unit features, and their kinds. A domain that is ABSENT is inferred."""
        fused = self.fuse(features)
        domains = self.centring.domains_of(fused, domains)
        return self.centring.apply(fused, domains), self.centring.kinds.of(fused, domains)

    def without_blocks(self, centred: Floats, without: slice) -> Floats:
        """The centred features at unit length, with zeros for the first part's blocks in `without`."""
        left_out = spans(self.fusion.kept)[without] if self.fusion else []
        if not left_out:
            return centred
        centred = centred.copy()
        centred[:, left_out[0].start : left_out[-1].stop] = 0
        return unit(centred)

    def fused_items(self, features: Floats, domains: Ints) -> FusedItems:
        """The items as the space's formulas take them. A domain that is ABSENT is inferred."""
        rows = self.fuse(features)
        known = self.centring.domains_of(rows, domains)
        kinds = self.centring.kinds.of(rows, known)
        present = set(kinds.tolist()) or {0}
        groups = []
        for kind in present:
            mask = kinds == kind
            own = mask if len(present) > 1 else slice(None)  # a slice copies nothing
            groups.append((mask, KindRows(self.centring, rows[own], known[own], kind)))
        return FusedItems(groups)

    def _by_kind(self, formula: Callable[[KindRows], Array], features: Floats, domains: Ints) -> Array:
        """The formula's values for all the items, computed a block at a time and kind by kind."""
        if not len(features):
            return self.fused_items(features, domains).apply(formula)
        result: Array = None
        for block in blocks(len(features), _WIDEST_LAYER):
            values = self.fused_items(features[block], domains[block]).apply(formula)
            if result is None:
                result = np.empty((len(features), *values.shape[1:]), dtype=values.dtype)
            result[block] = values
            del values  # so that it is not held while the next block is computed
        return result


class EncoderRanker:
    """Ranks by the encoder's features as they are."""

    def vectors(self, rows: KindRows) -> Array:
        return unit(rows.features)


class CentredRanker:
    """Ranks by the encoder's features without their domain's offset."""

    def vectors(self, rows: KindRows) -> Array:
        return rows.centred


@dataclass(frozen=True)
class MappedRanker:
    """Ranks by another ranker's vectors, after each domain's linear map."""

    inner: Ranker
    maps: ViewMaps

    def vectors(self, rows: KindRows) -> Array:
        return self.maps.apply(self.inner.vectors(rows), rows.domains)


def _fit_perceptron(samples: Samples, beliefs: Floats, centring: Centring) -> Perceptron | None:
    shares = perceptron_shares(samples)
    if not shares.any():
        return None
    rows = _representatives(samples, beliefs, enough_items(samples.class_count))
    return Perceptron.fit(
        centring.apply(samples.features[rows], samples.domains[rows]), beliefs[rows], shares
    )


def _representatives(samples: Samples, beliefs: Floats, enough: int) -> Bools | slice:
    """The items of about `enough` objects, with all that a small class has in each kind."""
    objects = samples.objects
    if objects.max() < enough:
        return slice(None)
    draws = np.random.default_rng(0).random(objects.max() + 1)[objects]
    classes = beliefs.argmax(axis=1) * len(samples.kinds) + samples.item_kinds
    groups = 2 * classes + samples.has_labelled_object
    shares = np.maximum(enough / objects.max(), _ENOUGH_OF_A_CLASS / np.bincount(groups)[groups])
    return np.asarray(draws < shares)
