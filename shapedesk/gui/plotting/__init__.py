"""A chart in the window: where its parts go, how they are painted, and what the mouse does."""
