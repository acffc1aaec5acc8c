"""Libraries and queries that hold meshes and point clouds."""

import shutil

import numpy as np
import pytest
import trimesh

import samekind
from samekind.demo import build, draw, write_mesh, write_scan, write_synthetic
from samekind.methods.capabilities import capabilities_of
from samekind.methods.registry import METHODS, method_class


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A folder of icons, meshes and scans, some misfiled, and what each one shows."""
    folder = tmp_path_factory.mktemp("mixed").resolve()
    return folder, write_synthetic(folder, each=5, domains=["icon", "cad", "scan"])


@pytest.fixture(scope="module")
def mixed_library(mixed, tmp_path_factory):
    with samekind.fit(mixed[0], tmp_path_factory.mktemp("fitted") / "library") as fitted:
        yield fitted


@pytest.fixture(scope="module")
def cars(tmp_path_factory):
    """A new car of each kind."""
    folder, random = tmp_path_factory.mktemp("cars").resolve(), np.random.default_rng(9)
    draw("car", "icon", random).save(folder / "car.png")
    write_mesh(folder / "car.obj", build("car", random))
    write_scan(folder / "car.xyz", build("car", random))
    return {"image": folder / "car.png", "mesh": folder / "car.obj", "points": folder / "car.xyz"}


@pytest.mark.parametrize("kind", ["image", "mesh", "points"])
@pytest.mark.parametrize("domain", ["icon", "cad", "scan"])
def test_any_kind_finds_any_other(mixed_library, mixed, cars, kind, domain):
    hits = mixed_library.search(cars[kind], in_domain=domain, k=5)
    assert [(hit.domain, mixed[1][hit.path]) for hit in hits] == [(domain, "car")] * 5


@pytest.mark.parametrize("domain", ["cad", "scan"])
def test_words_find_models(mixed_library, mixed, domain):
    hits = mixed_library.search(text="a sailing ship", in_domain=domain, k=3)
    assert [mixed[1][hit.path] for hit in hits] == ["boat"] * 3


def test_the_audit_repairs_the_labels_of_models_and_shows_them(mixed_library, mixed, tmp_path):
    audit = mixed_library.audit()
    assert {entry.kind for entry in audit.flagged} == {"image", "mesh", "points"}
    assert {entry.path: entry.suggested_label for entry in audit.entries} == mixed[1]
    audit.to_html(tmp_path / "audit.html")
    assert (tmp_path / "audit.html").read_text().count("data:image/jpeg") >= len(audit.flagged) + 6


@pytest.mark.parametrize("by", ["class", "look"])
def test_a_model_is_found_in_another_format_and_unit(mixed_library, mixed, tmp_path, by):
    path = next(path for path, thing in mixed[1].items() if (path.suffix, thing) == (".obj", "house"))
    trimesh.load_mesh(path).apply_scale(0.001).export(tmp_path / "same.glb")
    assert mixed_library.search(tmp_path / "same.glb", k=1, by=by)[0].path == path


def test_a_vector_does_not_depend_on_the_other_kinds_in_the_call(mixed_library, cars):
    alone = [mixed_library.embed(path).vectors[0] for path in cars.values()]
    np.testing.assert_allclose(mixed_library.embed(cars.values()).vectors, alone, atol=1e-5)


def test_a_query_is_not_taken_to_be_from_a_domain_of_another_kind(mixed_library, cars):
    with pytest.raises(samekind.InputError, match='"cad" holds no pictures'):
        mixed_library.search(cars["image"], from_domain="cad")


@pytest.mark.parametrize(("domain", "kind"), [("cad", "image"), ("cad", "points"), ("icon", "mesh")])
def test_a_kind_that_the_library_lacks_still_works_as_a_query(mixed, cars, tmp_path, domain, kind):
    with samekind.fit(mixed[0] / domain, tmp_path / "library") as library:
        assert [mixed[1][hit.path] for hit in library.search(cars[kind], k=3)] == ["car"] * 3


@pytest.mark.sweep
@pytest.mark.parametrize(
    "method", [name for name in METHODS if not capabilities_of(method_class(name)).needs_pairs]
)
def test_every_method_that_needs_no_pairs_fits_a_mix_of_kinds(fit, mixed, cars, tmp_path, method):
    with fit(mixed[0], tmp_path / "library", method=method) as library:
        assert mixed[1][library.search(cars["points"], in_domain="cad", k=1)[0].path] == "car"


def test_a_mixed_source_splits_by_kind_and_pairs_by_stem(run, mixed, cars, tmp_path):
    for domain in ("icon", "cad"):
        for number, path in enumerate(path for path in mixed[1] if domain in path.parts):
            (folder := tmp_path / "parts" / mixed[1][path]).mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / f"part{number}{path.suffix}")
    output = run("fit", tmp_path / "parts", "-o", tmp_path / "library", "--pair-by-stem").stdout
    assert "30 objects shown by several items, 60 in all" in output
    with samekind.Library(tmp_path / "library") as library:
        assert library.info().kinds == {"parts/image": "image", "parts/mesh": "mesh"}
        hits = library.search(cars["mesh"], in_domain="parts", from_domain="parts", k=100)
        assert len(hits) == 60
        assert len(library.search(cars["mesh"], k=100, group="object")) == 30
        assert {hit.kind for hit in library.search(cars["image"], in_domain="parts/mesh")} == {"mesh"}
        pairs = library.evaluate(tmp_path / "parts").pairs
        assert {pair.from_domain for pair in pairs} == {"parts/image", "parts/mesh"}


def test_an_unreadable_model_is_skipped_and_does_not_split_its_domain(colours, tmp_path, tiny_encoder):
    (colours / "red" / "cut.stl").write_text("solid cut\nfacet normal 0 0")
    with samekind.fit(colours, tmp_path / "library", encoder=tiny_encoder) as library:
        assert library.info().kinds == {"colours": "image"}
        assert [one.path.name for one in library.info().skipped] == ["cut.stl"]
