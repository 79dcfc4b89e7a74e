"""Train the network that finds labels and arrows, on drawings that are invented for it."""
