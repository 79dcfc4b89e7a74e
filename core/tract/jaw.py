"""How the jaw moves in one head, and the lips, epiglottis and larynx with it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core.tract import reference
from core.tract.anatomy import Anatomy
from core.tract.constriction import clearance
from core.tract.curves import Points, distances, resample, smoothstep
from core.tract.lips import LipPair
from core.tract.pose import Pose
from core.tract.skinning import JawMotion, SkinnedPoints, SkinWeights, rotate_about_hinge

_HINGE_TO_TEETH = reference.JAW_HINGE[0] - reference.POINTS["lower_teeth"][0]
_GLIDE = 0.15  # the hinge slides forward by this fraction of a wide opening
_RIGID_RADIUS = 11.0  # tissue this near the line from lip to under the chin moves rigidly
_NECK_LENGTH = 24.0  # the length of neck below the jaw that stretches as the jaw moves
_MIN_PHARYNX_GAP = 7.0  # the least gap between the epiglottis and the pharynx wall
_EPIGLOTTIS_HALF = 1.0  # half its thickness, since it is its back that meets the wall
_LONGEST_TILT = 13.0  # an epiglottis that seems further from the wall was traced at its base
_JAW_HELP = 3.0  # the most that one step adds to the opening, or takes from it
_WIDEST = 20.0  # the opening of the most open vowel
_FIRST_GAP_OPENING = 2.5  # the opening at which the reference head's teeth first show a gap


class Jaw:
    """The lower jaw of one head. Lengths are in millimetres.

    `drawn` is the opening at which the artist drew it. The neck is still below the height `neck`.
    """

    def __init__(self, anatomy: Anatomy) -> None:
        self._anatomy, self._lips = anatomy, LipPair(anatomy)
        points, edges = anatomy.points, anatomy.edges
        gape = float(points["lower_teeth"][1] - reference.POINTS["lower_teeth"][1])
        self.drawn = reference.JAW + gape
        self._closing_shift = _closing_slide(points["lower_teeth"], gape)

        under_chin = points["chin"] + (points["jaw_base"] - points["chin"]) * (0.5, 0.75)
        bone = [points[name] for name in ("lower_lip", "lower_teeth", "chin")]
        self._bone = np.array([*bone, under_chin])
        self.neck = max(
            points["jaw_base"][1] + _NECK_LENGTH + max(gape, 0), points["vocal_folds"][1] + 16
        )
        self._neck_front = -40.0
        if anatomy.neck_end is not None and anatomy.neck_end[1] < self.neck:
            self._neck_front, self.neck = anatomy.neck_end.tolist()
        wall = resample(anatomy.wall, 10)
        wall = wall[(wall[:, 1] < self.neck) | (np.arange(10) == 0)]
        self._still = np.vstack(
            [
                wall,
                (wall[-1, 0], self.neck),
                *(self._neck_front, self.neck) + np.array([(0, 0), (0, 80)]),
            ]
        )
        # The larynx slides along the wall, which may slant.
        heights = points["tongue_root"][1] + np.array([0.0, _NECK_LENGTH])
        slant = np.diff(np.interp(heights, *anatomy.wall.T[::-1]))[0] / _NECK_LENGTH
        self._down_throat = np.array([np.clip(slant, -0.6, 0.6) * anatomy.has_wall, 1])
        self._epiglottis = anatomy.epiglottis
        to_wall = distances(self._epiglottis[None], anatomy.wall)[0]
        self._max_root_shift = max(to_wall - _MIN_PHARYNX_GAP - anatomy.line_width, 0)
        self._to_wall = min(max(to_wall - _EPIGLOTTIS_HALF, 0), _LONGEST_TILT) * anatomy.has_wall

        self._first_gap = self._least_opening()
        relaxed = self._opening(reference.JAW)
        apart = -clearance(edges["upper_lip"], self._edge_at("lower_lip", relaxed), 0)
        self._spare, self._lips_meet = apart - Pose().lip_gap, relaxed - apart
        self._back_in_tuck = self._lips.jaw_help_in_tuck(
            rotate_about_hinge(points["lower_lip"], self._rotation(relaxed)) + self._closing_shift
        )

    def skin(self, points: Points, part: str = "jaw") -> SkinnedPoints:
        """Bind drawn points to a part: `jaw`, `lower_lip` or `upper_lip`."""
        if part == "upper_lip":
            return SkinnedPoints(points, upper_lip=self._lips.weights(points, part))
        named, beside = self._anatomy.points, points - self._epiglottis
        # The epiglottis is stiff, so points across its thickness move as its middle does.
        stiff = smoothstep(24, 10, np.hypot(*beside.T)) * smoothstep(0, 5, self._to_still(points))
        centred = points - np.outer(0.75 * stiff * beside[:, 0], (1, 0))
        to_bone = np.maximum(distances(centred, self._bone) - _RIGID_RADIUS, 0)
        to_still, soft = self._to_still(centred), smoothstep(0, 15, to_bone)

        def around(at: Points, centre: Points, reach: float) -> SkinWeights:
            return np.exp(-(((at - centre) / reach) ** 2).sum(axis=1)) * soft

        # The weight runs on to the wall, because a picture is warped from where its parts end up.
        leaf = smoothstep(24, 0, np.abs(beside[:, 1] + 4) - 4) * smoothstep(-22, -6, beside[:, 0])
        # The larynx is one piece that slides along the wall, so its back rises as its middle does.
        level = np.minimum(centred, (named["vocal_folds"][0], np.inf))
        larynx = around(level, named["vocal_folds"], 28) * smoothstep(0, 12, self._to_still(level))
        below_root = centred[:, 1] - named["tongue_root"][1]
        # Below the epiglottis, the wall may be drawn in the same layer as the larynx.
        off_wall = 1 - smoothstep(-2, 4, below_root) * smoothstep(9, 0, self._to_still(points))
        return SkinnedPoints(
            points,
            jaw=smoothstep(0.1, 1, to_still / (to_still + to_bone + 1e-9)),
            lower_lip=self._lips.weights(points, part) if part == "lower_lip" else 0.0,
            larynx=larynx,
            root=around(centred, self._epiglottis + (4, 0), 24)
            * smoothstep(20, 4, below_root)
            * off_wall,
            epiglottis=leaf * off_wall,
        )

    def jaw_motion(self, pose: Pose, room: float = 0.0) -> JawMotion:
        """The jaw's motion for a pose, leaving the tongue at least `room` between the teeth."""
        tuck, zero = min(max(pose.lip_tuck, 0), 1), np.zeros(2)
        gape = self._gape(pose, tuck, room)
        larynx = -pose.larynx * self._down_throat
        tilt = np.array([pose.epiglottis * self._to_wall, 0])
        for step in range(8):  # the jaw makes up for what the lips cannot do
            back = tuck * self._back_in_tuck - _GLIDE * max(gape - reference.JAW, 0)
            jaw = JawMotion(
                self._rotation(gape),
                self._closing_shift + (back, 0),
                zero,
                zero,
                larynx,
                zero,
                tilt,
            )
            motion, lacking = self._lips.apply_pose(jaw, pose, tuck, self._spare)
            if abs(lacking) < 0.05 or (step >= 2 and lacking < 1):
                break
            gape += 0.85 * min(max(lacking, -_JAW_HELP), _JAW_HELP)
        return motion

    def push_root(self, motion: JawMotion, root: float) -> JawMotion:
        """Push the epiglottis back by `root`, as far as the pharynx allows."""
        tilted = motion.epiglottis[0] / max(self._to_wall, 1e-9)
        return replace(motion, root=np.array([min(root, self._max_root_shift) * (1 - tilted), 0]))

    def _to_still(self, points: Points) -> NDArray[np.float64]:
        """The distance of points from the wall and the base of the neck; 0 near or past them."""
        wall = np.interp(points[:, 1], *self._anatomy.wall.T[::-1])
        inside = ((points[:, 1] < self.neck) | (points[:, 0] < self._neck_front)) & (
            points[:, 0] < wall
        )
        return np.maximum(distances(points, self._still) - 3, 0) * inside

    def _gape(self, pose: Pose, tuck: float, room: float) -> float:
        """The jaw's opening, reduced where the lips alone cannot close, until the teeth meet."""
        on_page = self.drawn + self._anatomy.chin_room - 1
        room += min(2 * min(room, 1), max(on_page - room, 0))  # some more, if the page allows
        lips, opening = self._lips, max(self._opening(pose.jaw), room)
        shut = max(tuck, smoothstep(2, 0, pose.lip_gap))
        reachable = self._lips_meet + max(pose.lip_gap, 0) + lips.reach - lips.press
        bite = self._first_gap - shut * (lips.teeth_apart + self._anatomy.line_width)
        excess = max(opening - max(reachable, bite), 0)
        return opening - excess * max(tuck, smoothstep(5, 1, pose.lip_gap))

    def _least_opening(self) -> float:
        """The opening at which a gap first shows between this head's teeth."""
        upper, apart = self._anatomy.edges["upper_teeth"], self._lips.teeth_apart
        for jaw in np.arange(0, 20, 0.25).tolist():
            if clearance(upper, self._edge_at("lower_teeth", jaw), apart) <= 0:
                return float(jaw)
        return 0.0

    def _opening(self, jaw: float) -> float:
        """`jaw` as an opening of this head: thick or edge-to-edge teeth need a wider one."""
        extra = max(self._first_gap - _FIRST_GAP_OPENING, 0)
        opening = float(jaw + extra * smoothstep(16, _FIRST_GAP_OPENING, jaw))
        # Wide openings are scaled down, so that the chin stays on the page.
        usual = max(self._first_gap, reference.JAW)
        share = (self.drawn + self._anatomy.chin_room - 1 - usual) / (_WIDEST - usual)
        return opening - max(opening - usual, 0) * (1 - min(max(share, 0.4), 1))

    def _rotation(self, jaw: float) -> complex:
        return complex(np.exp(-1j * (jaw - (self.drawn + reference.JAW) / 2) / _HINGE_TO_TEETH))

    def _edge_at(self, edge: str, jaw: float) -> Points:
        return (
            rotate_about_hinge(self._anatomy.edges[edge], self._rotation(jaw)) + self._closing_shift
        )


def _closing_slide(teeth: Points, gape: float) -> Points:
    """The translation that helps to bring a jaw drawn open to the reference opening.

    Artists open a jaw as much by lowering as by rotating it, so half is undone in each way.
    """
    half_shut = rotate_about_hinge(teeth, np.exp(0.5j * gape / _HINGE_TO_TEETH))
    ahead = np.median([half_shut[0], 4.0, teeth[0] - 0.3 * gape])
    return np.array([ahead, reference.POINTS["lower_teeth"][1]]) - half_shut
