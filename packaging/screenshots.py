"""Draw the manual's pictures from the sample project, into resources/pictures."""

import os
import tempfile
import time
from pathlib import Path

from PIL import ImageQt
from PySide6.QtWidgets import QApplication, QWidget

from shapedesk.gui.application import prepare
from shapedesk.gui.importing.import_dialog import ImportDialog
from shapedesk.gui.jobs import Jobs
from shapedesk.gui.window import Window
from shapedesk.workflows.sample import build_sample

PICTURES = Path(__file__).resolve().parents[1] / "resources" / "pictures"


def draw(window: Window, page: str, name: str) -> None:
    assert window.workspace
    window.workspace.show_page(page)
    wait_for(window.workspace.document.jobs)
    window.job_bar.clearMessage()
    save(window, name)


def draw_import(window: Window, folder: Path) -> None:
    window.bring([folder])
    wait_for(window.jobs)
    dialog = window.findChild(ImportDialog)
    assert dialog
    save(dialog, "import")
    dialog.reject()


def wait_for(jobs: Jobs) -> None:
    last_busy = time.monotonic()
    while time.monotonic() - last_busy < 1:
        QApplication.processEvents()
        time.sleep(0.01)
        if jobs.is_busy():
            last_busy = time.monotonic()


def save(widget: QWidget, name: str) -> None:
    ImageQt.fromqpixmap(widget.grab()).convert("RGB").save(PICTURES / f"{name}.png", optimize=True)


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    application = QApplication(["shapedesk", "-platform", "offscreen"])
    prepare(application)
    window = Window()
    window.resize(1366, 768)
    window.show()
    document = window.show_project(build_sample())
    with_handles = next(
        id for id, item in document.items.items() if item.label and "hydria" in item.label.lower()
    )
    for name in ("Collection", "Outline", "Classify", "Evaluate", "Explore"):
        if name == "Outline":
            document.open_in_editor(with_handles, list(document.items))
        draw(window, name, name.lower())
    draw_import(window, document.project.path.with_name(f"{document.project.path.stem} photographs"))
    window.show_project(build_sample(sections=True))
    draw(window, "Classify", "sherds")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SHAPEDESK_HOME"] = home
        main()
