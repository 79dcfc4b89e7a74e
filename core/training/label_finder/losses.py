"""The label finder's losses."""

from torch import Tensor
from torch.nn import functional

from core.training.label_finder.augmentation import LABEL_THRESHOLD, LabelBatch


def label_losses(logits: Tensor, batch: LabelBatch) -> dict[str, Tensor]:
    _, clean, cover = batch
    touched, probability = (cover > LABEL_THRESHOLD).float(), logits.sigmoid()
    # The head's own lines weigh most, since a gap in a lip shows more than a missed speck does.
    local_mean = functional.avg_pool2d(clean, 7, 1, 3, count_include_pad=False)
    weight = 1 + 4 * ((clean - local_mean).abs().amax(1, keepdim=True) * 6).clamp(max=1)
    mask_loss = functional.binary_cross_entropy_with_logits(logits, touched, weight.sqrt())
    dice_score = (2 * (probability * touched).sum() + 50) / ((probability + touched).sum() + 50)
    return {"marks": 10 * mask_loss, "overlap": 1 - dice_score}
