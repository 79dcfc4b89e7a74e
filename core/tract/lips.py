"""How the lips move in one head, after the jaw has moved. Lengths are in millimetres."""

from dataclasses import replace

import numpy as np

from core.tract.anatomy import Anatomy
from core.tract.constriction import clearance
from core.tract.curves import Points, smoothstep
from core.tract.pose import Pose
from core.tract.skinning import JawMotion, SkinWeights, rotate_about_hinge

_PRESS = 0.7  # how far shut lips sink into each other
_TEETH_APART = 1.5  # the least gap between the teeth, through which a sibilant's air leaves
_OVER_TEETH = 6.0  # how much of the upper teeth the lower lip may cover
_PROTRUSION = np.array([4.5, 5.0])  # how far the upper and the lower lip go forward when rounded
_LONGEST_TUCK = 7.0  # how far back the lower lip can move on the jaw
_BEHIND_TEETH = 7.0  # how much further back the lower lip is at a tuck of 2 than at 1
_BARED = (1.2, 4.0)  # the least and the usual length of the upper teeth that shows in /f/
_EASY_LIFT = (1.5, 3.5)  # of the upper lip for that; a lip that is lifted further crumples
_FULL_LENGTH = 9.0  # a lip that stands this far out from its gum can move in full
_UPPER_FRACTION = 0.35  # the upper lip's part of the movement that sets the lip gap
_UPPER_RANGE, _LOWER_LIMIT = (-1.5, 4), -14  # limits of the upper and the lower lip's move in y


