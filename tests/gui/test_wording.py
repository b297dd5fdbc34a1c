"""Keys, long names and footnotes read well wherever the window shows them."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QLabel, QListView

from shapedesk import gui
from shapedesk.core.wording import NameList
from shapedesk.gui import keys
from shapedesk.gui.long_names import breakable, wrapped
from shapedesk.gui.manual import Manual
from shapedesk.gui.widgets.footnote import Footnote
from tests.files import project_of

FOREIGN_KEY = re.compile(r"\b(Ctrl|Alt|Enter|Del|Backspace)\b|Shift\+")


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(keys, "IS_MAC", True)


@pytest.mark.parametrize(
    ("written", "on_a_mac"),
    [
        ("Ctrl+Z takes it back.", "⌘Z takes it back."),
        ("(Ctrl+Shift+Z)", "(⇧⌘Z)"),
        ("Alt+click, or Ctrl+Up", "Option-click, or ⌘↑"),
        ("Ctrl suspends it. Press Enter or Shift+Del", "Command suspends it. Press Return or ⇧⌫"),
        ("Delete the Alternative. Right-click", "Delete the Alternative. Right-click"),
    ],
)
def test_keys_are_named_as_on_a_mac(mac, written, on_a_mac):
    assert keys.local_keys(written) == on_a_mac


def test_every_sentence_that_spells_a_key_is_translated():
    untranslated = []
    for file in Path(gui.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        passed = {each.value for each in nodes if isinstance(each, ast.Expr)}  # docstrings
        passed |= {
            each.args[0] for each in nodes if getattr(getattr(each, "func", 0), "id", "") == "local_keys"
        }
        texts = [str(each.value) for each in nodes if isinstance(each, ast.Constant) and each not in passed]
        untranslated += [each for each in texts if FOREIGN_KEY.search(each) and re.search("[^;] ", each)]
    assert untranslated == []


def test_on_a_mac_the_tooltips_the_manual_and_the_delete_key_are_a_macs(mac, user, tmp_path):
    document = user.open(project_of(tmp_path, ["Alt", "b"]))
    assert "⌘2" in user.window.workspace.buttons["Outline"].toolTip()
    user.click_row(user.visit("Collection").gallery, 1)
    user.key("Shift+Backspace")
    assert list(document.items) == ["Alt"] and "⌘Z" in user.window.job_bar.currentMessage()
    guide = Manual(user.window, "Guide").browser.toPlainText()
    assert "⌘Z" in guide and not FOREIGN_KEY.search(guide)


def test_a_wrapped_name_loses_nothing_or_else_keeps_both_ends(application):
    metrics, random = QLabel().fontMetrics(), np.random.default_rng(0)
    for _ in range(200):
        name = "".join(random.choice(list("abcdeWi0123_-"), random.integers(1, 70)))
        width, most = int(random.integers(70, 200)), int(random.integers(2, 5))
        lines = wrapped(name, metrics, width, most)
        assert len(lines) <= most and max(map(metrics.horizontalAdvance, lines)) <= width + 1
        start, _, end = "".join(lines).partition("…")
        assert start == name or (end and name.startswith(start) and name.endswith(end))
        assert breakable(name).replace("\N{ZERO WIDTH SPACE}", "") == name


def test_tiles_grow_to_hold_long_ids(user, tmp_path):
    ids = [f"TS1_Mag_{site}_Vencl1995_AR_d_2_pseudo_no_26" for site in ("Hostim", "Kulna")]
    gallery = user.open(project_of(tmp_path, ids)) and user.visit("Collection").gallery
    tile = gallery.visualRect(gallery.model().index(0, 0))
    room = (tile.height() - tile.width()) // gallery.fontMetrics().height()
    for item in user.document.items.values():
        assert "".join(gallery.lines_of(gallery.caption(item), tile.width(), room)[1]) == item.id


def test_a_footnote_is_one_line_whose_counts_open_lists(application, qtbot):
    qtbot.addWidget(footnote := Footnote())
    footnote.resize(520, 20)
    footnote.show()
    small = NameList.of("Not scored", [f"<b>{n}" for n in range(190)], "small class", "small classes")
    footnote.say("F1 is 0.9. " + "This goes on. " * 30, [small, "It may " + "well " * 40 + "flatter."])
    assert footnote.line.text().startswith("F1 is 0.9.") and footnote.line.text().endswith(".")
    assert [each.text() for each in (*footnote.lists, footnote.more)] == ["190 small classes", "1 note"]
    footnote.lists[0].click()
    assert QApplication.activePopupWidget().findChild(QListView).model().rowCount() == 190
    QApplication.activePopupWidget().close()
    footnote.more.click()
    assert QApplication.activePopupWidget().findChild(QLabel).text().endswith("well flatter.")
    QApplication.activePopupWidget().close()
    footnote.say("Short.")
    assert not (footnote.more.isVisible() or footnote.lists)
