"""The Lip Sync workspace."""
