"""From outlines to distances, means and geodesics."""
