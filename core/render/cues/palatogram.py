"""Where the tongue touches the palate from side to side, worked out from its midline.

The palate is a dome, so the nearer the midline comes to its top, the further in the tongue's
sides touch. Millimetres: x from the midline, y back from the front teeth as in the reference head.
"""

import numpy as np
from numpy.typing import NDArray

from core.tract import reference
from core.tract.curves import gaps, gaussian_smooth, smoothstep
from core.tract.pose import Pose

ROWS = np.linspace(1.5, 71, 88)
# The half-width at each y: from the midline to the teeth or, behind them, the soft palate's side.
_ARCH = {1.5: 5, 3: 8.5, 6: 12.3, 11: 15.6, 19: 18.4, 32: 21, 50: 22.5, 62: 22.5, 68: 20.5, 71: 16}
HALF_WIDTHS = gaussian_smooth(np.interp(ROWS, list(_ARCH), list(_ARCH.values())), 1.8)
# A tongue this far below the top touches nothing. The dome is shallow near the front teeth.
DOME = gaussian_smooth(np.interp(ROWS, (1.5, 11, 28), (2.4, 4.2, 11.5)), 4)
BRACE = 4.5  # the seal along the side teeth that keeps the air on the midline


def open_half_widths(pose: Pose) -> NDArray[np.float64]:
    """Return, for each of `ROWS`, how far from the midline the tongue's contact begins."""
    roof = reference.roof(pose.velum)
    points = np.column_stack([ROWS, np.interp(ROWS, *roof.T)])
    gap = np.maximum(-gaps(points, pose.tongue)[0], 0)
    behind_tip = smoothstep(-5, 0, ROWS - pose.tongue[0, 0])
    gap += (1 - behind_tip) * DOME
    channel = np.sqrt(np.minimum(gap / DOME, 1)) * (
        1 - 0.72 * pose.groove * smoothstep(4.5, 1.8, gap)
    )
    tip_raised = float(smoothstep(2.6, 1.4, gap[max(26, pose.tongue[0, 0] + 3) > ROWS].min()))
    brace = BRACE * max(tip_raised, pose.groove) * behind_tip * smoothstep(62, 50, ROWS)
    half = np.minimum(channel * HALF_WIDTHS, np.maximum(HALF_WIDTHS - brace, 0.6 * HALF_WIDTHS))
    # A lateral releases the sides: wholly for /l/, and only at the back teeth for a lisp.
    opens_at = np.interp(pose.side_opening, (0.5, 1), (30, 14))
    free = min(1, 2 * pose.side_opening) * smoothstep(opens_at, opens_at + 7, ROWS)
    half = gaussian_smooth(half + free * (HALF_WIDTHS - half), 0.9)
    shut = gap <= 0
    touching = gaps(pose.tongue, roof)[0] <= 0
    # A curled tip touches with its underside, which the tongue's points do not follow.
    if pose.tongue[0, 0] > 14 and touching[:3].any():
        shut |= np.abs(ROWS - pose.tongue[0, 0] + 1.5) < 3
    # The uvula lies behind the last row, so a contact with it is shown there.
    x, y = pose.tongue.T
    if (touching & (x > roof[-1, 0] - 5) & (y < roof[-1, 1] + 1)).any():
        shut |= ROWS > 66
    return np.where(shut, 0, half)


def central_contact(pose: Pose, half_widths: NDArray[np.float64]) -> tuple[float, float] | None:
    """The first and last y of a palatal or velar lateral's contact, which the air goes round."""
    shut = ROWS[half_widths == 0]
    is_back = pose.side_opening > 0.3 and len(shut) and shut[0] > 26
    return (float(shut[0]), float(shut[-1])) if is_back else None
