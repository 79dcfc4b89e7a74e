"""Training of the network that paints a drawing in under its labels."""
