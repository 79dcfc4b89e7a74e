"""The layers that an artist may name in a drawing."""

from collections.abc import Collection, Mapping

from core.media.picture import Picture, blank, lay_over, size_of

LAYERS = ("air", "head", "soft_palate", "tongue", "jaw", "labels")  # from the back to the front


def stack_layers(layers: Mapping[str, Picture], only: Collection[str] = LAYERS) -> Picture:
    """Composite the layers named in `only`, from the back to the front."""
    chosen = [layers[name] for name in LAYERS if name in layers and name in only]
    if not chosen:
        return blank(size_of(next(iter(layers.values()))))
    picture = chosen[0].copy()
    for layer in chosen[1:]:
        add_layer(picture, layer)
    return picture


def add_layer(picture: Picture, layer: Picture) -> Picture:
    """Lay `layer` over `picture` in place, and return the picture."""
    lay_over(picture, layer)
    return picture
