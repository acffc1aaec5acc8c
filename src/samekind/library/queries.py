"""Files and words to features that are comparable with a library's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, Ints, widened
from samekind.collection import Item, Skipped, fitted_domain
from samekind.encoders import RECIPE, Encoder
from samekind.errors import InputError
from samekind.library.generation import Generation
from samekind.methods.samples import ABSENT
from samekind.phrases import KIND_NAMES
from samekind.progress import Progress


@dataclass(frozen=True)
class Queries:
    items: list[Item]
    features: Floats
    domains: Ints
    """ABSENT where the space is to infer it."""
    positions: list[int | None]
    """Where each file's content is in the library, if it is."""
    skipped: list[Skipped]


class QueryReader:
    def __init__(self, generation: Generation, progress: Progress) -> None:
        if generation.record.recipe != RECIPE:
            raise InputError(
                f"The library's features were made by {generation.record.recipe}, and this samekind's by "
                f"{RECIPE}. Fit it again."
            )
        self._generation, self._progress = generation, progress
        self._encoder = Encoder(generation.record.encoder, progress)

    def read_words(self, text: str) -> Floats:
        return np.asarray(self._encoder.encode_words([text.replace("_", " ")])[0])

    def read_files(self, items: Sequence[Item]) -> Queries:
        """A file that the library holds keeps its features, and its domain unless another is named."""
        generation = self._generation
        survey = self._encoder.survey([item.path for item in items])
        stored = {digest: generation.catalogue.with_content(digest) for digest in {*survey.digests.values()}}
        by_path = {(d, entry.path): p for d, copies in stored.items() for p, entry in copies.items()}
        survey.pending = {
            key: path for key, path in survey.pending.items() if not stored[survey.digests[path]]
        }
        new_paths = [path for path, digest in survey.digests.items() if not stored[digest]]
        encoded = self._encoder.encode(survey, new_paths)
        new_rows = {digest: row for row, digest in enumerate(encoded.digests)}
        skipped = [Skipped(path, reason) for path, reason in survey.unreadable.items()]
        items = [item for item in items if item.path in survey.digests]
        if not items:
            others = f" Nor can the other {len(skipped) - 1:,} be read." if len(skipped) > 1 else ""
            raise InputError(f"{skipped[0].path} cannot be read: {skipped[0].reason}.{others}")

        numbers = {name: number for number, name in enumerate(generation.record.domains)}
        width = generation.features.shape[1]
        features = np.empty((len(items), width), dtype=np.float32)
        # A picture has no geometry, and a library of pictures has no use for a model's.
        new_features = widened(encoded.features, width)[:, :width]
        domains = self._named_domains(items, numbers)
        positions: list[int | None] = []
        for row, item in enumerate(items):
            digest = survey.digests[item.path]
            copies = stored[digest]
            if not copies:
                features[row] = new_features[new_rows[digest]]
                positions.append(None)
                continue
            position = by_path.get((digest, item.path), next(iter(copies)))
            features[row] = generation.features[position]
            positions.append(position)
            if domains[row] == ABSENT:
                domains[row] = numbers[copies[position].domain]
        return Queries(items, features, domains, positions, skipped)

    def _named_domains(self, items: Sequence[Item], numbers: Mapping[str, int]) -> Ints:
        kinds = self._generation.record.kinds
        named = {(item.domain, item.kind) for item in items if item.domain}
        fitted = {(domain, kind): fitted_domain(domain, kind, kinds) for domain, kind in sorted(named)}
        if new := [f"{domain} of {KIND_NAMES[kind]}" for (domain, kind), name in fitted.items() if not name]:
            self._progress.note(f"The library has no domain {', '.join(new)}; each file's is inferred.")
        return np.array([numbers.get(fitted.get((i.domain or "", i.kind)) or "", ABSENT) for i in items])
