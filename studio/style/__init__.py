"""The artist's workspace for pictures: points, parts and key poses."""
