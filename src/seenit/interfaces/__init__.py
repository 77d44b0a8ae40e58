"""Ways in to `Memory`. They hold no logic."""
