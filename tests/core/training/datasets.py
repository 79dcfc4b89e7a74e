"""Small data folders that the tests of training and of evaluation share."""

import av
import cv2
import numpy as np
from scipy.io import savemat

from core.animation.built_in import built_in_clip
from core.media.picture import from_array, write_png
from core.pipeline.style_import import load_style
from core.render.rig_factory import build_rig
from core.tract.keypoints import Track
from core.tract.points_file import write_points
from core.training.detector import mri
from core.training.detector.synthetic_drawings import GRID, SIZE
from core.training.synthetic.canvas import Canvas
from core.training.synthetic.heads import LOWER_JAW, STEP, random_head

THIRD = SIZE // 3


def labelled_head():
    return random_head(np.random.default_rng(6), realistic=True)


def write_detector_data(folder):
    """Writes one head as a drawing and as both kinds of scan, for training and held out."""
    head = labelled_head()
    regions = [
        head["upper_lip upper_gum hard soft soft_top nasal_floor"],
        head[LOWER_JAW],
        np.vstack([head["wall"], (150, 150), (150, -40)]),
    ]
    masks = np.zeros((3, SIZE, SIZE), np.uint8)
    for mask, region in zip(masks, regions, strict=True):
        Canvas(mask, GRID.place).fill(region, 160)
    truth = head.keypoints().moved(GRID.place)
    for name in ("own-head", "unseen"):
        write_png(from_array(255 - masks.max(0)), folder / f"drawn/labelled/{name}.png")
        write_points(Track(SIZE, SIZE, "left", (truth,)), folder / f"drawn/labelled/{name}.json")
    annotations = [*regions, head["upper_lip"][4 * STEP], head["lower_face"][2 * STEP],
              head["soft"][-1], head["underside"][2 * STEP]]  # fmt: skip
    labels = {
        n: GRID.place(p) / 3 + 2 / 3
        for n, p in zip(mri.OUTLINES + mri.POINTS, annotations, strict=True)
    }
    outlier = labels | {"UL": labels["UL"] - 20}
    backward = labels | {"contour2": labels["contour2"][::-1]}
    small = [cv2.resize(mask, (THIRD, THIRD), interpolation=cv2.INTER_AREA) for mask in masks]
    regions = {f"mask{n}": np.uint8(mask > 80) for n, mask in enumerate(small, 1)}
    for name, content in {
        "contours/F1_1.avi": {"annotation": [labels, outlier, backward]},
        "contours/F2_1.avi": {"annotation": [labels] * 3},
        "masks/F1_2.mkv": {"masks": [regions] * 3},
        "masks/F2_2.mkv": {"masks": [regions] * 3},
    }.items():
        path = folder / "mri" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        savemat(path.with_suffix(".mat"), content)
        with av.open(path, "w") as video:
            stream = video.add_stream("ffv1", 25, width=THIRD, height=THIRD, pix_fmt="gray")
            for _ in range(3):
                video.mux(stream.encode(av.VideoFrame.from_ndarray(np.max(small, axis=0), "gray")))
            video.mux(stream.encode())
    return folder


def write_motion_data(folder):
    """Writes one clip as a folder of frames, beside a file that is not a clip."""
    rig = build_rig(load_style("cartoon"), (160, 160))
    (folder / "mine").mkdir()
    (folder / "notes.txt").write_text("not a clip")
    for number, symbol in enumerate("əkɑti"):
        write_png(rig.draw(built_in_clip(symbol).pose), folder / "mine" / f"{number}.png")
    return folder
