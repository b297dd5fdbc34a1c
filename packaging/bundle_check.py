"""`shapedesk --check`, in a bundle: use what PyInstaller could have missed, and open the window."""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tifffile
from PySide6.QtWidgets import QApplication, QMessageBox

import shapedesk
from shapedesk.cli.window import has_screen
from shapedesk.demo.plates import draw_sample_plates
from shapedesk.extraction.learned.network import installed_network
from shapedesk.formats.recognition import can_recognise, text_on_card
from shapedesk.gui.application import prepare
from shapedesk.gui.page_registry import PAGES
from shapedesk.gui.window import Window

_MOST_SECONDS = 600  # for one page. The first use compiles the kernels


def check() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"SHAPEDESK_HOME": scratch, "SHAPEDESK_CACHE": scratch}
        project = typed_sherds(Path(scratch))
        use_the_rest(project, Path(scratch))
        visit_pages(project.path)


def require(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"Failed: {what}")
    print(f"Passed: {what}", flush=True)


def typed_sherds(folder: Path) -> shapedesk.Project:
    plates = folder / "plates"
    draw_sample_plates(plates, 0)
    project = shapedesk.Project.open(folder / "check.shapedesk", create=True)
    options = shapedesk.ImportOptions(sections=True)
    report = shapedesk.import_files(project, [plates, plates / "catalogue.csv"], options)
    require(report.added and not report.skipped, f"plates and a catalogue. {report.summary}")
    predictions = shapedesk.classify(project).predictions
    shapedesk.export_objects(project, folder / "objects.xlsx", predictions)
    require(any(project.items[id].part != "whole" for id in predictions), "typed sherds, in a workbook")
    return project


def use_the_rest(project: shapedesk.Project, folder: Path) -> None:
    import pi_heif
    from PIL import Image, ImageDraw

    card = Image.new("RGB", (300, 100), "white")
    ImageDraw.Draw(card).text((40, 20), "A 1234", fill="black", font_size=48)
    rgb = np.asarray(card)
    for codec in ("lzw", "zlib", "zstd", "lzma", "packbits", "jpeg", "jpeg2000", "webp"):
        tifffile.imwrite(folder / "card.tif", rgb, compression=codec)
        require(np.abs(tifffile.imread(folder / "card.tif") - rgb.astype(int)).mean() < 3, f"TIFF as {codec}")
    require(pi_heif.libheif_info()["decoders"], "a decoder of HEIC")

    outlines = [item.outline for item in project.items.values() if item.part == "whole"][:2]
    require(shapedesk.distance_matrix(outlines, "srvf-open", {"engine": "fdasrsf"})[0, 1] > 0, "fdasrsf")
    if network := installed_network():
        require(network.masks(network.encode(rgb), [(60, 50)], [1])[1].size, "the model")
    if can_recognise():
        require("1234" in text_on_card(rgb), "reading print")


def visit_pages(project: Path) -> None:
    """Open the window, on the screen if there is one, and let every page finish its work."""
    application = QApplication(["shapedesk", *["-platform", "offscreen"] * (not has_screen())])
    prepare(application)
    errors: list[object] = []
    sys.excepthook = lambda kind, error, trace: (errors.append(error), sys.__excepthook__(kind, error, trace))
    window = Window()

    def settle(what: str) -> None:
        began = last_busy = time.monotonic()
        while time.monotonic() - last_busy < 0.5 and last_busy - began < _MOST_SECONDS:
            application.processEvents()
            time.sleep(0.01)
            if window.jobs.is_busy() or (window.document and window.document.jobs.is_busy()):
                last_busy = time.monotonic()
        errors.extend(box.text() for box in window.findChildren(QMessageBox))
        is_well = window.isVisible() and window.workspace and last_busy - began < _MOST_SECONDS
        require(is_well and not errors and not window.grab().isNull(), " ".join([what, *map(str, errors)]))

    try:
        window.show_as_it_was_left()
        window.open_project(project)
        settle(f"the window, on {application.platformName()}")
        require(not window.windowIcon().pixmap(32).isNull(), "its icon")
        for name in PAGES:
            window.workspace.show_page(name)
            settle(f"the page {name}")
    finally:
        window.close()
