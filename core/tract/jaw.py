"""How jaw, lips and larynx move in one head."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.tract import reference
from core.tract.anatomy import Anatomy
from core.tract.curves import Points, distances, resample, smoothstep
from core.tract.pose import Pose

_PRESS = 0.7  # how far shut lips sink into each other
_TEETH_APART = 1.5  # the least gap between the teeth, through which a sibilant's air leaves
_LEVER = reference.JAW_HINGE[0] - reference.POINTS["lower_teeth"][0]


@dataclass(frozen=True, eq=False)
class Stance:
    """A pose of the jaw as movements away from the drawing."""

    turn: complex  # about the hinge, as a unit complex number
    slide: Points
    upper_lip: Points
    lower_lip: Points  # on top of the jaw's own movement
    larynx: Points
    root: Points


@dataclass(frozen=True, eq=False)
class Skin:
    """Points of the drawing, and the share of each movement that they take."""

    points: Points
    jaw: NDArray[np.float64]
    upper_lip: NDArray[np.float64]
    lower_lip: NDArray[np.float64]
    larynx: NDArray[np.float64]
    root: NDArray[np.float64]

    def shift(self, stance: Stance) -> Points:
        rigid = _turned(self.points, stance.turn) + stance.slide - self.points
        return (
            self.jaw * rigid
            + self.upper_lip * stance.upper_lip
            + self.lower_lip * stance.lower_lip
            + self.larynx * stance.larynx
            + self.root * stance.root
        )

    def moved(self, stance: Stance) -> Points:
        return self.points + self.shift(stance)


class Jaw:
    """Poses the jaw and lips so that their gaps, as drawn, are the pose's."""

    def __init__(self, anatomy: Anatomy) -> None:
        self._anatomy, self._press = anatomy, _PRESS + 0.5 * anatomy.line
        self._apart = _TEETH_APART + anatomy.haze
        points, edges = anatomy.points, anatomy.edges
        self.drawn = reference.JAW + points["lower_teeth"][1] - reference.POINTS["lower_teeth"][1]
        under_chin = points["chin"] + (points["jaw_base"] - points["chin"]) * (0.35, 0.6)
        # Artists open a jaw as much by lowering as by turning it, so half is undone each way.
        teeth, gape = points["lower_teeth"], self.drawn - reference.JAW
        turned = _turned(teeth, np.exp(0.5j * gape / _LEVER))
        ahead = np.median([turned[0], 4.0, teeth[0] - 0.3 * gape])
        self._undo = np.array([ahead, reference.POINTS["lower_teeth"][1]]) - turned
        self._bone = np.array(
            [points["lower_lip"], points["lower_teeth"], points["chin"], under_chin]
        )
        self.neck = max(points["jaw_base"][1] + 24 + max(gape, 0), points["vocal_folds"][1] + 16)
        wall = resample(anatomy.wall, 10)
        wall = wall[(wall[:, 1] < self.neck) | (np.arange(10) == 0)]
        self._still = np.vstack([wall, (wall[-1, 0], self.neck), (-40, self.neck)])
        # Lips drawn with no pocket behind them have less flesh that can move.
        free = np.mean(
            [np.linalg.norm(points[lip] - notch) for lip, notch in anatomy.notches.items()]
        )
        self._supple = float(np.clip(free / 9, 0.6, 1))
        self._epiglottis = points["tongue_root"] + (10, -13)
        self._throat = max(distances(self._epiglottis[None], anatomy.wall)[0] - 7 - anatomy.line, 0)
        self._upper_lip = self.skin(edges["upper_lip"], "upper_lip")
        # Close to its notch a lip cannot move, so that part cannot be what sets its gap.
        share = self._lip_share(edges["lower_lip"], "lower_lip")[:, 0]
        self._lower_lip = self.skin(edges["lower_lip"][share >= 0.55 * share.max()], "lower_lip")
        self._tightest = next(
            (
                jaw
                for jaw in np.arange(0, 20, 0.25)
                if _drop(edges["upper_teeth"], self._carried("lower_teeth", jaw), self._apart) <= 0
            ),
            0.0,
        )
        relaxed = self._carried("lower_lip", self._opening(reference.JAW))
        apart = -_drop(edges["upper_lip"], relaxed, 0)
        self._spare, self._lips_meet = apart - Pose().lip_gap, self._opening(reference.JAW) - apart

    def skin(self, points: Points, part: str = "jaw") -> Skin:
        """The skin of `jaw`, `lower_lip` or `upper_lip` at these points of the drawing."""
        none = np.zeros((len(points), 1))
        if part == "upper_lip":
            return Skin(points, none, self._lip_share(points, part), none, none, none)
        named = self._anatomy.points
        to_bone = np.maximum(distances(points, self._bone) - 11, 0)
        to_still = np.maximum(distances(points, self._still) - 3, 0)
        inside = (points[:, 1] < self.neck) & (
            points[:, 0] < np.interp(points[:, 1], *self._anatomy.wall.T[::-1])
        )
        to_still *= inside
        above = smoothstep(20, 4, points[:, 1] - named["tongue_root"][1])

        def around(centre: Points, reach: float, free: NDArray[np.float64]) -> NDArray[np.float64]:
            share = np.exp(-(((points - centre) / reach) ** 2).sum(axis=1))
            return (share * free * smoothstep(0, 15, to_bone))[:, None]

        return Skin(
            points,
            jaw=smoothstep(0.1, 1, to_still / (to_still + to_bone + 1e-9))[:, None],
            upper_lip=none,
            lower_lip=self._lip_share(points, part) if part == "lower_lip" else none,
            larynx=around(named["vocal_folds"], 28, smoothstep(0, 9, to_still)),
            root=around(self._epiglottis + (4, 0), 24, above),
        )

    def stance(self, pose: Pose, root: float = 0.0, room: float = 0.0) -> Stance:
        """The tongue pushes the epiglottis back by `root`, and needs `room` between the teeth."""
        tuck, none = min(max(pose.lip_tuck, 0), 1), np.zeros(2)
        jaw = Stance(
            turn=self._turn(self._gape(pose, tuck, room)),
            slide=self._undo + (tuck * (8.5 - 6 * self._supple), 0),
            upper_lip=none,
            lower_lip=none,
            larynx=np.array([0, -pose.larynx]),
            root=np.array([min(root, self._throat), 0]),
        )
        return self._with_lips(jaw, pose, tuck)

    def _gape(self, pose: Pose, tuck: float, room: float) -> float:
        """The jaw closes whatever the lips cannot, up to the point where the teeth meet."""
        opening = max(self._opening(pose.jaw), room + 2 * min(room, 1))
        shut = max(tuck, smoothstep(2, 0, pose.lip_gap))
        reachable = self._lips_meet + max(pose.lip_gap, 0) + 9 * self._supple**2 - self._press
        bite = self._tightest - shut * (self._apart + self._anatomy.line)
        excess = max(opening - max(reachable, bite), 0)
        return opening - excess * max(tuck, smoothstep(5, 1, pose.lip_gap))

    def _with_lips(self, jaw: Stance, pose: Pose, tuck: float) -> Stance:
        edges, points = self._anatomy.edges, self._anatomy.points
        # Relaxed lips keep the artist's own gap; the narrower the gap, the more exact it is.
        gap = max(pose.lip_gap, 0)
        gap = max(gap + 0.8 * self._spare * smoothstep(1, 9, gap), min(gap, 3))
        gap -= self._press * smoothstep(0.8, 0, gap)

        forward = pose.lip_spread - np.array([4.5, 5.0]) * pose.lip_protrusion
        upper, lower = np.outer(forward * self._supple, (1, 0))
        lip = _turned(points["lower_lip"], jaw.turn) + jaw.slide
        misalignment = (points["upper_lip"] + upper - lip - lower)[0] + 0.8
        lower[0] += np.clip(misalignment, -5, 5) * self._supple * smoothstep(9, 1, pose.lip_gap)
        lower_edge = _turned(edges["lower_lip"], jaw.turn) + jaw.slide + lower
        upper[1] = np.clip(-0.35 * _drop(edges["upper_lip"] + upper, lower_edge, gap), -1.5, 4)
        upper += tuck * (np.array([-1.0, min(-1.5, -4 - points["upper_lip"][1])]) - upper)
        lower[0] += tuck * (np.clip(points["upper_teeth"][0] - 2 - lip[0], -4, 7) - lower[0])

        upper_edge = self._upper_lip.points + self._upper_lip.upper_lip * upper
        carried, teeth = self._lower_lip.moved(jaw), edges["upper_teeth"]
        for _ in range(4):  # the lip's edge does not quite move as one piece
            edge = carried + self._lower_lip.lower_lip * lower
            step = max(_drop(upper_edge, edge, gap), _drop(teeth, edge, min(gap, self._apart)))
            if tuck:
                step += tuck * (max(_drop(teeth, edge, -0.1), _drop(upper_edge, edge, 0.3)) - step)
            lower[1] = min(max(lower[1] + step, -14), 5 * self._supple - 2)
        return replace(jaw, upper_lip=upper, lower_lip=lower)

    def _opening(self, jaw: float) -> float:
        """Teeth that the artist drew thick or edge to edge need more room before a gap shows."""
        return float(jaw + max(self._tightest - 2.5, 0) * smoothstep(16, 2.5, jaw))

    def _turn(self, jaw: float) -> complex:
        return complex(np.exp(-1j * (jaw - (self.drawn + reference.JAW) / 2) / _LEVER))

    def _carried(self, edge: str, jaw: float) -> Points:
        return _turned(self._anatomy.edges[edge], self._turn(jaw)) + self._undo

    def _lip_share(self, points: Points, lip: str) -> NDArray[np.float64]:
        """A lip swings from its notch, so its lines stretch lengthwise and keep their width."""
        tip, notch = self._anatomy.points[lip], self._anatomy.notches[lip]
        away = 1 if lip == "lower_lip" else -1
        to_gum = distances(points, np.array([notch, notch + np.array([15, 50 * away])]))
        reach = np.clip(0.85 * np.linalg.norm(tip - notch), 6.5, 12)
        depth = (points[:, 1] - tip[1]) * away
        fade = smoothstep(max(22, (notch[1] - tip[1]) * away + 4), 5, depth)
        return (smoothstep(0.3, reach, to_gum) * fade)[:, None]


def _turned(points: Points, turn: complex) -> Points:
    rotation = np.array([[turn.real, turn.imag], [-turn.imag, turn.real]])
    return (points - reference.JAW_HINGE) @ rotation + reference.JAW_HINGE


def _drop(upper: Points, lower: Points, gap: float) -> float:
    """How far `lower` must move down to be `gap` from `upper`; a negative gap is an overlap."""
    across = np.abs(upper[:, :1] - lower[:, 0])
    # Points side by side cannot block each other, and fall away steeply so that this stays smooth.
    rise = np.sqrt(np.maximum(max(gap, 0) ** 2 - across**2, 0)) + min(gap, 0)
    rise -= 4 * np.maximum(across - max(gap, 0.3), 0)
    return float((upper[:, 1:] - lower[:, 1] + rise).max())
