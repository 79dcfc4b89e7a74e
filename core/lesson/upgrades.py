"""Bring the JSON of an older file up to the current format, one version at a time.

A step works on plain JSON and imports none of the engine's types, so those are free to change.
A released step is never edited. docs/project-file.md says how to add one.
"""

import hashlib
import json
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]


def _from_format_1(kind: str, content: Any) -> None:
    """Format 1 had only the layered renderer."""
    for style in _styles(kind, content):
        style.update(renderer="layers", weights=None)


def _from_format_2(kind: str, content: Any) -> None:
    """A lesson's id comes from its content, so that each opening of one file gives the same.

    Format 2 stored no dictionary, and followed that of the computer. Its labels kept still.
    """
    if kind == "lesson":
        content["id"] = hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]
        content["wordings"] = []
        content["speech"]["dictionary"] = None
        _name_voice(content["speech"])
        content["speech"]["connected"] = "careful"
        content["speech"]["timing"]["final_pause"] = False
        content["appearance"]["picture_labels"] = "keep"
        content["appearance"].setdefault("portrait", None)  # early files of format 1 lack it
        _choose_front_view(content["appearance"])
        content["appearance"]["feed_margins"] = True
        content["appearance"]["close_up"] = "off"
        for item in content["items"]:
            item["side_by_side"] = False
            item["close_up"] = None
        portrait = content["appearance"]["portrait"]
        in_items = (item[side] for item in content["items"] for side in ("said", "versus"))
        for said in (*in_items, portrait and portrait["said"]):
            if said:
                said.update(is_error=False, picture=None, pins=[])
            for key in said["keys"] if said else ():
                key["pose"].update(uvula=0.0, epiglottis=0.0)
            for edit in said["edits"] if said else ():
                edit["prosody"] = dict.fromkeys(("prominence", "tune", "ends_phrase", "linked"))
                for segment in edit["pronunciation"]:
                    segment["tone"] = []
    for clip in content["clips"] if kind == "lesson" else content if kind == "clip set" else ():
        levels = {"brightness": 0.0, "contrast": 0.0}
        clip.update(pixel_size=None, transcript=None, gives_shapes=False, levels=levels)
    for style in _styles(kind, content):
        edits = [edit for stroke in style.pop("strokes") for edit in _edits_of_stroke(stroke)]
        style.update(label_modes=[], pointers=[], cut=None, edits=edits)
        for reshape in style["reshapes"]:
            reshape["pose"].update(uvula=0.0, epiglottis=0.0)


def _choose_front_view(look: Json) -> None:
    """A portrait that was `shown` took the place of a drawn face, and that of the built-in one."""
    look.update(front="face" if look["face"] else "built_in", mouths=None, skin=None)
    if portrait := look["portrait"]:
        if portrait.pop("shown"):
            look["front"] = "portrait"
        said = {name: portrait.pop(name) for name in ("text", "recording")}
        said.update(accent=None, edits=[], variants=[], keys=[])
        portrait.update(said=said, teeth=None, own_teeth=True, lip_points=[])


def _name_voice(speech: Json) -> None:
    """Format 2's default American voice was john, and it knew linda as ljspeech."""
    if speech["voice"] is None and speech["accent"] == "us":
        speech["voice"] = "john"
    elif str(speech["voice"]).casefold() == "ljspeech":
        speech["voice"] = "linda"


def _edits_of_stroke(stroke: Json) -> list[Json]:
    """A stroke made an area move with a part, made it stay still, or painted behind the parts."""
    area = {"selection": {"paths": [stroke["points"]], "radius": stroke["radius"], "filled": False}}
    if not stroke["points"]:
        return []
    if stroke["mode"] == "fill":
        paint = {"edit": "paint", **area, "colour": _hex_colour(stroke["colour"])}
        return [paint | {"layer": layer, "inside": layer == "head"} for layer in ("air", "head")]
    part = stroke["part"]
    group = ["larynx", "jaw", "lower_teeth"] if part == "jaw" else [part]
    parts = ["air", "head", "soft_palate", "tongue", "larynx", "jaw", "lower_teeth"]
    parts += ["upper_teeth", "upper_lip", "lower_lip"]
    sources, target = {
        "add": ([name for name in parts if name not in group], part),
        "erase": (group, "head"),
    }[stroke["mode"]]
    return [{"edit": "move", **area, "sources": sources, "target": target, "density": 2.0}]


def _hex_colour(colour: str) -> str:
    from PIL.ImageColor import getrgb

    return f"#{bytes(min(value, 255) for value in getrgb(colour)).hex()}"


# Each step changes the content of a file of that format into the next format's, in place.
UPGRADES: dict[int, Callable[[str, Any], None]] = {1: _from_format_1, 2: _from_format_2}
FORMAT = max(UPGRADES) + 1


def upgrade(version: int, kind: str, content: Any) -> None:
    """Raises ValueError if the content is not shaped as that format was."""
    try:
        for step in range(version, FORMAT):
            UPGRADES[step](kind, content)
    except (AttributeError, LookupError, TypeError) as error:
        raise ValueError(f"its content is not that of format {version}") from error


def _styles(kind: str, content: Any) -> list[Json]:
    if kind == "lesson":
        return content["styles"]
    return [content] if kind == "style" else []
