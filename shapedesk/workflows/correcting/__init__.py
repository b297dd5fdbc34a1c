"""Correct, scale and review outlines, one at a time or in batches."""
