"""A head that can take any pose."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from core.tract.anatomy import Anatomy
from core.tract.constriction import tongue_boundary
from core.tract.curves import Points, normals, resample, spline, stacked
from core.tract.jaw import Jaw
from core.tract.keypoints import Facing
from core.tract.mapping import Affine
from core.tract.pose import Pose
from core.tract.skinning import JawMotion
from core.tract.tongue import Tongue
from core.tract.underside import UNDERSIDE_POINTS
from core.tract.uvula import swing_uvula
from core.tract.velum import Velum

_ON_JAW = ("lower_teeth", "chin", "jaw_base", "vocal_folds")
_CURVES = ("tongue", "underside", "roof", "velum", "wall", "nasal")
_REMEMBERED = 96  # postures: those of the frames that are being drawn, and of the next


@dataclass(frozen=True, eq=False)
class TractShape:
    """Where everything lies in one pose."""

    tongue: Points  # point for point with `Pose.tongue`
    underside: Points  # from the floor of the mouth to the tip
    roof: Points  # tooth edge, ridge, hard palate, soft palate, uvula
    velum: Points  # the soft palate's outline: its oral side, then its nasal side
    wall: Points  # the back wall of the pharynx, from top to bottom
    epiglottis: Points  # its tip
    nasal: Points  # the nasal airway, from behind the soft palate to the nostril
    points: Mapping[str, Points]
    scale: float = 1.0  # units per millimetre
    facing: Facing = "left"

    def placed(self, place: Affine) -> "TractShape":
        """The shape after the map `place`, as from millimetres to pixels."""
        curves = [[self.epiglottis], list(self.points.values())]
        curves += [getattr(self, name) for name in _CURVES]
        moved = place(np.concatenate(curves))
        edges = pairwise(accumulate(map(len, curves), initial=0))
        (epiglottis,), points, *rest = (moved[start:end] for start, end in edges)
        return TractShape(
            **dict(zip(_CURVES, rest, strict=True)),
            epiglottis=epiglottis,
            points=dict(zip(self.points, points, strict=True)),
            scale=self.scale * place.scale,
            facing="left" if place.matrix[0, 0] > 0 else "right",
        )


@dataclass(frozen=True, eq=False)
class Posture:
    """One pose as the movements of a head's parts."""

    jaw_motion: JawMotion
    tongue: Points  # point for point with `Tongue.drawn`
    velum: Points  # point for point with `Velum.drawn`


