"""The artist's workspace for pictures: points, repairs and key poses."""
