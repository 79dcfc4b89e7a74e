"""Training and evaluating the photographic front view."""
