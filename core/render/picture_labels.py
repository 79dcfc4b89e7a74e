"""The labels and arrows of a user's picture, drawn in front of the parts that move."""

from core.media.picture import Picture, lay_over
from core.render.resampling import LayerView
from core.tract.head import Posture


class PictureLabels:
    def __init__(self, layers: LayerView) -> None:
        self._still = layers.layer(layers.stack.labels)

    def draw(self, picture: Picture, corner: tuple[int, int], posture: Posture | None) -> None:
        """Draw on a picture whose top left lies at `corner` of the frame."""
        if layer := self._still:
            lay_over(picture, layer.pixels, layer.x - corner[0], layer.y - corner[1])
