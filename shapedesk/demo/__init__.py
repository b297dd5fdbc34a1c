"""The synthetic vase collection, whose true outlines are known."""
