"""Evaluate, classify, find parallels and test an expert."""
