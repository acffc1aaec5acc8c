"""Decides whether two shapes have the same geometry, by laying one on the other without mirroring it.

Rotations are proposed from the principal axes and, where symmetry leaves those open, from faces that
correspond. The best is refined by point-to-plane ICP. The shapes are the same if probes on each then lie on
the other, within what their tessellations explain. Lengths are in radii.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from samekind.arrays import Doubles, Floats, Ints
from samekind.shapes.moments import Normalised
from samekind.shapes.proximity import ROUNDING, Indexed, Probes, indexed

_ATTEMPTS = 4
_PROPOSING_ATTEMPTS = 3
_MOST_MISSES = 1
"""This many probes may miss the other shape. The smallest hole has more faces than that."""
_HOPELESS_SHARE = 0.2
"""If more of the probes miss under the best rotation, the shapes differ in more than a symmetric detail."""
_DISTINCT_VARIANCES = 1.1
"""A principal axis is reliable if its variance differs from the others' by this factor."""
_HALF_TURNS = np.array(
    [np.diag(signs) for signs in ([1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1])], float
)
"""These rotations lay the principal axes on each other."""
_MATCHED_FACES = 12
_MATCHING_GAP = 0.02
"""A face is matched with those that are placed at most this much less like it than the best is."""
_SAME_ROTATION = 1e-5
"""Two rotations are one if the trace of their difference is this near 3, which is within 0.2 degrees."""
_ALL = slice(None)
_SCORING_PROBES = 24
_ICP_PROBES = 128
_ICP_REACHES = (0.06, 0.03, 0.015, 0.005)
"""Each step of ICP pairs a probe with a face within this distance, beyond the tolerance."""
_DAMPING = 1e-6
"""This keeps ICP from moving along a direction that nothing fixes, such as around a cylinder."""


@dataclass(frozen=True)
class _Motion:
    """A rotation, a uniform scaling and then a shift."""

    rotation: Doubles
    scale: float
    shift: Doubles

    def of(self, probes: Probes) -> Probes:
        points = self.scale * probes.points @ self.rotation.T + self.shift
        return Probes(points, probes.normals @ self.rotation.T, probes.tolerances)

    def inverse(self) -> "_Motion":
        return _Motion(self.rotation.T, 1 / self.scale, -self.shift @ self.rotation / self.scale)


def are_congruent(first: Normalised, second: Normalised, scale: float | None) -> bool:
    """Whether two meshes, or two clouds, coincide in some pose.

    The first's file is scaled by `scale` for that, or by whatever fits best if it is None. Two clouds
    coincide only if they have the same points.

    >>> from samekind.formats import Shape
    >>> from samekind.shapes.moments import normalised
    >>> corners = np.array([[0.0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]])
    >>> faces = np.array([[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]])
    >>> part, doubled, mirrored = (normalised(Shape(corners * by, faces)) for by in (1, 2, -1))
    >>> are_congruent(part, doubled, 1), are_congruent(part, doubled, None), are_congruent(part, mirrored, 1)
    (False, True, False)
    """
    moving, fixed = indexed(first), indexed(second)
    start = 1.0 if scale is None else scale * first.radius / second.radius
    ratios = (first.variances[:2] + 1e-6) / (first.variances[1:] + 1e-6)
    is_distinct = ratios >= _DISTINCT_VARIANCES
    axes = [] if is_distinct.all() else _axis_pairs(ratios, moving, fixed)
    rotations = _HALF_TURNS
    tried: list[int] = []
    # The probes that miss lie on the details that break a symmetry, so they guide the next attempt.
    missed = np.arange(len(moving.probes.points))
    telling = missed[:_SCORING_PROBES]
    for attempt in range(_ATTEMPTS):
        has_proposed = attempt > 0 or not is_distinct.any()
        if has_proposed and attempt < _PROPOSING_ATTEMPTS:
            turns = [one for pair in axes for one in _turns_about(*pair, moving.probes[missed], fixed)]
            if first.variances[2] < ROUNDING**2:  # a flat shape has no face to turn onto another, but corners
                own = moving.farthest[0]
                turns += [_turn(axis, own, onto, other) for axis, onto in axes for other in fixed.farthest]
            rotations = _distinct(np.array([*rotations, *turns]))
        misfits = _misfits(rotations, start, moving.probes[telling], fixed)
        misfits[tried] = np.inf
        tried.append(int(misfits.argmin()))
        motion = _Motion(rotations[tried[-1]], start, np.zeros(3))
        motion, missed, share = _fitted(motion, moving, fixed, telling, may_scale=scale is None)
        if len(missed) <= _MOST_MISSES:
            return len(_misses(motion.inverse(), fixed, moving)) <= _MOST_MISSES
        if share > _HOPELESS_SHARE and (has_proposed or not axes):
            return False
        telling = np.union1d(telling, missed[:_SCORING_PROBES])
    return False


