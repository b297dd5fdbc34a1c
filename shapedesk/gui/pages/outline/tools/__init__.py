"""The tools of the Outline page, one to a file."""
