"""Build the rig for a style, with whichever renderer suits it."""

from core.media.picture import Size, size_of
from core.render.framing import frame_tract
from core.render.rig import Rig
from core.render.style import Style
from core.tract.mapping import Affine


def build_rig(style: Style, size: Size | None = None) -> Rig:
    """Build a rig whose vocal tract fills `size`, or else keeps the picture's size and framing."""
    own = size_of(style.picture)
    view = Affine.zoom(1) if size is None else frame_tract(style.tracing, own, size)
    if style.is_learned:
        from core.render.learned.rig import LearnedRig

        return LearnedRig(style, size or own, view)
    from core.render.layered import LayeredRig

    return LayeredRig(style, size or own, view)
