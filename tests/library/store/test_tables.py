import json
import sqlite3
from contextlib import closing

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from samekind.collection import Listing
from samekind.encoders.pictures.measurement import WIDTH
from samekind.library.store.catalogue import Catalogue
from samekind.library.store.tables import ItemTable, ListingTable, PictureTable, Tables, as_json, write_tables

LABELS_BY_ID = st.dictionaries(st.integers(1, 12), st.sampled_from(["cup", "pen", None]), min_size=1)


def tables_of(labels):
    """The tables of items with these labels by id, whose other columns follow from the id."""
    ids = list(labels)
    locations, digests = [f"/private-{id_}-name.png" for id_ in ids], [f"digest {id_}" for id_ in ids]
    items = ItemTable._make([0] * len(ids) for _ in ItemTable._fields)._replace(
        ids=ids, locations=locations, digests=digests, labels=list(labels.values())
    )
    pictures = PictureTable(digests, np.outer(ids, np.ones(WIDTH)).astype(np.float16), [])
    listings = [Listing(location, {"path": location}) for location in locations]
    return Tables(items, pictures, [], ListingTable.of(listings))


def content_of(file):
    with closing(sqlite3.connect(file)) as database:
        queries = ["* FROM items", "rowid, * FROM listings", "* FROM pictures ORDER BY digest"]
        queries += ["sql FROM sqlite_master ORDER BY name", "* FROM pragma_integrity_check"]
        return [database.execute(f"SELECT {query}").fetchall() for query in queries]


@given(LABELS_BY_ID, LABELS_BY_ID)
def test_writing_over_other_tables_gives_what_writing_anew_gives_and_leaves_no_trace(
    tmp_path_factory, before, after
):
    folder = tmp_path_factory.mktemp("tables")
    write_tables(folder / "old", tables_of(before))
    original = (folder / "old").read_bytes()
    with closing(Catalogue(folder / "old")) as catalogue:
        stored = catalogue.tables()
    assert stored.file == folder / "old"
    write_tables(folder / "revised", tables_of(after), stored)
    write_tables(folder / "anew", tables_of(after))
    assert content_of(folder / "revised") == content_of(folder / "anew")
    assert (folder / "old").read_bytes() == original
    revised = (folder / "revised").read_bytes()
    assert {id_ for id_ in before | after if f"private-{id_}-name".encode() in revised} == after.keys()


@given(st.lists(st.dictionaries(st.text(',\n"{}\\: é'), st.text(',\n"{}\\: é'))))
def test_all_rows_as_json_at_once_are_what_each_is_alone(rows):
    assert as_json(rows) == [json.dumps(cells) for cells in rows]
