"""Training of the network that proposes a drawing's layers."""