def _fitted(
    motion: _Motion, moving: Indexed, fixed: Indexed, telling: Ints, may_scale: bool
) -> tuple[_Motion, Ints, float]:
    """The motion, refined if need be, some probes that it leaves off the fixed shape, and their share.

    All probes are tried only once the first few fit, since most pairs of shapes fail on those.
    """
    first_few = np.arange(min(_ICP_PROBES, len(moving.probes.points)))
    guides = np.union1d(telling, first_few)
    for may_refine in (True, False):
        missed = guides[_misses(motion, moving, fixed, guides)]
        share = float(np.isin(first_few, missed).mean())
        if len(missed) <= _MOST_MISSES:
            missed = _misses(motion, moving, fixed)
        if len(missed) <= _MOST_MISSES or not may_refine:
            break
        guides = np.union1d(guides, missed[:_SCORING_PROBES])
        motion = _refined(motion, moving.probes[guides], fixed, may_scale)
    return motion, missed, share


def _axis_pairs(ratios: Doubles, moving: Indexed, fixed: Indexed) -> list[tuple[Doubles, Doubles]]:
    """One direction of the moving shape, paired with each direction of the fixed shape that it may be.

    It is the principal axis that stands out most, by the `ratios` of the variances, or in a shape as even as
    a cube, the normal of the outermost face.
    """
    if ratios.max() >= _DISTINCT_VARIANCES:
        axis = np.eye(3)[2 * ratios.argmax()]
        return [(axis, axis), (axis, -axis)]
    probes = moving.probes
    outermost = np.abs(np.einsum("ij,ij->i", probes.points, probes.normals)).argmax()
    point, normal = probes.points[outermost], probes.normals[outermost]
    return [(normal, other) for other in _faces_like(fixed, point @ normal, np.zeros(3), 0)[1]]


def _turns_about(axis: Doubles, onto: Doubles, probes: Probes, fixed: Indexed) -> list[Doubles]:
    """The rotations that take `axis` onto `onto`, and one of the probes onto a face that is like its own.

    That probe is the one which a turn about the axis lifts off its face most, or that among the flat faces.
    """
    around = np.cross(axis, probes.points)
    radii = np.linalg.norm(around, axis=1)
    lifts = np.abs(np.einsum("ij,ij->i", around, probes.normals)) / (radii + 0.01) + 1e-3 * radii
    is_flattest = probes.tolerances == probes.tolerances.min()
    pairs = []
    for anchor in sorted({lifts.argmax(), (lifts * is_flattest).argmax()}):
        point, normal = probes.points[anchor], probes.normals[anchor]
        centres, normals = _faces_like(fixed, point @ normal, onto, normal @ axis)
        # Normals give the exact angle for a flat face, and positions a close one for a curved face.
        pairs += [(normal, other) for other in normals]
        if not is_flattest[anchor] or is_flattest.all():
            pairs += [(point, other) for other in centres]
    return [_turn(axis, own, onto, theirs) for own, theirs in pairs]


def _distinct(rotations: Doubles) -> Doubles:
    """The rotations without those that repeat an earlier one."""
    traces = rotations.reshape(-1, 9) @ rotations.reshape(-1, 9).T
    return np.asarray(rotations[~np.triu(traces > 3 - _SAME_ROTATION, 1).any(axis=0)])


