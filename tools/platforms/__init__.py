"""Cross-building for other platforms, and running the result here. See check_platforms.py."""
