"""The data, losses, training and evaluation of the keypoint detector."""