def _faces_like(shape: Indexed, offset: float, axis: Doubles, slope: float) -> tuple[Doubles, Doubles]:
    """The centres and normals of a few faces in distinct planes that are placed most like a given plane.

    That plane lies at `offset` from the centre, and its normal has the cosine `slope` with the axis.
    """
    offsets, slopes = np.einsum("ij,ij->i", shape.centres, shape.normals), shape.normals @ axis
    gaps = np.concatenate([abs(sign * offsets - offset) + abs(sign * slopes - slope) for sign in (1, -1)])
    gaps[np.tile(~shape.normals.any(axis=1), 2)] = np.inf
    largest = gaps.min() + _MATCHING_GAP
    centres: list[Floats] = []
    normals: list[Floats] = []
    while len(normals) < _MATCHED_FACES and gaps.min() <= largest:
        is_reversed, face = divmod(int(gaps.argmin()), len(offsets))
        normal = shape.normals[face] * (-1 if is_reversed else 1)
        centres.append(shape.centres[face])
        normals.append(normal)
        cosines = shape.normals @ normal
        gaps[np.concatenate([cosines, -cosines]) > 0.9999] = np.inf
        gaps[is_reversed * len(offsets) + face] = np.inf
    return np.array(centres, dtype=np.float64), np.array(normals, dtype=np.float64)


def _turn(axis: Doubles, own: Doubles, onto: Doubles, theirs: Doubles) -> Doubles:
    """The rotation that takes `axis` onto `onto`, and `own` as near to `theirs` as that allows."""
    return _frame(onto, theirs).T @ _frame(axis, own)


def _frame(axis: Doubles, other: Doubles) -> Doubles:
    """The rows of a right-handed orthonormal frame, of which the first two span the axis and `other`."""
    first, second = np.linalg.qr(np.column_stack([axis, other]))[0].T
    first, second = first * np.copysign(1, first @ axis), second * np.copysign(1, second @ other)
    return np.array([first, second, np.cross(first, second)])


def _misfits(rotations: Doubles, scale: float, probes: Probes, fixed: Indexed) -> Doubles:
    """For each rotation, how far it leaves the probes from the fixed shape."""
    inverses = rotations.transpose(0, 2, 1)
    points, normals = (
        (scale * probes.points @ inverses).reshape(-1, 3),
        (probes.normals @ inverses).reshape(-1, 3),
    )
    reach = _ICP_REACHES[0]
    contacts = fixed.contacts(Probes(points, normals, np.tile(probes.tolerances, len(rotations))), reach, 0)
    costs = np.log1p(contacts.distances.clip(0, reach) / np.tile(probes.tolerances, len(rotations)))
    return np.asarray(costs.reshape(len(rotations), -1).sum(axis=1))


def _refined(motion: _Motion, probes: Probes, fixed: Indexed, may_scale: bool) -> _Motion:
    """The motion after some steps of point-to-plane ICP, in which flat faces count more than curved ones."""
    for reach in _ICP_REACHES:
        moved = motion.of(probes)
        contacts = fixed.contacts(moved, reach + fixed.largest_tolerance, 0)
        weights = (contacts.distances <= reach + contacts.tolerances) / (
            contacts.tolerances + reach / 20
        ) ** 2
        if not weights.any():
            break
        growth = np.einsum("ij,ij->i", moved.points, contacts.normals) * may_scale
        slopes = np.column_stack([np.cross(moved.points, contacts.normals), contacts.normals, growth])
        weighted = slopes.T * weights / weights.sum()
        step = np.linalg.solve(weighted @ slopes + _DAMPING * np.eye(7), -weighted @ contacts.offsets)
        turn = scipy.spatial.transform.Rotation.from_rotvec(step[:3]).as_matrix()
        factor = float(np.exp(step[6].clip(-reach, reach)))
        motion = _Motion(
            turn @ motion.rotation, factor * motion.scale, factor * turn @ motion.shift + step[3:6]
        )
    return motion


def _misses(motion: _Motion, moving: Indexed, fixed: Indexed, chosen: Ints | slice = _ALL) -> Ints:
    """The places, among the moving shape's chosen probes, of those that the motion leaves off the other."""
    largest = max(moving.largest_tolerance, fixed.largest_tolerance)
    return np.flatnonzero(fixed.contacts(motion.of(moving.probes[chosen]), largest, largest).missed)
