import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own cache or preferences."""
    monkeypatch.setenv("SHAPEDESK_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("SHAPEDESK_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def empty_project(tmp_path):
    from shapedesk.project.project import Project

    return Project.open(tmp_path / "pots.shapedesk", create=True)
