"""Read inputs and outputs without the product's own readers, which could hide a fault."""

import json

import av
import numpy as np
from PIL import Image
from praatio import textgrid
from scipy.io import loadmat


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_phones(path):
    """All the phones of a file that `--timeline` wrote."""
    return [phone for word in read_json(path)["words"] for phone in word["phones"]]


def read_tier(path, name):
    """The (start, end, label) of each labelled interval in a TextGrid's tier."""
    return textgrid.openTextgrid(str(path), includeEmptyIntervals=False).getTier(name).entries


def read_labels(path):
    """The points and the contours in the first frame of a points file, as two dicts of arrays."""
    frame = read_json(path)["frames"][0]
    return [
        {name: np.array(value) for name, value in frame[kind].items() if value}
        for kind in ("points", "contours")
    ]


def read_mri_labels(clip):
    """The lips and uvula as (frames, 2) pixels, and each frame's outline of jaw and tongue."""
    frames = loadmat(clip.with_suffix(".mat"), simplify_cells=True)["annotation"]
    names = {"upper_lip": "UL", "lower_lip": "LL", "uvula": "VEL"}
    # The labels count pixels from 1.
    points = {name: np.array([frame[key] for frame in frames]) - 1 for name, key in names.items()}
    return points, [frame["contour2"] - 1 for frame in frames]


def read_picture(path):
    """The picture as RGB, with white behind anything transparent."""
    with Image.open(path) as picture:
        page = Image.new("RGBA", picture.size, "white")
        return np.asarray(Image.alpha_composite(page, picture.convert("RGBA")))[..., :3]


def read_frames(folder):
    return [read_picture(path) for path in sorted(folder.glob("*.png"))]


def read_video(path):
    """The frames as (count, height, width, RGB)."""
    with av.open(path) as video:
        return np.stack([frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)])


def read_sound(path, rate):
    """The sound track as mono samples from -1 to 1."""
    resampler = av.AudioResampler("flt", "mono", rate)
    with av.open(path) as file:
        blocks = [*file.decode(audio=0), None]
        return np.hstack([out.to_ndarray()[0] for b in blocks for out in resampler.resample(b)])
