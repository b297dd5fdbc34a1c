"""See shape: distances, shape space, means, trees, groups, morphs and the report. Results draw themselves."""
