"""Short questions and messages. None blocks: each calls back once the user has answered."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLayout, QLineEdit, QMessageBox, QWidget

from shapedesk.gui.basics import column, label, menu_text
from shapedesk.gui.preferences import preferences
from shapedesk.project.project import SUFFIX

PROJECT_FILES = f"Projects (*{SUFFIX} *.zip)"


class Dialog(QDialog):
    """A title, a body, and a button that says what it will do."""

    def __init__(self, parent: QWidget, title: str, verb: str = "", refusal: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        kinds = QDialogButtonBox.StandardButton
        self._buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel if verb else kinds.Ok)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.confirm = self._buttons.button(kinds.Ok)
        self.confirm.setText(menu_text(verb or "Close"))
        self.confirm.setProperty("role", "primary")
        if refusal:
            self._buttons.button(kinds.Cancel).setText(refusal)

    def show_with(self, body: QLayout) -> None:
        self.setLayout(column(body, 4, self._buttons, margin=18, spacing=10))
        self.open()


def tell(parent: QWidget, text: str, details: Sequence[str] = (), is_problem: bool = True) -> QMessageBox:
    box = _box(parent, text, QMessageBox.Icon.Warning if is_problem else QMessageBox.Icon.Information)
    box.setDetailedText("\n".join(details))
    box.open()
    return box


def tell_left_out(parent: QWidget, summary: str, problems: Sequence[str]) -> None:
    """Name the objects, if any, that an edit of many could not change."""
    if problems:
        text = f"{summary} {len(problems):,} could not be changed:\n\n"
        tell(parent, text + "\n".join(problems[:3]), problems)


def offer(
    parent: QWidget, text: str, choices: Mapping[str, Callable[[], object]], refusal: str = "Cancel"
) -> None:
    box = _box(parent, text, QMessageBox.Icon.Question)
    for verb, act in choices.items():
        box.addButton(menu_text(verb), QMessageBox.ButtonRole.AcceptRole).clicked.connect(
            lambda _, act=act: act()
        )
    box.addButton(QMessageBox.StandardButton.Cancel).setText(refusal)
    box.open()


def ask_text(
    parent: QWidget, title: str, question: str, on_answer: Callable[[str], object], text: str = ""
) -> None:
    dialog, answer = Dialog(parent, title, "OK"), QLineEdit(text)
    answer.setMinimumWidth(320)
    answer.selectAll()
    dialog.confirm.setEnabled(bool(text.strip()))
    answer.textChanged.connect(lambda typed: dialog.confirm.setEnabled(bool(typed.strip())))
    dialog.accepted.connect(lambda: on_answer(answer.text().strip()))
    dialog.show_with(column(label(question, wrap=True), answer))


def ask_folder(
    parent: QWidget, title: str, on_chosen: Callable[[Path], object], to_save: bool = False
) -> None:
    """The next dialog starts beside the folder, or in it if it is one `to_save` in."""
    dialog = _file_dialog(parent, title, lambda paths: on_chosen(paths[0]), to_save)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def ask_files(parent: QWidget, title: str, kinds: str, on_chosen: Callable[[list[Path]], object]) -> None:
    dialog = _file_dialog(parent, title, on_chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.setNameFilters([kinds, "All files (*)"])
    dialog.open()


def ask_save(
    parent: QWidget, title: str, name: str, kinds: Mapping[str, str], on_chosen: Callable[[Path], object]
) -> None:
    """`kinds` describes each extension, as in {".csv": "Table"}. The first is the default."""
    suffixes = {f"{words} (*{suffix})": suffix for suffix, words in kinds.items()}
    dialog = _file_dialog(parent, title, lambda paths: on_chosen(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(name + next(iter(kinds)))
    dialog.open()


def _box(parent: QWidget, text: str, kind: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(kind, "shapedesk", "", parent=parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def _file_dialog(
    parent: QWidget, title: str, on_chosen: Callable[[list[Path]], object], goes_in: bool = False
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(preferences().value("folder", str(Path.home()))))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def chosen() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        preferences().setValue("folder", str(paths[0] if goes_in else paths[0].parent))
        on_chosen(paths)

    dialog.accepted.connect(chosen)
    return dialog
