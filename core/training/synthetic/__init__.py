"""Random heads, colours and drawing tools, from which each model's synthetic data is made."""
