"""Results as matplotlib figures, fit to publish."""
