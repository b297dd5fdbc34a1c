from shapedesk.gui.widgets.gallery import Gallery
from shapedesk.project.edit import Edit
from shapedesk.project.references import kept_references
from tests.flowers import flower, flowers, project_with


def test_a_project_without_classes_is_led_to_a_reference_and_told_what_becomes_of_it(user, tmp_path):
    (tmp_path / "shelf").mkdir()
    types = project_with(tmp_path / "shelf", flowers(4))
    document = user.open(project_with(tmp_path, [flower("new", 4, 0, None)]))
    page = user.visit("Classify")
    user.press("Classify against another collection…", page)
    user.choose_file(types.path)
    user.until(lambda: page.result and document.references)
    parallel = page.result.predictions["new"].parallels[0]
    assert page.result.predictions["new"].label == document.known[parallel].label == "petals 4"
    assert user.window.workspace.study_bar.references.text() == "flowers"

    gallery = Gallery(document)
    gallery.setParent(page)
    gallery.show_ids([parallel])
    gallery.show()
    user.click_row(gallery, 0, double=True)
    user.until(lambda: document.thumbnails.of(document.known[parallel]))
    assert parallel not in document.selection and user.window.workspace.current == "Classify"
    gallery.hide()

    types.apply(Edit.of("Rename", [id for id in types.items if id.startswith("f4")], label="square"))
    user.until(lambda: page.result.predictions["new"].label == "square")
    assert "square" in document.styles and list(document.items) == ["new"]

    moved = types.path.rename(tmp_path / "moved.shapedesk")
    user.until(lambda: not page.result)
    assert "flowers.shapedesk cannot be found" in page.outcome.empty.text.text()
    user.press("Find it…", page)
    user.choose_file(moved)
    user.until(lambda: page.result)
    assert list(kept_references(document.project).values()) == [moved]

    user.pick_from_menu(user.window.workspace.study_bar.references, "Stop classifying against moved")
    user.until(lambda: not page.result and not document.references)
    user.key("Ctrl+Z")
    user.until(lambda: page.result and document.references)
