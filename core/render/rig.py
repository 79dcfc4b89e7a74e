"""A picture made ready to show any pose."""

from abc import ABC, abstractmethod
from functools import cached_property

from core.media.picture import Picture, Size
from core.render.resampling import LayerView, PixelBounds, on_blank
from core.render.style import Style
from core.rigging.layers import PARTS
from core.tract.curves import Points
from core.tract.head import TractShape
from core.tract.mapping import Affine
from core.tract.pose import Pose


class Rig(ABC):
    """Draws poses at `size`. Only the box `moving` ever differs from `still`."""

    moving: PixelBounds

    def __init__(self, style: Style, size: Size, view: Affine) -> None:
        """`view` maps the style picture's pixels to the frame's."""
        self.size, self._head, self._place = size, style.head, style.tracing.place.then(view)
        self.style, self.view = style, view
        self.layers = self._view_layers(style, view)

    @cached_property
    def still(self) -> Picture:
        """The whole frame as it was drawn."""
        return self.layers.picture(PARTS)

    @cached_property
    def surround(self) -> Picture:
        """`still` outside the box `moving`. It outlasts an edit to a part that lies inside."""
        layer = self.layers.layer(self.layers.reaching_outside(PARTS, self.moving))
        return layer.pixels if layer and layer.box.size == self.size else on_blank(layer, self.size)

    def draw(self, pose: Pose, *, labelled: bool = True) -> Picture:
        """Draw a whole frame.

        Check closures with `labelled=False`: an arrow across the airway would look like one.
        Only a `LabelledRig` draws labels.
        """
        left, top, right, bottom = self.moving
        picture = self.surround.copy()
        picture[top:bottom, left:right] = self.draw_moving(pose)
        return picture

    def draw_moving(self, pose: Pose) -> Picture:
        """Draw only the pixels within `moving`."""
        return self._draw_parts(pose)

    @abstractmethod
    def _draw_parts(self, pose: Pose) -> Picture:
        """A new picture of the box `moving`, without labels."""

    def shape(self, pose: Pose) -> TractShape:
        """Return the pose's outlines and points in the frame's pixels."""
        return self._head.shape(pose).placed(self._place)

    def to_reference(self, pixels: Points) -> Points:
        """Map points on the tongue from the frame's pixels to the reference head."""
        return self._head.tongue.to_reference(self._place.inverse()(pixels))

    def _view_layers(self, style: Style, view: Affine) -> LayerView:
        """The layers in the frame. A vector drawing is drawn afresh rather than enlarged."""
        if style.redraw and view.scale > 1.05:
            to_style = Affine.resizing(1 / view.scale)
            return LayerView(style.redraw(view.scale), to_style.then(view), self.size)
        return LayerView(style.layers, view, self.size)
