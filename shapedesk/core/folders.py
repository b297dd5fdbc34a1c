"""Where shapedesk keeps what is not part of a project."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """Everything in here can be computed again, so it is safe to delete."""
    return Path(os.environ.get("SHAPEDESK_CACHE") or user_cache_path("shapedesk", appauthor=False))
