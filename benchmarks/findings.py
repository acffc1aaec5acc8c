"""Measures the findings of defects and copies, beside cleanvision, as docs/results.md describes.

    python benchmarks/findings.py MANIFEST [--pictures 1500] [--seed 0] [--encoder NAME]
    python benchmarks/findings.py MANIFEST --untouched

The manifest is a CSV file with a `path` column, and perhaps a `domain`. Some of its pictures are replaced by
defective ones, and others get a copy in the test split. With `--untouched`, nothing is planted, and the
script counts the findings among all the pictures. It needs the `bench` extra.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from cleanvision import Imagelab
from numpy.random import Generator
from PIL import Image, ImageFilter, ImageOps
from scipy.ndimage import uniform_filter1d

import samekind
from samekind.formats import content_digest, read_image
from samekind.library import Audit

Change = Callable[[Image.Image, Generator], Image.Image]

SHARE_OF_A_DEFECT = 0.02
SHARE_OF_A_COPY = 0.04
PEER_NAMES = {
    "dark": "dark",
    "overexposed": "light",
    "blurred": "blurry",
    "blank": "low_information",
    "tiny": "odd_size",
    "duplicate": "near_duplicates",
}


def exposed(image: Image.Image, gain: float) -> Image.Image:
    return image.point(lambda level: min(round(gain * level), 255))


def overexposed(image: Image.Image, random: Generator) -> Image.Image:
    """The picture burnt out by a gain, or washed out by a veil of white."""
    if random.random() < 0.5:
        return exposed(image, random.uniform(2.5, 6))
    return Image.blend(image, Image.new("RGB", image.size, "white"), random.uniform(0.7, 0.92))


def blurred(image: Image.Image, random: Generator) -> Image.Image:
    """The picture out of focus or, one time in three, shaken along an axis."""
    if random.random() < 2 / 3:
        return image.filter(ImageFilter.GaussianBlur(0.7 + max(image.size) * random.uniform(0.01, 0.03)))
    length = max(int(max(image.size) * random.uniform(0.04, 0.08)), 5)
    return Image.fromarray(uniform_filter1d(np.asarray(image), length, axis=int(random.integers(2))))


def blank(image: Image.Image, random: Generator) -> Image.Image:
    """One level of grey, with a sensor's noise."""
    levels = random.normal(random.integers(256), random.uniform(0, 3), (image.height, image.width, 3))
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def scaled(image: Image.Image, factor: float) -> Image.Image:
    return image.resize((max(round(factor * image.width), 1), max(round(factor * image.height), 1)))


def cropped(image: Image.Image, share: float, left: float, top: float) -> Image.Image:
    """The picture without this share of its width and height. `left` and `top` are those edges' parts."""
    across, down = round(share * image.width), round(share * image.height)
    x, y = round(left * across), round(top * down)
    return image.crop((x, y, x + image.width - across, y + image.height - down))


DEFECTS: dict[str, Change] = {
    "dark": lambda image, random: exposed(image, random.uniform(0.08, 0.3)),
    "overexposed": overexposed,
    "blurred": blurred,
    "blank": blank,
    "tiny": lambda image, random: scaled(image, random.uniform(0.06, 0.25)),
}
COPIES: dict[str, Change] = {
    "resized": lambda image, random: scaled(image, random.uniform(0.75, 1)),
    "mirrored": lambda image, random: ImageOps.mirror(image),
    "5% cut from every side": lambda image, random: cropped(image, 0.1, 0.5, 0.5),
    "5% cut, anywhere": lambda image, random: cropped(image, 0.05, random.random(), random.random()),
}


@dataclass
class Planted:
    """A set of pictures, and what was planted in it."""

    domains: dict[Path, str]
    """The domain of every picture."""
    defects: dict[str, set[Path]]
    originals: dict[str, dict[Path, Path]]
    """For each kind of copy, the original of each copy."""


def distinct_pictures(manifest: Path, count: int | None, random: Generator) -> dict[Path, str]:
    """The domains of some of the manifest's pictures, in random order. No two have the same bytes."""
    with manifest.open(encoding="utf-8-sig", newline="") as text:
        domains = {
            (manifest.parent / row["path"]).resolve(): row.get("domain", "all")
            for row in csv.DictReader(text)
        }
    paths = list({content_digest(path): path for path in domains}.values())
    return {paths[index]: domains[paths[index]] for index in random.permutation(len(paths))[:count]}


