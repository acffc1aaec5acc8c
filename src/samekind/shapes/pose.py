"""Which way is up, and which way is the front: people's models come turned any way."""

import numpy as np
from scipy.special import entr

from samekind.arrays import Floats
from samekind.shapes.histograms import boxed, histogram

_PROBES = 1024
_BINS_PER_RADIUS = 20
_COARSE = np.radians(np.arange(0, 90, 3, dtype=np.float32))
_FINE = np.radians(np.arange(-2, 2.1, 0.5, dtype=np.float32))
_LEAST_GAIN = 0.02
"""In nats. A round thing is no better squared one way than another, and stays as its file has it."""

_Z_UP = np.eye(3, dtype=np.float32)
_Y_UP = _Z_UP[[2, 0, 1]]
_QUARTER_TURN = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]], dtype=np.float32)
_UPSIDE_DOWN = np.diag(np.array([1, -1, -1], dtype=np.float32))

_Z_UP_FAVOUR, _Y_UP_FAVOUR = 6.0, 5.0
_DISORDER_WEIGHT = 10.0
_ROUNDNESS = 0.12

_ANGLES = np.arange(8) * np.pi / 4
_COMPASS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)]).astype(np.float32)


def upright(points: Floats) -> Floats:
    """A rotation whose rows point to the shape's side, back and top. `points` lie in the unit ball."""
    probes = points[:: -(-len(points) // _PROBES)]
    own = np.linalg.eigh(probes.T @ probes)[1].T
    own[0] *= np.sign(np.linalg.det(own))
    for _ in range(3):
        own = np.roll(_squared(probes, own), 1, axis=0)
    candidates = [(_squared(probes, _Z_UP), _Z_UP_FAVOUR), (_squared(probes, _Y_UP), _Y_UP_FAVOUR)]
    candidates += [
        (turn @ np.roll(own, shift, axis=0), 0) for shift in range(3) for turn in (_Z_UP, _UPSIDE_DOWN)
    ]

    if on_axis := [(frame, favour) for frame, favour in candidates if _is_round(probes @ frame[:2].T)]:
        candidates = on_axis  # a washer or a screw has no up but its axis

    def merit(frame: Floats, favour: float) -> float:
        posed = probes @ frame.T
        return favour + _standing(posed) - _DISORDER_WEIGHT * float(_entropies(posed.T).sum())

    frame = max(candidates, key=lambda candidate: merit(*candidate))[0]
    return _facing_front(points @ frame.T) @ frame


def _is_round(plan: Floats) -> bool:
    """Whether points seen from above lie alike in all directions. A hexagon passes, but not a square."""
    spots = plan[:, 0] + 1j * plan[:, 1]
    return all(abs((spots**k).sum()) < _ROUNDNESS * (abs(spots) ** k).sum() for k in (2, 3, 4))


def _facing_front(points: Floats) -> Floats:
    """The quarter turns after which x crosses the likelier mirror plane, and the shape rises toward +y."""
    mass = _mass(points)
    sides = boxed(points)[1]
    across_x, across_y = (np.linalg.norm(mass - np.flip(mass, axis)) for axis in (0, 1))
    turn = _Z_UP if across_y - across_x + np.log(sides[0] / sides[1]) / 2 >= 0 else _QUARTER_TURN
    _, y, z = boxed(points @ turn.T)[0].T
    return turn if (y * (z + 1)).mean() >= 0 else _QUARTER_TURN @ _QUARTER_TURN @ turn


def _squared(points: Floats, frame: Floats) -> Floats:
    """`frame` turned about its z axis until x and y run along the shape's walls and edges."""
    flat = points @ frame[:2].T

    def disorders(angles: Floats) -> Floats:
        both = np.concatenate([angles, angles + np.float32(np.pi / 2)])
        return np.asarray(
            _entropies(np.stack([np.cos(both), np.sin(both)], axis=1) @ flat.T).reshape(2, -1).sum(axis=0)
        )

    coarse = disorders(_COARSE)
    angles = _COARSE[coarse.argmin()] + _FINE
    fine = disorders(angles)
    if coarse[0] - fine.min() < _LEAST_GAIN:
        return frame
    cosine, sine = np.cos(angles[fine.argmin()]), np.sin(angles[fine.argmin()])
    return np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]], dtype=np.float32) @ frame


def _entropies(positions: Floats) -> Floats:
    """How evenly each row's values, between -1 and 1, are spread. A wall seen edge-on piles them up."""
    # Narrow bins, then a blur: with wide bins it would matter where their walls fall.
    width = 8 * _BINS_PER_RADIUS + 16
    bins = ((positions + 1) * (4 * _BINS_PER_RADIUS) + 8).astype(np.int64) + width * np.arange(
        len(positions)
    )[:, None]
    counts = np.bincount(bins.ravel(), minlength=width * len(positions))
    shares = np.convolve(counts, np.array([1, 2, 3, 4, 3, 2, 1]) / 16, "same") / positions.shape[1]
    return np.asarray(entr(shares).reshape(-1, width).sum(axis=1), dtype=np.float32)


def _standing(points: Floats) -> float:
    """The log odds, but for a constant, that z is up.

    A thing's top is unlike its bottom, its plan is often square or round, and it stands on a wide base
    that touches the ground with little of its surface.
    """
    inside, mass = boxed(points)[0], _mass(points)
    lopsided = np.linalg.norm(mass - mass[:, :, ::-1])
    plan = (mass + mass[::-1] + mass[:, ::-1] + mass[::-1, ::-1]) / 4
    oblong = np.linalg.norm(plan - plan.transpose(1, 0, 2))
    reach = (inside[:, :2] - inside[:, :2].mean(axis=0)) @ _COMPASS
    feet = inside[:, 2] <= inside[:, 2].min() + 0.06
    base = (reach[feet].max(axis=0) / (reach.max(axis=0) + 1e-3)).clip(-0.3, 1).mean()
    return float(
        2.6 * np.log(lopsided + 0.1) - 1.3 * np.log(oblong + 0.05) + 4.5 * (base - feet.mean() ** 0.5)
    )


def _mass(points: Floats) -> Floats:
    return histogram(boxed(points)[0], (6, 6, 6))[..., 0]
