"""A query that is given as an embedding, for a library that was fitted on one's own embeddings."""

import numpy as np

from samekind.encoders.given import GivenWeights, unit_rows
from samekind.errors import InputError
from samekind.library.search.encoding import QueryReader
from samekind.library.search.queries import Query
from samekind.library.store.stored_items import domains_named


def vector_query(reader: QueryReader, vector: object, from_domain: str | None) -> Query:
    """The embedding as a query of its domain's kind. Without a domain, it is a picture's if there are any."""
    record = reader.generation.record
    if not isinstance(record.fit.encoder, GivenWeights):
        raise InputError(
            "Only a library that was fitted with `embeddings` can be searched by a vector. "
            "Search by a file, an item or words."
        )
    (features,) = unit_rows([vector])
    width = reader.generation.arrays.features.shape[1]
    if len(features) != width:
        raise InputError(
            f"The vector is {len(features):,} wide, and the library's embeddings are {width:,}. "
            "Give one from the model that made those."
        )
    if not np.any(features):
        raise InputError("The vector is all zeros, or holds NaN or infinity. Compute it again.")
    domains = domains_named(from_domain, record.kinds) if from_domain else record.kinds
    kinds = [record.kinds[domain] for domain in domains]
    return Query("The vector", "image" if "image" in kinds else kinds[0], None, features, "", reader.encoder)
