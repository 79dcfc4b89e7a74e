"""The data, augmentation, losses and training of the keypoint detector."""
