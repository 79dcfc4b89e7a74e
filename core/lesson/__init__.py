"""The lesson as it is stored: its values, its file and upgrades, and word lists."""
