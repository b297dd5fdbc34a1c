"""Reach a page on which the import found nothing, and take its sections by hand."""

import pytest

from shapedesk.workflows.importing import page_tracing
from tests.files import bring
from tests.gui.desk import Desk
from tests.printing import PAPER, bowls, diameters, plate, printed, prose


@pytest.fixture
def blind_to(monkeypatch):
    """Makes an import miss everything on the pages of these names."""
    find = page_tracing.vessels_on

    def blind(*names):
        monkeypatch.setattr(
            page_tracing,
            "vessels_on",
            lambda page, *rest: ([], []) if page.short_name in names else find(page, *rest),
        )

    return blind


def wall_of(bowl, photo):
    return [photo.width / PAPER[0] * each for each in (bowl.x - bowl.radius + 0.275, bowl.y - 0.95)]


def test_the_page_view_turns_to_bare_pages_but_not_to_prose(user, tmp_path, empty_project, blind_to):
    blind_to("b.pdf p. 3", "c.pdf")
    book = printed(tmp_path / "b.pdf", plate(bowls("1")), prose(), plate(drawn := bowls("4", "5")))
    bring(empty_project, book, printed(tmp_path / "c.pdf", plate(bowls("7", seed=9))), sections=True)
    desk = Desk(user, empty_project, "b-p1-1")
    desk.take("Page")
    desk.keys("]", "]")
    assert "no object on c.pdf" in desk.page.toolbox.hint.text() and desk.editor.image
    desk.keys("Esc")
    assert desk.editor.id == "b-p1-1"
    desk.take("Page")
    desk.press("Next page")
    assert "b.pdf, page 3" in desk.page.toolbox.hint.text() and not desk.tool.renumber.isEnabled()
    for bowl in drawn:
        desk.click(wall_of(bowl, desk.editor.photo))
    assert diameters(desk.document) == pytest.approx({"b-p1-1": 12, "b-p3-1": 12, "b-p3-2": 12.9}, rel=0.015)
    desk.keys("Ctrl+Z", "Ctrl+Z")
    assert list(desk.document.items) == [desk.editor.id] == ["b-p1-1"]


def test_a_project_without_any_object_still_shows_its_pages(user, tmp_path, empty_project, blind_to):
    blind_to("c.pdf")
    bring(empty_project, printed(tmp_path / "c.pdf", plate(drawn := bowls("7"))), sections=True)
    desk = Desk(user, empty_project)
    desk.press("See the pages on which nothing was found")
    desk.click(wall_of(drawn[0], desk.editor.photo))
    assert desk.editor.id == "c-1" and desk.item.section
