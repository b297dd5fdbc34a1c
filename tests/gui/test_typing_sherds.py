"""From a folder of plates with its catalogue to typed rims, a tally and a plate, without a dead end."""

from dataclasses import replace

import pypdfium2
import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from shapedesk import ShapedeskError, classify, tally
from shapedesk.figures.layers import Words
from shapedesk.gui.importing.catalogue_dialog import CatalogueDialog
from shapedesk.gui.importing.import_dialog import ImportDialog
from shapedesk.project.project import Project
from tests.files import bring, labels, photograph, table
from tests.flowers import flower, project_with
from tests.printing import bowls, plate, printed
from tests.sherds_answered import kiln, sherd


def test_a_catalogue_among_the_plates_is_offered_and_the_plates_remarks_stay(user, tmp_path, empty_project):
    printed(tmp_path / "in" / "pl.pdf", plate(bowls("1", "2", "3", "3")))
    table(tmp_path / "in" / "finds.csv", "id,rim form / pl-1,A1 / pl-2,B2")
    user.open(empty_project)
    user.drop(tmp_path / "in")
    user.click(user.dialog(ImportDialog).confirm)
    dialog = user.dialog(CatalogueDialog)
    user.settle()
    assert dialog.no_class.isVisible() and not dialog.busy.isVisible()
    user.choose(dialog.label_column, "rim form")
    assert not dialog.no_class.isVisible()
    user.click(dialog.confirm)
    user.settle()
    assert list(labels(empty_project).values()) == ["A1", "B2", None, None]
    said = user.window.workspace.report_banner.text.text()
    assert "twice" in said and "looks like" not in said


@pytest.mark.parametrize(
    ("is_ticked", "classes"), [(False, ["Dama", "dama (?)", "Epena?"]), (True, ["Dama", "Dama", "Epena"])]
)
def test_doubtful_classes_can_be_counted_with_the_plain_ones(user, tmp_path, is_ticked, classes):
    project = project_with(tmp_path, [flower(id, 4, seed, None) for seed, id in enumerate("abc")])
    catalogue = table(tmp_path / "finds.csv", "id,style / a,Dama / b,dama (?) / c,Epena?")
    user.open(project)
    user.drop(catalogue)
    dialog = user.dialog(CatalogueDialog)
    user.settle()
    user.choose(dialog.label_column, "style")
    assert "3 classes" in dialog.classes.text() and "1 more" in dialog.drop_doubts.text()
    dialog.drop_doubts.setChecked(is_ticked)
    user.click(dialog.confirm)
    user.settle()
    assert list(labels(project).values()) == classes
    assert project.items["b"].columns["style"] == "dama (?)"
    bring(project, catalogue, label_column="style")
    assert list(labels(project).values()) == classes


def test_a_new_project_takes_nothing_from_the_open_one(user, tmp_path):
    photograph(tmp_path / "in" / "leaf.png")
    user.open(kiln(tmp_path))
    user.key("Ctrl+N")
    user.choose_file(tmp_path / "in")
    assert user.dialog(ImportDialog).target.stem == "in" and not user.document


def test_a_tally_by_a_column_shows_its_totals_and_explains_the_unknown(tmp_path):
    sited = replace(flower("a", 4, 0, "rose"), columns={"site": "Ur"})
    result = tally(project_with(tmp_path, [sited, flower("b", 4, 1, "rose")]), "site")
    assert "Unknown: 1 object with no site." in result.notes
    assert {each.text for each in result.chart().layers if isinstance(each, Words)} == {"rose"}
    names = [[each.name for each in axis.spans] for axis in result.table_chart().axes]
    assert names == [["Ur", "Unknown"], ["rose (2)"]]
    (listing,) = result.listings
    assert listing.header == ["class", "total", "Ur", "Unknown"]
    assert listing.spot(0).ids == ["a", "b"] and listing.spot(1) is None


def test_only_a_table_that_names_the_new_objects_is_taken_for_their_catalogue(tmp_path, empty_project):
    photograph(tmp_path / "in" / "leaf.png")
    catalogue = table(tmp_path / "in" / "finds.csv", "id,class / leaf,oak")
    table(tmp_path / "in" / "costs.csv", "id,price / spade,12")
    assert bring(empty_project, tmp_path / "in").unjoined == [catalogue]
    assert labels(empty_project) == {"leaf": None}
    assert not bring(empty_project, tmp_path / "in").unjoined


def test_the_rims_of_a_second_project_are_typed_tallied_and_printed(user, tmp_path):
    (tmp_path / "finds").mkdir()
    user.open(kiln(tmp_path))
    user.key("Ctrl+N")
    user.dialog(QFileDialog).reject()
    assert user.document
    sherds = sherd("jar", "rim", 9), sherd("cup", "rim", 9), sherd("jar", "wall", 9)
    finds = Project.open(kiln(tmp_path / "finds", *sherds, each=0).path)
    user.open(finds)
    page = user.visit("Classify")
    user.press("Classify against another collection…", page)
    user.press("kiln", user.dialog(QMessageBox))
    user.press("Only rims", page)
    user.until(lambda: page.result and len(page.result.predictions) == 2)
    user.press("Select all", page)
    user.press("Accept 2", page.reasons)
    user.settle()
    assert labels(finds) == {"rim of jar": "jar", "rim of cup": "cup", "wall of jar": None}

    assert not page.queues.accept_all.isVisible()

    user.press("Tally the classes", page)
    user.settle()
    explore = user.window.workspace.pages["Explore"]
    assert [each.name for each in explore.plot.chart.axes[1].spans] == ["cup (1)", "jar (1)"]
    user.pick_from_menu(explore.export, "A plate")
    user.click(user.dialog().confirm)
    user.choose_file(tmp_path / "plate.pdf")
    text = pypdfium2.PdfDocument(tmp_path / "plate.pdf")[0].get_textpage().get_text_range()
    assert "1 · cup" in text and "2 · jar" in text and "wall" not in text


def test_a_tally_says_why_objects_have_no_class_and_has_one_total(tmp_path):
    result = tally(project_with(tmp_path, [flower("new", 4, 0, None)]))
    assert "accepted on Classify" in " ".join(result.notes)
    assert result.table() == (["class", "total"], [["No class", 1], ["all classes", 1]])


@pytest.mark.parametrize(
    ("label", "said"), [(None, "no object with a class"), ("rose", "only one class, rose")]
)
def test_too_few_classes_are_told_in_plain_words(tmp_path, label, said):
    with pytest.raises(ShapedeskError, match=said):
        classify(project_with(tmp_path, [flower("a", 4, 0, label), flower("b", 5, 1, label)]))
