"""Sources into the store: clips as they are perceived, then the conclusions drawn from them."""
