"""Files and words to features that are comparable with a library's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, Ints, widened
from samekind.collection import Item, Skipped, fitted_domain
from samekind.encoders import RECIPE, Encoder, Known, Survey, TunedEncoder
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
    """Of the space."""
    positions: list[int | None]
    """Where each file's content is in the library, if it is."""
    skipped: list[Skipped]
    survey: Survey


class QueryReader:
    def __init__(self, generation: Generation, progress: Progress) -> None:
        fit = generation.record.fit
        if fit.recipe != RECIPE:
            raise InputError(
                f"The library's features were made by {fit.recipe}, and this samekind's by {RECIPE}. "
                "Fit it again."
            )
        self._generation, self._progress = generation, progress
        if fit.tuned is None or generation.backbones is None:
            self.encoder = Encoder(fit.encoder, progress)
        else:
            self.encoder = TunedEncoder(fit.encoder, fit.tuned, generation.backbones, progress)

    def read_words(self, text: str) -> Floats:
        return np.asarray(self.encoder.encode_words([text.replace("_", " ")])[0])

    def read_files(self, items: Sequence[Item], known: Known | None = None) -> Queries:
        """A file that the library holds keeps its features, and its domain unless another is named."""
        catalogue, arrays = self._generation.catalogue, self._generation.arrays
        survey = self.encoder.survey([item.path for item in items], known, held=catalogue)
        stored = {digest: catalogue.with_content(digest) for digest in {*survey.digests.values()}}
        by_path = {(d, entry.path): p for d, copies in stored.items() for p, entry in copies.items()}
        encoded = self.encoder.encode(survey, [path for path, d in survey.digests.items() if not stored[d]])
        new_rows = {digest: row for row, digest in enumerate(encoded.digests)}
        skipped = [Skipped(path, reason) for path, reason in survey.unreadable.items()]
        items = [item for item in items if item.path in survey.digests]
        if not items:
            others = f" Nor can the other {len(skipped) - 1:,} be read." if len(skipped) > 1 else ""
            raise InputError(f"{skipped[0].path} cannot be read: {skipped[0].reason}.{others}")

        width = arrays.features.shape[1]
        features = np.empty((len(items), width), dtype=np.float32)
        # A picture has no geometry, and a library of pictures has no use for a model's.
        new_features = widened(encoded.features, width)[:, :width]
        domains = self._named_domains(items)
        positions: list[int | None] = []
        for row, item in enumerate(items):
            digest = survey.digests[item.path]
            if not stored[digest]:
                features[row] = new_features[new_rows[digest]]
                positions.append(None)
                continue
            position = by_path.get((digest, item.path), next(iter(stored[digest])))
            features[row] = arrays.features[position]
            positions.append(position)
            if domains[row] == ABSENT:
                domains[row] = arrays.domains[position]
        return Queries(items, features, self._inferred(items, features, domains), positions, skipped, survey)

    def _named_domains(self, items: Sequence[Item]) -> Ints:
        kinds = self._generation.record.fit.kinds
        numbers = {name: number for number, name in enumerate(kinds)}
        named = {(item.domain, item.kind) for item in items if item.domain}
        fitted = {(domain, kind): fitted_domain(domain, kind, kinds) for domain, kind in sorted(named)}
        if new := [f"{domain} of {KIND_NAMES[kind]}" for (domain, kind), name in fitted.items() if not name]:
            self._progress.note(f"The fit had no domain {', '.join(new)}; each file's is inferred.")
        return np.array([numbers.get(fitted.get((i.domain or "", i.kind)) or "", ABSENT) for i in items])

    def _inferred(self, items: Sequence[Item], features: Floats, domains: Ints) -> Ints:
        """Among the domains of the item's own kind, if there are any."""
        domain_kinds = np.array(list(self._generation.record.fit.kinds.values()))
        for kind in {item.kind for item in items}:
            rows = (domains == ABSENT) & [item.kind == kind for item in items]
            among = domain_kinds == kind if kind in domain_kinds else None
            domains[rows] = self._generation.space.centring.domains_of(features[rows], domains[rows], among)
        return domains
