"""One picture of a face, made ready for the network."""

from dataclasses import replace

import cv2
import numpy as np

from core.media.box import Box
from core.media.picture import Picture, Size
from core.render.photo.draft import Draft, draft_mouth
from core.tract.curves import smoothstep
from core.vision.faces.bearing import Bearing
from core.vision.faces.frontal import MOUTH, Field, onto_pixels, places_of
from core.vision.faces.outline import MIDDLE, LipShape, Outline, at_rest
from core.vision.faces.similarity import cut_out

NEAR = Box(-50, -32, 100, 90)  # all that the mouth's crop may be warped from
_INTO_LIP = np.linspace(0, 0.65, 14)[:, None]  # shares of a lip's height, from its inner edge


def near_size(size: Size) -> Size:
    """Of a crop of `NEAR` that is as fine as a crop of the mouth of this size."""
    density = size[0] / MOUTH.width
    return round(NEAR.width * density), round(NEAR.height * density)


def mouth_of(picture: Picture, bearing: Bearing, size: Size) -> Field:
    """The frontal crop of the mouth: BGR from 0 to 1."""
    crop = cut_out(picture, onto_pixels(MOUTH, size).after(bearing.frontal), size)
    return crop[..., :3] * np.float32(1 / 255)


class Sitter:
    """Skin is divided by its own colour and teeth by the light's, so that the network sees every
    complexion and every lamp alike."""

    def __init__(self, picture: Picture, bearing: Bearing, size: Size) -> None:
        self.picture, self.bearing, self.size = picture, bearing, size
        self.rest = at_rest(bearing.outline, bearing.shown)
        self._onto_near = onto_pixels(NEAR, near_size(size))
        near = cut_out(picture, self._onto_near.after(bearing.frontal), near_size(size))
        rows, columns = near.shape[:2]
        cheeks = near[: rows // 4, columns // 8 : -columns // 8]
        self.skin = np.array(cv2.mean(cheeks)[:3], np.float32) / 255 + 0.02
        # Dark skin is partly a dim light and partly its own colour. Teeth follow only the light.
        level = self.skin.mean()
        self.light = 1.15 * level**0.6 * (self.skin / level) ** 0.4
        self._near = near[..., :3] * (1 / (255 * self.skin))
        self._outline = self._widened(bearing.outline)
        self.source = mouth_of(picture, bearing, size) / self.skin
        self._places = places_of(onto_pixels(MOUTH, size), size)

    def _widened(self, outline: Outline) -> Outline:
        """Landmarks often take teeth for lip, so parted lips are cut back to where they are red."""
        middle = slice(MIDDLE - 6, MIDDLE + 7, 2)
        edges, apart = outline.edges.copy(), outline.edges[2] - outline.edges[1]
        for inner, outer in ((1, 0), (2, 3)):
            across = edges[outer] - edges[inner]
            y = (edges[inner, middle] + _INTO_LIP * across[middle]).astype(np.float32)
            x = np.tile(outline.columns[middle].astype(np.float32), (len(y), 1))
            colours = cv2.remap(self._near, *self._onto_near.of_fields(x, y), cv2.INTER_LINEAR)
            _, green, red = colours.mean(1).T
            # Teeth lie short of the lip's reddest place, and are paler and brighter than it.
            redness = red - green
            reddest = redness.argmax()
            pale = smoothstep(0.8, 0.4, redness[:reddest] / max(redness[reddest], 0.01))
            teeth = pale @ smoothstep(0.85, 1, green[:reddest] / max(green[reddest], 0.01))
            edges[inner] += teeth * _INTO_LIP[1] * across * smoothstep(0.5, 3, apart)
        return replace(outline, edges=edges)

    def draft(self, shape: LipShape, x: Field, y: Field, density: float) -> Draft:
        return draft_mouth(self._outline, self.rest, shape, x, y, density)

    def sketch(self, shape: LipShape) -> Field:
        """The draft at the network's size: (h, w, 8) of skin, inside, opening and depth."""
        draft = self.draft(shape, *self._places, self._onto_near.factor.real)
        columns, rows = self._onto_near.of_fields(draft.x, draft.y)
        skin = cv2.remap(self._near, columns, rows, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
        return np.dstack([skin * draft.shade[..., None], draft.inside, draft.opening, draft.depth])
