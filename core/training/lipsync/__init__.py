"""Trains LawDNet, which animates the photographic front view, and the SyncNet that scores it."""
