"""The layers that an artist may name in a drawing."""

from collections.abc import Collection, Mapping

from core.media.picture import Picture, blank, lay_over, size_of

LAYERS = ("air", "head", "soft_palate", "tongue", "jaw", "labels")  # from the back to the front


def stacked(layers: Mapping[str, Picture], only: Collection[str] = LAYERS) -> Picture:
    picture = blank(size_of(next(iter(layers.values()))))
    for name in LAYERS:
        if name in layers and name in only:
            lay_over(picture, layers[name])
    return picture
