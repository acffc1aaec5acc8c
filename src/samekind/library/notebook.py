"""Showing audits, hits and predictions in a notebook, as a heading over a grid of thumbnails.

The HTML holds its own pictures, has no script, and takes its colours from the notebook's theme.
"""

import base64
from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from samekind.formats import UnreadableFile
from samekind.library.store.catalogue import Entry
from samekind.phrases import counted
from samekind.previews import thumbnail

MOST_TILES = 24
"""The most thumbnails in one output. They are saved in the notebook, at about 5 kB each."""
_SIDE = 128
_LONGEST_TEXT = 300

_GRID_STYLE = "display:flex;flex-wrap:wrap;gap:12px"
_TILE_STYLE = f"margin:0;width:{_SIDE}px;font-size:12px;line-height:1.35"
_PICTURE_STYLE = f"display:block;width:{_SIDE}px;height:{_SIDE}px;object-fit:contain;background:#8882"
_LINE_STYLE = "overflow:hidden;text-overflow:ellipsis;white-space:nowrap"
# Jupyter would typeset the text between two dollar signs as a formula.
_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


class Tile(NamedTuple):
    """A file to show, with the lines that go between its thumbnail and its name."""

    path: Path | None
    lines: Sequence[str]


def grid_html(heading: str, tiles: Iterable[Tile], total: int) -> str:
    """The heading over the first of the `total` tiles.

    >>> "&lt;b&gt;" in grid_html("Hits", [Tile(Path("query.png"), ["<b>"])], total=1)
    True
    """
    figures = "".join(map(_figure, islice(tiles, MOST_TILES)))
    rest = f"<p>And {total - MOST_TILES:,} more. to_frame() has all.</p>" if total > MOST_TILES else ""
    grid = f'<div style="{_GRID_STYLE}">{figures}</div>'
    return f'<div class="{_NO_FORMULAS}"><p>{_text(heading)}</p>{grid}{rest}</div>'


def hit_tile(hit: Entry, score: float) -> Tile:
    """A hit's tile. It does not lead with a label that is probably wrong."""
    if hit.flagged:
        label = f"{hit.suggested_label}, filed as {hit.label}"
    else:
        label = hit.label or (f"{hit.suggested_label}?" if hit.suggested_label else "no label")
    return Tile(hit.path, [label, f"{score:.2f} in {hit.domain}"])


def prediction_tile(path: Path | None, label: str, confidence: float, known: bool) -> Tile:
    lines = [label, f"confidence {confidence:.2f}"] if known else ["none of the classes", f"nearest: {label}"]
    return Tile(path, lines)


def flagged_tile(entry: Entry) -> Tile:
    lines = [f"filed as {entry.label}", f"looks like {entry.suggested_label}"]
    return Tile(entry.path, [*lines, f"id {entry.id}, p_wrong {entry.p_wrong:.2f}"])


def audit_summary(items: int, flagged: int, estimated_noise: float | None) -> str:
    """An audit in one line.

    >>> audit_summary(1200, 31, 0.027)
    '1,200 items, 31 flagged, about 2.7% of the labels wrong'
    """
    if estimated_noise is None:
        return f"{counted(items, 'item')}, whose labels were not judged"
    return f"{counted(items, 'item')}, {flagged:,} flagged, about {estimated_noise:.1%} of the labels wrong"


def _figure(tile: Tile) -> str:
    lines = [*tile.lines, tile.path.name] if tile.path else tile.lines
    caption = "".join(f'<div style="{_LINE_STYLE}" title="{_text(one)}">{_text(one)}</div>' for one in lines)
    return f'<figure style="{_TILE_STYLE}">{_picture(tile.path)}<figcaption>{caption}</figcaption></figure>'


def _picture(path: Path | None) -> str:
    """The file's thumbnail, or an empty square if there is no file to read."""
    try:
        jpeg = base64.b64encode(thumbnail(path, _SIDE)).decode() if path else None
    except UnreadableFile:
        jpeg = None
    if jpeg is None:
        return f'<div style="{_PICTURE_STYLE}"></div>'
    return f'<img style="{_PICTURE_STYLE}" alt="" src="data:image/jpeg;base64,{jpeg}">'


def _text(text: str) -> str:
    """The text's start as HTML. A file name that is not Unicode could not be saved in a notebook."""
    return escape(text[:_LONGEST_TEXT].encode(errors="replace").decode())
