"""Load the motion networks, and convert pictures to their input."""

from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from core.media.picture import Picture
from core.networks.hourglass import fold_batch_norms
from core.networks.motion.model import MotionTransfer
from core.networks.weights import load_weights, set_weights, unpack_tensors
from core.render.style import RendererSettings
from core.runtime.device import choose_device
from core.runtime.folders import RESOURCES
from core.vision.crop import flatten_to_bgr

WEIGHTS = RESOURCES / "weights" / "motion.safetensors"


def load_motion(renderer: RendererSettings) -> MotionTransfer:
    model = MotionTransfer()
    if renderer.weights is None:
        load_weights(model, WEIGHTS)
    else:
        name = renderer.weights_name
        set_weights(model, unpack_tensors(renderer.weights, name), name)
    return model.eval().to(choose_device(renderer.device))


@lru_cache(maxsize=2)
def shared_motion(renderer: RendererSettings) -> MotionTransfer:
    """Return the networks for drawing alone, which all rigs with these settings share."""
    model = load_motion(renderer)
    fold_batch_norms(model)
    return model


def batch_of(values: NDArray[np.generic], model: MotionTransfer) -> Tensor:
    """Return a batch of one, on the model's device."""
    return torch.from_numpy(values[None]).to(model.finder.base_positions)


def colours_for(square: Picture, model: MotionTransfer) -> Tensor:
    return batch_of(flatten_to_bgr(square), model).permute(0, 3, 1, 2) / 255
