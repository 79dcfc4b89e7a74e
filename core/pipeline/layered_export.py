"""Hand a style's layers to a painting program, or draw the style afresh as layered vectors."""

from pathlib import Path

from core.lesson.assets import UserStyle
from core.lesson.media import Media
from core.pipeline.style_notes import write_style_notes
from core.pipeline.styles import CUTTING, build_style, uncut_style, with_cut, with_notes
from core.runtime.progress import QUIET, Progress


def write_layers(style: UserStyle, path: Path, progress: Progress = QUIET) -> None:
    """Write the layers, as they are cropped, flipped and corrected, as a PSD with its points."""
    from core.media.psd_writing import write_psd

    progress.report(CUTTING, 0)
    built = build_style(with_cut(style, even_if_soft=True))
    progress.report(f"Writing {path.name}", 0.7)
    pictures = {name: built.layers.composite([name]) for name in built.layers.names}
    write_psd(pictures, path, notes=write_style_notes(built))


def redrawn_style(style: UserStyle, progress: Progress = QUIET) -> UserStyle:
    """A new style whose picture is a layered SVG in the shapes and colours of this one."""
    from core.rigging.redraw.drawing import redraw

    progress.report("Drawing the picture afresh", 0)
    shown, name = uncut_style(style), f"{Path(style.name).stem} redrawn.svg"
    drawing = Media(name, redraw(shown.picture, shown.keypoints, shown.facing))
    return with_cut(with_notes(UserStyle(name, drawing)))