def plant(good: dict[Path, str], folder: Path, random: Generator) -> Planted:
    """Write the defective pictures and the copies into the folder, as JPEG files of quality 75 to 95."""
    planted, unused = Planted(dict(good), {}, {}), list(good)

    def write(change: Change, share: float) -> dict[Path, Path]:
        originals = {}
        for _ in range(round(share * len(good))):
            original, file = unused.pop(), folder / f"{len(unused)}.jpg"
            change(read_image(original), random).save(file, quality=int(random.integers(75, 96)))
            planted.domains[file], originals[file] = good[original], original
        return originals

    for name, change in DEFECTS.items():
        originals = write(change, SHARE_OF_A_DEFECT)
        planted.defects[name] = set(originals)
        for original in originals.values():
            del planted.domains[original]
    for name, change in COPIES.items():
        planted.originals[name] = write(change, SHARE_OF_A_COPY)
    return planted


def audit_of(domains: dict[Path, str], tested: set[Path], folder: Path, encoder: str | None) -> Audit:
    with (folder / "list.csv").open("w", encoding="utf-8", newline="") as text:
        rows = [(path, domain, "test" if path in tested else "train") for path, domain in domains.items()]
        csv.writer(text).writerows([("path", "domain", "split"), *rows])
    with samekind.fit(folder / "list.csv", folder / "library", encoder=encoder, method="none") as library:
        return library.audit()


def marked_by(audit: Audit) -> dict[str, set[Path]]:
    """The pictures that the audit marks with each finding."""
    marked = {name: {entry.path for entry in audit.entries if name in entry.defects} for name in DEFECTS}
    return marked | {"duplicate": {entry.path for group in audit.duplicates() for entry in group.entries}}


def inspected_by_peer(domains: dict[Path, str]) -> tuple[dict[str, set[Path]], list[set[Path]]]:
    """The pictures that cleanvision marks with each finding, a domain at a time, and its duplicates."""
    marked: dict[str, set[Path]] = {name: set() for name in PEER_NAMES}
    groups = []
    for domain in set(domains.values()):
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            lab = Imagelab(
                filepaths=[str(path) for path in domains if domains[path] == domain], verbose=False
            )
            lab.find_issues({theirs: {} for theirs in PEER_NAMES.values()}, n_jobs=1, verbose=False)
        for name, theirs in PEER_NAMES.items():
            marked[name] |= set(map(Path, lab.issues.index[lab.issues[f"is_{theirs}_issue"]]))
        groups += [set(map(Path, group)) for group in lab.info["near_duplicates"]["sets"]]
    return marked, groups


def report_planted(good: dict[Path, str], folder: Path, encoder: str | None, random: Generator) -> None:
    planted = plant(good, folder, random)
    originals = {copy: original for kind in planted.originals.values() for copy, original in kind.items()}
    audit = audit_of(planted.domains, set(originals), folder, encoder)
    leaks = [{entry.path for entry in group.entries} for group in audit.duplicates() if group.leak]
    results = [(marked_by(audit), leaks), inspected_by_peer(planted.domains)]
    truth = planted.defects | {"duplicate": {*originals, *originals.values()}}
    untouched = set(planted.domains).difference(*truth.values())

    def show(title: str, shares: list[float]) -> None:
        print(f"| {title} | {100 * shares[0]:.1f} | {100 * shares[1]:.1f} |")

    print("| | samekind | cleanvision |\n|---|---|---|")
    for name, true in truth.items():
        show(
            f"F1, {name}",
            [2 * len(true & found[name]) / (len(true) + len(found[name])) for found, _ in results],
        )
    for name, pairs in planted.originals.items():
        joined = [
            sum(any(set(pair) <= one for one in groups) for pair in pairs.items()) for _, groups in results
        ]
        show(f"leaks found, {name}", [count / len(pairs) for count in joined])
    for title, names in {"a defect": DEFECTS, "a duplicate": ["duplicate"]}.items():
        wrongly = [untouched & set().union(*(found[name] for name in names)) for found, _ in results]
        show(f"untouched pictures with {title}", [len(paths) / len(untouched) for paths in wrongly])


def report_untouched(good: dict[Path, str], folder: Path, encoder: str | None) -> None:
    audit = audit_of(good, set(), folder, encoder)
    copies = [entry for group in audit.duplicates() for entry in group.entries]
    counts = Counter(name for entry in audit.entries for name in entry.defects)
    counts.update(entry.variation for entry in copies if entry.variation)
    print(f"{len(good)} pictures: {len(audit.defective) / len(good):.2%} with a defect, ", end="")
    print(f"{len(copies) / len(good):.2%} with a near duplicate; {dict(counts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--pictures", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--encoder")
    parser.add_argument("--untouched", action="store_true")
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    good = distinct_pictures(options.manifest, None if options.untouched else options.pictures, random)
    with TemporaryDirectory() as temporary:
        if options.untouched:
            report_untouched(good, Path(temporary).resolve(), options.encoder)
        else:
            report_planted(good, Path(temporary).resolve(), options.encoder, random)


if __name__ == "__main__":
    main()