class Head:
    """The jaw, soft palate and tongue of one anatomy, moved together. Lengths are millimetres."""

    def __init__(self, anatomy: Anatomy) -> None:
        self.anatomy = anatomy
        self.jaw = Jaw(anatomy)
        self.velum = Velum(anatomy)
        self._wall = resample(anatomy.wall, 24)
        self.tongue = Tongue(anatomy, self.jaw, self._roof(self.velum.outline(0)))
        self._roof_indices = _roof_indices(anatomy)
        points = anatomy.points
        self._skinned = {name: self.jaw.skin(points[name][None]) for name in _ON_JAW} | {
            lip: self.jaw.skin(points[lip][None], lip) for lip in ("upper_lip", "lower_lip")
        }
        self._epiglottis = self.jaw.skin(anatomy.epiglottis[None])
        self._nasal = self._nasal_airway()
        self._postures: dict[bytes, Posture] = {}

    def posture(self, pose: Pose) -> Posture:
        return self._postures.get(_key(pose)) or self.postures([pose])[0]

    def postures(self, poses: Sequence[Pose]) -> list[Posture]:
        """Solve poses together, which is several times as fast. `posture` recalls the latest."""
        keys = [_key(pose) for pose in poses]
        found = {key: posture for key in keys if (posture := self._postures.get(key))}
        if new := {key: pose for key, pose in zip(keys, poses, strict=True) if key not in found}:
            found.update(zip(new, self._solve(list(new.values())), strict=True))
        # The dictionary is replaced and never changed, since other threads read it.
        kept = (it for it in self._postures.items() if it[0] not in found)
        self._postures = dict([*kept, *found.items()][-_REMEMBERED:])
        return [found[key] for key in keys]

    def _solve(self, poses: Sequence[Pose]) -> Iterator[Posture]:
        velums = [self.velum.outline(pose.velum) for pose in poses]
        mapped = self.tongue.from_reference(np.array([pose.tongue for pose in poses]))
        motions = [
            self.jaw.push_root(
                self.jaw.jaw_motion(pose, self.tongue.room(pose)), self.tongue.root_shift(tongue)
            )
            for pose, tongue in zip(poses, mapped, strict=True)
        ]
        lips = self._skinned["upper_lip"].each_moved(motions)[:, 0]
        boundaries = stacked([self._boundary(*each) for each in zip(velums, lips, strict=True)])
        # If the palate's outline is wider than the tongue's, the tongue stops at its edge.
        if (bolder := self.anatomy.roof_line_width - self.anatomy.line_width) > 0.1:
            boundaries -= normals(boundaries) * bolder / 2
        tongues = self.tongue.outlines(poses, mapped, motions, boundaries)
        for pose, motion, tongue, velum in zip(poses, motions, tongues, velums, strict=True):
            swung = swing_uvula(velum, self.velum.uvula, tongue, self._wall, pose.uvula)
            yield Posture(motion, tongue, swung)

    def _boundary(self, velum: Points, lip: Points) -> Points:
        return tongue_boundary(self._roof(velum)[self._roof_indices], self._wall[::2], lip)

    def shape(self, pose: Pose) -> TractShape:
        posture = self.posture(pose)
        tongue, roof = posture.tongue[UNDERSIDE_POINTS::2], self._roof(posture.velum)
        points = {
            **self.anatomy.points,
            **{
                name: skinned.moved(posture.jaw_motion)[0]
                for name, skinned in self._skinned.items()
            },
            "tongue_tip": tongue[0],
            "tongue_body": tongue[len(tongue) // 2],
            "tongue_root": tongue[-1],
            "uvula": roof[-1],
        }
        underside = posture.tongue[: UNDERSIDE_POINTS + 1]
        epiglottis = self._epiglottis.moved(posture.jaw_motion)[0]
        return TractShape(
            tongue, underside, roof, posture.velum, self._wall, epiglottis, self._nasal, points
        )

    def _roof(self, velum: Points) -> Points:
        return np.vstack([self.anatomy.palate[:-1], velum[: self.velum.uvula + 1]])

    def _nasal_airway(self) -> Points:
        back = self.velum.outline(1)[self.velum.uvula :]
        nose, floor = self.anatomy.points["nose_tip"], back[-1, 1]
        port = back[np.argmax(back[:, 0])]
        wall = np.interp(port[1], self._wall[:, 1], self._wall[:, 0])
        above = back[np.argmax(back @ (1, -1))]
        height = min(floor - 6, nose[1] + 1)
        handles = [
            ((port[0] + wall) / 2, port[1] + 4),
            above + np.array([3, -4]),
            (back[-1, 0], min(floor, back[:, 1].min()) - 6),
            (22, height),
            (nose[0] + 24, height),
            nose + np.array([11, 6]),
            nose + np.array([6, 14]),
        ]
        return spline(handles, 40)


def _key(pose: Pose) -> bytes:
    return pose.vector().tobytes()


def _roof_indices(anatomy: Anatomy) -> NDArray[np.intp]:
    """Indices of the fewest points that keep the roof's shape. Each costs time in every frame."""
    hard, count = anatomy.palate.astype(np.float32), len(anatomy.palate) + len(anatomy.velum) - 1
    kept = cv2.approxPolyDP(hard, 0.04, closed=False)
    soft = np.arange(count - 1, len(hard) - 1, -2)
    return np.union1d(np.abs(kept - hard).sum(axis=2).argmin(axis=1), soft)
