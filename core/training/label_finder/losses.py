"""The label finder's losses, for finding labels and for painting in what they hide."""

import torch
from torch import Tensor
from torch.nn import functional

from core.rigging.labels.network import KERNEL_COUNT
from core.training.label_finder.augmentation import LABEL_THRESHOLD, LabelBatch


def inpaint(output: Tensor, labelled: Tensor, kernels: Tensor) -> Tensor:
    """Returns the pictures with their labels painted out, as the network's output directs."""
    touched, _, replace_weight = output[:, :3].sigmoid().split(1, 1)
    with torch.no_grad():
        known = ((1 - replace_weight) * (1 - functional.max_pool2d(touched, 3, 1, 1))) ** 3 + 1e-6
        planes = torch.cat([labelled * known, known], 1).flatten(0, 1)[:, None]
        sums = functional.conv2d(planes, kernels, padding="same").unflatten(0, (-1, 4))
        interpolated = sums[:, :3] / sums[:, 3:]
    colour_weight, direction_weights = output[:, 6:].softmax(1).split([1, KERNEL_COUNT], 1)
    return torch.lerp(
        labelled,
        colour_weight * (output[:, 3:6] + 1) / 2
        + (direction_weights[:, None] * interpolated).sum(2),
        replace_weight,
    )


def label_losses(output: Tensor, batch: LabelBatch, kernels: Tensor) -> dict[str, Tensor]:
    labelled, clean, cover = batch
    touched, probability = (cover > LABEL_THRESHOLD).float(), output[:, :1].sigmoid()
    near_label = functional.max_pool2d(touched, 7, 1, 3)
    # The head's own lines weigh most, since a gap in a lip shows more than a wrong shade does.
    local_mean = functional.avg_pool2d(clean, 7, 1, 3, count_include_pad=False)
    weight = 1 + 4 * ((clean - local_mean).abs().amax(1, keepdim=True) * 6).clamp(max=1)
    mask_loss = functional.binary_cross_entropy_with_logits(
        output[:, :2], torch.cat([touched, cover], 1), weight.sqrt()
    )
    inpainted = inpaint(output, labelled, kernels)
    error = (inpainted - clean).abs() + 2 * (inpainted - clean).square()
    dice_score = (2 * (probability * touched).sum() + 50) / ((probability + touched).sum() + 50)
    return {
        "marks": 10 * mask_loss,
        "overlap": 1 - dice_score,
        "healing": 30 * (error * weight * (near_label + 0.03)).mean(),
    }
