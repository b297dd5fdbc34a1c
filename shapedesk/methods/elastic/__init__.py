"""Elastic shape analysis with square-root velocity functions (SRVFs)."""
