"""A picture made ready to show any pose."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from core.media.picture import Picture, Size
from core.render.resampling import PixelBounds, resample_view
from core.render.style import Style
from core.rigging.layers import stack_layers
from core.tract.curves import Points
from core.tract.head import TractShape
from core.tract.mapping import Affine
from core.tract.pose import Pose


class Rig(ABC):
    """Draws poses at `size`. Only the box `moving` ever differs from `still`."""

    still: Picture
    moving: PixelBounds

    def __init__(self, style: Style, size: Size, view: Affine) -> None:
        """`view` maps the style picture's pixels to the frame's."""
        self.size, self._head, self._place = size, style.head, style.tracing.place.then(view)

    def draw(self, pose: Pose, *, labelled: bool = True) -> Picture:
        """Draw a whole frame.

        Check closures with `labelled=False`: an arrow across the airway would look like one.
        """
        left, top, right, bottom = self.moving
        picture = self.still.copy()
        picture[top:bottom, left:right] = self.draw_moving(pose, labelled=labelled)
        return picture

    @abstractmethod
    def draw_moving(self, pose: Pose, *, labelled: bool = True) -> Picture:
        """Draw only the pixels within `moving`."""

    def shape(self, pose: Pose) -> TractShape:
        """Return the pose's outlines and points in the frame's pixels."""
        return self._head.shape(pose).placed(self._place)

    def to_reference(self, pixels: Points) -> Points:
        """Map points on the tongue from the frame's pixels to the reference head."""
        return self._head.tongue.to_reference(self._place.inverse()(pixels))

    def _prepare_layers(self, style: Style, view: Affine) -> tuple[Mapping[str, Picture], Affine]:
        """Set `still`, and return the layers to move with the map from their pixels to the style's.

        A vector drawing is drawn afresh rather than enlarged.
        """
        if style.redraw and view.scale > 1.05:
            layers, to_style = style.redraw(view.scale), Affine.resizing(1 / view.scale)
            self.still = resample_view(stack_layers(layers), to_style.then(view), self.size)
        else:
            layers, to_style = style.region_of_interest.layers, style.region_of_interest.to_style
            self.still = resample_view(style.picture, view, self.size)
        return layers or {"head": style.region_of_interest.picture}, to_style
