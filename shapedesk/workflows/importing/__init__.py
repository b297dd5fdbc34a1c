"""Bring photographs, outline files and catalogues into a project. `run.import_files` is the way in."""
