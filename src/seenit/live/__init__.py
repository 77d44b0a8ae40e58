"""Sources without end. This process records them to disk, and a process of its own memorizes what is recorded."""
