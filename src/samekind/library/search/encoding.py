"""Turning query files and words into features that are comparable with a library's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, Ints, widened
from samekind.collection import Item, Skipped
from samekind.encoders import AdaptedEncoder, Encoder, KnownDigests, Survey, TunedEncoder
from samekind.encoders.given import GivenEncoder, GivenWeights
from samekind.encoders.runtimes import has_gpu, runtime_of
from samekind.errors import InputError
from samekind.library.search.domains import inferred_domains, named_domains
from samekind.library.store.generation import Generation
from samekind.methods.samples import ABSENT
from samekind.progress import Progress


@dataclass(frozen=True)
class QueryFeatures:
    """The features of some query files, with a row for each."""

    features: Floats
    domains: Ints
    """The number of the fitted domain that each file is taken to be from."""
    positions: list[int | None]
    """The position of each file's content in the library, or None if the library lacks it."""

    @staticmethod
    def joined(parts: Sequence["QueryFeatures"]) -> "QueryFeatures":
        """The rows of all the parts, in their order."""
        features = np.concatenate([part.features for part in parts])
        domains = np.concatenate([part.domains for part in parts])
        return QueryFeatures(features, domains, [own for part in parts for own in part.positions])


@dataclass(frozen=True)
class EncodedFiles(QueryFeatures):
    """The features of the readable `items`, and the files that were `skipped`."""

    items: list[Item]
    skipped: list[Skipped]
    survey: Survey


def encoder_of(generation: Generation, progress: Progress, scheduler: str | None = None) -> Encoder:
    """The encoder with the weights and the runtime that made the generation's features."""
    fit = generation.record.fit
    if isinstance(fit.encoder, GivenWeights):
        return GivenEncoder(fit.encoder, None, progress)
    runtime = runtime_of(fit.recipe)
    if fit.tuned is not None and generation.backbones is not None:
        return TunedEncoder(fit.encoder, fit.tuned, generation.backbones, progress, scheduler)
    if runtime == "gpu" and scheduler is None and not has_gpu():
        progress.note(
            "The library's features were made in half precision on a GPU, and this machine has none. New "
            "files are encoded in full precision, which differs from it by rounding."
        )
        runtime = "torch"
    if fit.adapted is not None and generation.backbones is not None:
        return AdaptedEncoder(fit.encoder, fit.adapted, generation.backbones, progress, runtime, scheduler)
    return Encoder(fit.encoder, progress, runtime, scheduler)


@dataclass(frozen=True)
class QueryReader:
    """Gives queries their features: the stored ones for content that the library has, or else new ones."""

    generation: Generation
    get_encoder: Callable[[], Encoder]
    """Gives the encoder. A query by one of the library's fitted items never calls it."""
    progress: Progress

    @property
    def encoder(self) -> Encoder:
        return self.get_encoder()

    def encode_text(self, text: str, cached: bool = True) -> Floats | None:
        """The text's features, or None if the library's encoder reads no words."""
        if not text.strip():
            raise InputError("The text is empty. Give some words to search for.")
        fit = self.generation.record.fit
        if not fit.encoder.reads_words or fit.tuned is not None:
            return None
        encode = self.encoder.encode_text if cached else self.encoder.encode_text_uncached
        return np.asarray(encode([text.replace("_", " ")])[0])

    def encode_files(self, items: Sequence[Item], known: KnownDigests | None = None) -> EncodedFiles:
        """Encode the items that the library lacks. If none can be read, it raises `InputError`."""
        catalogue = self.generation.catalogue
        survey = self.encoder.survey([item.path for item in items], known, held=catalogue)
        encoded = self.encoder.encode(survey, [p for p, d in survey.digests.items() if d not in catalogue])
        skipped = [Skipped(path, reason) for path, reason in survey.unreadable.items()]
        items = [item for item in items if item.path in survey.digests]
        if not items:
            others = f" Nor can the other {len(skipped) - 1:,} be read." if len(skipped) > 1 else ""
            raise InputError(f"{skipped[0].path} cannot be read: {skipped[0].reason}.{others}")
        new = dict(zip(encoded.digests, encoded.features, strict=True))
        found = self.features_of(items, [survey.digests[item.path] for item in items], new)
        return EncodedFiles(found.features, found.domains, found.positions, items, skipped, survey)

    def features_of(
        self, items: Sequence[Item], digests: Sequence[str], new: Mapping[str, Floats]
    ) -> QueryFeatures:
        """Gather the items' features from the library, or else from `new`, which is by digest.

        A file that the library holds also keeps its domain, unless the item names another.
        """
        catalogue, arrays = self.generation.catalogue, self.generation.arrays
        stored = {digest: catalogue.with_content(digest) for digest in set(digests)}
        by_path = {(d, entry.path): p for d, copies in stored.items() for p, entry in copies.items()}
        width = arrays.features.shape[1]
        features = np.empty((len(items), width), dtype=np.float32)
        kinds = self.generation.record.fit.kinds
        domains = named_domains(items, kinds, self.progress)
        positions: list[int | None] = []
        for row, (item, digest) in enumerate(zip(items, digests, strict=True)):
            if not stored[digest]:
                # A picture has no geometry, and a library of pictures has no use for a model's.
                features[row] = widened(new[digest][None], width)[0, :width]
                positions.append(None)
                continue
            position = by_path.get((digest, item.path), next(iter(stored[digest])))
            features[row] = arrays.features[position]
            positions.append(position)
            if domains[row] == ABSENT:
                domains[row] = arrays.domains[position]
        domains = inferred_domains(items, features, domains, kinds, self.generation.space)
        return QueryFeatures(features, domains, positions)
