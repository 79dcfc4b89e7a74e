"""How the lips move in one head, once the jaw has taken its place."""

from dataclasses import replace

import numpy as np

from core.tract.anatomy import Anatomy
from core.tract.constriction import clearance
from core.tract.curves import Points, distances, smoothstep
from core.tract.pose import Pose
from core.tract.skin import Shares, Stance, turned

_PRESS = 0.7  # how far shut lips sink into each other
_TEETH_APART = 1.5  # the least gap between the teeth, through which a sibilant's air leaves
_POUT = np.array([4.5, 5.0])  # how far the upper and the lower lip go forward when rounded
_FREE = 9.0  # a lip that stands this far out from its gum can move in full
_UPPER_SHARE = 0.35  # of the way that the lips must go to make their gap
_UPPER_RANGE, _HIGHEST = (-1.5, 4), -14  # each lip's reach, downward


class Lips:
    """Moves the lips so that the gap between their edges, as drawn, is the pose's."""

    def __init__(self, anatomy: Anatomy) -> None:
        self._anatomy = anatomy
        self.press, self.teeth_apart = _PRESS + 0.5 * anatomy.line, _TEETH_APART + anatomy.haze
        # Lips drawn with no pocket behind them have less flesh that can move.
        free = [np.hypot(*(anatomy.points[lip] - notch)) for lip, notch in anatomy.notches.items()]
        self.supple = float(np.clip(np.mean(free) / _FREE, 0.6, 1))
        self.reach = _FREE * smoothstep(0.45, 1, self.supple)  # the gap they close unaided
        upper, lower = anatomy.edges["upper_lip"], anatomy.edges["lower_lip"]
        self._upper_share = self.share(upper, "upper_lip")[:, None]
        # Close to its notch a lip cannot move, so that part cannot be what sets its gap.
        share = self.share(lower, "lower_lip")
        moving = share >= 0.55 * share.max()
        self._lower, self._lower_share = lower[moving], share[moving, None]

    def share(self, points: Points, lip: str) -> Shares:
        """A lip swings from its notch, so its lines stretch lengthwise and keep their width."""
        tip, notch = self._anatomy.points[lip], self._anatomy.notches[lip]
        away = 1 if lip == "lower_lip" else -1
        to_gum = distances(points, np.array([notch, notch + np.array([15, 50 * away])]))
        reach = np.clip(0.85 * np.linalg.norm(tip - notch), 6.5, 15)
        depth = (points[:, 1] - tip[1]) * away
        fade = smoothstep(max(22, (notch[1] - tip[1]) * away + 4), 5, depth)
        return smoothstep(0.3, reach, to_gum) * fade

    def posed(self, jaw: Stance, pose: Pose, tuck: float, spare: float) -> Stance:
        """`spare` is how much wider than the reference's the artist drew relaxed lips."""
        # Relaxed lips keep the artist's own gap; the narrower the gap, the more exact it is.
        gap = max(pose.lip_gap, 0)
        gap = max(gap + 0.8 * spare * smoothstep(1, 9, gap), min(gap, 3))
        gap -= self.press * smoothstep(0.8, 0, gap)
        upper, lower = self._aimed(jaw, pose, tuck, gap)

        edges = self._anatomy.edges
        above, teeth = edges["upper_lip"] + self._upper_share * upper, edges["upper_teeth"]
        carried, bite = turned(self._lower, jaw.turn) + jaw.slide, min(gap, self.teeth_apart)
        for _ in range(4):  # the lip's edge does not quite move as one piece
            edge = carried + self._lower_share * lower
            step = max(clearance(above, edge, gap), clearance(teeth, edge, bite))
            if tuck:
                on_teeth = max(clearance(teeth, edge, -0.1), clearance(above, edge, 0.3))
                step += tuck * (on_teeth - step)
            before, lower[1] = lower[1], min(max(lower[1] + step, _HIGHEST), 5 * self.supple - 2)
            if abs(lower[1] - before) < 0.01:
                break
        return replace(jaw, upper_lip=upper, lower_lip=lower)

    def _aimed(self, jaw: Stance, pose: Pose, tuck: float, gap: float) -> tuple[Points, Points]:
        """Both lips' moves, all but the lower one's height."""
        edges, points = self._anatomy.edges, self._anatomy.points
        forward = pose.lip_spread - _POUT * pose.lip_protrusion
        upper, lower = np.outer(forward * self.supple, (1, 0))
        # Lips that are closing come one under the other.
        lip = turned(points["lower_lip"], jaw.turn) + jaw.slide
        astray = (points["upper_lip"] + upper - lip - lower)[0] + 0.8
        lower[0] += min(max(astray, -5), 5) * self.supple * smoothstep(9, 1, pose.lip_gap)
        below = turned(edges["lower_lip"], jaw.turn) + jaw.slide + lower
        excess = -clearance(edges["upper_lip"] + upper, below, gap)
        upper[1] = min(max(_UPPER_SHARE * excess, _UPPER_RANGE[0]), _UPPER_RANGE[1])
        # For /f/ the upper lip bares the teeth, and the lower one goes under their edge.
        upper += tuck * (np.array([-1.0, min(-1.5, -4 - points["upper_lip"][1])]) - upper)
        under_teeth = points["upper_teeth"][0] - 2 * self.supple**3 - lip[0]
        lower[0] += tuck * (min(max(under_teeth, -4), 7) - lower[0])
        return upper, lower