class LipPair:
    """Moves the lips so that the gap between their edges, as drawn, is the pose's."""

    def __init__(self, anatomy: Anatomy) -> None:
        self._anatomy = anatomy
        self.press = _PRESS + 0.5 * anatomy.line_width
        self.teeth_apart = _TEETH_APART + anatomy.blur_margin
        # Lips drawn with no pocket behind them have less tissue that can move.
        self._free_length = {
            lip: float(_distances(anatomy.points[lip][None], joint)[0])
            for lip, joint in anatomy.lip_joints.items()
        }
        self.flexibility = float(
            np.clip(np.mean([*self._free_length.values()]) / _FULL_LENGTH, 0.6, 1)
        )
        self._under_teeth = anatomy.points["upper_teeth"][0] - 2 * self.flexibility**3
        # The widest gap that the lips can close without the jaw.
        self.reach = _FULL_LENGTH * smoothstep(0.45, 1, self.flexibility)
        upper, lower = anatomy.edges["upper_lip"], anatomy.edges["lower_lip"]
        self._upper_weights = self.weights(upper, "upper_lip")[:, None]
        # A lip cannot move near its joint, so that part of its edge must not set the gap.
        weights = self.weights(lower, "lower_lip")
        moving = weights >= 0.55 * weights.max()
        self._whole_weights = weights[:, None]
        self._lower, self._lower_weights = lower[moving], weights[moving, None]

    def weights(self, points: Points, lip: str) -> SkinWeights:
        """How much of a lip's movement each point takes, from 0 to 1.

        A lip swings from its joint, so its lines stretch lengthwise and keep their width.
        """
        tip, length = self._anatomy.points[lip], self._free_length[lip]
        depth = (points[:, 1] - tip[1]) * (1 if lip == "lower_lip" else -1)
        reach = np.clip(0.85 * length, 6.5, 15)
        fade = smoothstep(max(22, length + 4), 5, depth)
        return smoothstep(0.3, reach, _distances(points, self._anatomy.lip_joints[lip])) * fade

    def jaw_help_in_tuck(self, lip: Points) -> float:
        """How far the jaw moves back for /f/, if the lower lip is stiff or lies far forward."""
        least, ahead = 10.5 - 8 * self.flexibility, float(self._under_teeth - lip[0])
        return min(max(ahead - _LONGEST_TUCK, least), least + _LONGEST_TUCK)

    def apply_pose(
        self, jaw: JawMotion, pose: Pose, tuck: float, spare: float
    ) -> tuple[JawMotion, float]:
        """Add the lips' movements to the jaw's, and say how much wider the jaw must open.

        That is 0 if the lips can make the pose's gap, and negative if they cannot close.

        `spare` is how much further apart the relaxed lips are drawn than the reference's.
        """
        # Relaxed lips keep the artist's own gap; the narrower the gap, the more exact it is.
        gap = max(pose.lip_gap, 0)
        gap = max(gap + 0.8 * spare * smoothstep(1, 9, gap), min(gap, 3))
        gap -= self.press * smoothstep(0.8, 0, gap)
        upper, lower = self._initial_moves(jaw, pose, tuck, gap)

        edges = self._anatomy.edges
        above, teeth = edges["upper_lip"] + self._upper_weights * upper, edges["upper_teeth"]
        carried = rotate_about_hinge(self._lower, jaw.rotation) + jaw.translation
        # To reach a short upper lip, the lower one slides up in front of the teeth.
        bite = min(gap, self.teeth_apart) - _OVER_TEETH * smoothstep(0, -self.press, gap)
        for _ in range(4):  # iterate, since the lip's edge does not move rigidly
            edge = carried + self._lower_weights * lower
            step = max(clearance(above, edge, gap), clearance(teeth, edge, bite))
            if tuck:
                on_teeth = max(clearance(teeth, edge, -0.1), clearance(above, edge, 0.3))
                step += tuck * (on_teeth - step)
            before = lower[1]
            lower[1] = min(max(lower[1] + step, _LOWER_LIMIT), 5 * self.flexibility - 2)
            if abs(lower[1] - before) < 0.01:
                break
        lacking = before + step - lower[1]
        if gap > 0 and not tuck:
            # The stiff part of the lip must be clear too, or no air could pass.
            whole = rotate_about_hinge(edges["lower_lip"], jaw.rotation) + jaw.translation
            whole += self._whole_weights * lower
            least = min(gap, self.teeth_apart + 0.5)
            lacking = max(clearance(above, whole, least), clearance(teeth, whole, bite), 0)
        return replace(jaw, upper_lip=upper, lower_lip=lower), lacking

    def _initial_moves(
        self, jaw: JawMotion, pose: Pose, tuck: float, gap: float
    ) -> tuple[Points, Points]:
        """The moves of both lips, except the lower lip's vertical one, which is solved later."""
        edges, points = self._anatomy.edges, self._anatomy.points
        forward = pose.lip_spread - _PROTRUSION * pose.lip_protrusion
        upper, lower = np.outer(forward * self.flexibility, (1, 0))
        # As the lips close, the lower one lines up under the upper one.
        lip = rotate_about_hinge(points["lower_lip"], jaw.rotation) + jaw.translation
        misalignment = (points["upper_lip"] + upper - lip - lower)[0] + 0.8
        lower[0] += (
            min(max(misalignment, -5), 5) * self.flexibility * smoothstep(9, 1, pose.lip_gap)
        )
        below = rotate_about_hinge(edges["lower_lip"], jaw.rotation) + jaw.translation + lower
        excess = -clearance(edges["upper_lip"] + upper, below, gap)
        upper[1] = min(max(_UPPER_FRACTION * excess, _UPPER_RANGE[0]), _UPPER_RANGE[1])
        # For /f/ the upper lip bares the teeth, and the lower one goes under their edge.
        hang = points["upper_lip"][1]
        lift = max(np.clip(hang + _BARED[1], *_EASY_LIFT), hang + _BARED[0])
        upper += tuck * (np.array([-1.0, -lift]) - upper)
        lower[0] += tuck * (min(max(self._under_teeth - lip[0], -4), _LONGEST_TUCK) - lower[0])
        lower[0] += _BEHIND_TEETH * min(max(pose.lip_tuck - 1, 0), 1)
        return upper, lower


def _distances(points: Points, others: Points) -> SkinWeights:
    """The distance from each point to the nearest of the others."""
    return np.abs((points @ (1, 1j))[:, None] - others @ (1, 1j)).min(axis=1)
