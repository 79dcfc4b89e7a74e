"""The still things beside a caption: the logo, an item's picture and its note."""

from core.media.box import Box
from core.media.picture import Picture, fit_size, lay_over, resize, size_of
from core.render.card import RoundedCard
from core.render.layout import centre_in, split_columns, split_rows
from core.render.look import Look, colours_of
from core.render.qt import open_painter
from core.render.text import draw_fitted

# Fractions of the frame's shorter side.
LOGO_HEIGHT = 0.055
NOTE_SIZE = 0.04
GAP = 0.018


def place_extras(
    background: Picture, box: Box, look: Look, note: str, picture: Picture | None, captioned: bool
) -> tuple[Picture, Box]:
    """Draw the extras in `box`. Return the new background, and the room left for a caption."""
    if look.logo is None and picture is None and not note:
        return background, box
    background, unit, colours = background.copy(), min(look.size), colours_of(look)
    if look.logo is not None:
        box, foot = split_rows(box, 1 - LOGO_HEIGHT * unit / box.height, 0)
        width, height = fit_size(size_of(look.logo), (foot.width // 2, foot.height))
        logo = resize(look.logo, (width, height))
        lay_over(background, logo, foot.right - width, foot.bottom - height)
    if picture is not None:
        place = box
        if captioned or note:
            split = split_columns if box.width > box.height else split_rows
            place, box = split(box, 0.36, GAP * unit)
        place = centre_in(fit_size(size_of(picture), place.size), place)
        card = RoundedCard(place, GAP * unit, colours.ground, colours.ground)
        shown = card.fill(card.whole, resize(picture, place.size))
        background[place.area] = card.patch(card.whole, shown).picture
    if note:
        place = box
        if captioned:
            lines = min(3, 1 + int(0.55 * NOTE_SIZE * unit * len(note) / box.width))
            share = min(0.4, (1.4 * lines + 1) * NOTE_SIZE * unit / box.height)
            box, place = split_rows(box, 1 - share, 0)
        with open_painter(background) as painter:
            draw_fitted(painter, place, note, NOTE_SIZE * unit, colours.soft, family=look.font)
    return background, box
