"""What `features.py` does in the window. Every dialog is answered with its default."""

import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox

from shapedesk.analyses.registry import ANALYSES
from shapedesk.gui import exporting, sharing
from shapedesk.gui.application import prepare
from shapedesk.gui.window import Window
from shapedesk.project.edit import Edit

_QUIET_TICKS = 10  # a job may start another


class Desk:
    def __init__(self, timed):
        self.application, self.timed = QApplication(["shapedesk", "-platform", "offscreen"]), timed
        prepare(self.application)
        qInstallMessageHandler(lambda *_: None)  # without a screen, Qt remarks on every layout
        self.window, self.file = Window(), ""
        self.window.resize(1366, 740)
        self.window.show()
        self.application.processEvents()

    @property
    def document(self):
        return self.window.document

    @property
    def workspace(self):
        return self.window.workspace

    def is_idle(self):
        document = self.document
        is_busy = document and (document.jobs.is_busy() or document.project.write_queue.has_unsaved)
        return not (is_busy or self.window.jobs.is_busy())

    def watch(self, name, act=lambda: None, is_done=lambda: True):
        loop, timer, quiet = QEventLoop(), QTimer(interval=3), []

        def tick():
            ticks.append((time.perf_counter(), time.thread_time()))
            quiet[:] = [*quiet, True] if self.is_idle() and not self.answer(remarks) and is_done() else []
            if len(quiet) > _QUIET_TICKS:
                loop.quit()

        with self.timed(name) as remarks:
            ticks = [(time.perf_counter(), time.thread_time())]
            act()
            timer.timeout.connect(tick)
            timer.start()
            loop.exec()
            timer.stop()
            stalls = (max(b - a for a, b in pairwise(each)) for each in zip(*ticks, strict=True))
            remarks.insert(0, "stall {:5.0f} ms, CPU {:4.0f}".format(*(1000 * each for each in stalls)))

    def answer(self, remarks):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(Path("out", self.file).absolute()))
        elif isinstance(dialog, QMessageBox):
            remarks.append(f"SAID: {dialog.text()[:80]}")
        if isinstance(dialog, QDialog):
            dialog.accept()
        return dialog

    def work_on(self, path, steps, is_timed):
        self.watch(
            "open" * is_timed, lambda: self.window.open_project(path.absolute()), lambda: self.document
        )
        self.watch("then in the background" * is_timed, is_done=lambda: self.workspace.study_bar)
        steps()
        self.watch("", self.window.leave_project, lambda: not self.document)

    def save(self, name, file, ask):
        self.file = file
        self.watch(name, ask)

    def visit(self, name, show):
        """A large collection waits to be asked."""
        self.watch(f"{name}: show", show)
        runner = self.workspace.pages[self.workspace.current].runner
        if not runner.is_current:
            self.watch(f"{name}: start", runner.insist)

    def open(self):
        """Every feature begins with it."""

    def importing(self, name, path):
        self.watch("", lambda: self.document.edit(Edit("Vessels", settings={"vessel": True})))
        self.watch(name, lambda: self.window.bring([path]))

    def analysis(self, name, values):
        self.document.options.of(ANALYSES[name].page).update(values)
        self.visit(name, lambda: self.workspace.show_analysis(name))

    def export_outlines(self):
        self.save(
            "export-outlines", "o.csv", lambda: exporting.export_outline_file(self.window, self.document)
        )

    def export_plates(self):
        self.save("export-plates", "o.pdf", lambda: exporting.export_section_file(self.window, self.document))

    def measure_sections(self):
        self.save(
            "measure-sections", "o.csv", lambda: exporting.export_object_table(self.window, self.document)
        )

    def pack(self):
        self.save("pack", "o.zip", lambda: sharing.ask_to_pack(self.workspace))

    def merge(self):
        self.watch("merge", lambda: sharing.merge(self.workspace, Path("colleague.zip").absolute()))

    def collection(self):
        page = self.workspace.pages["Collection"]
        for name, act in {
            "search": lambda: page.search.setText("vase1"),
            "clear the search": page.search.clear,
            "sort": lambda: (page.order.setCurrentIndex(1), page.order.activated.emit(1)),
            "select all": page.gallery.selectAll,
            "relabel all": page.commands.no_class.trigger,
            "undo": self.document.undo_stack.undo,
            "filter": lambda: page.classes.setCurrentIndex(page.classes.model().index(2, 0)),
        }.items():
            self.watch(f"collection: {name}", act)

    def table(self):
        page, document = self.workspace.pages["Collection"], self.document
        for name, act in {
            "show": page.as_table.trigger,
            "sort": lambda: page.table.order_requested.emit(page.table.objects.columns[-1]),
            "scroll to the end": page.table.scrollToBottom,
            "change a class": lambda: document.edit(Edit.of("Class", ["vase1"], label="jar")),
            "change a scale": lambda: document.edit(Edit.of("Scale", ["vase1"], scale=2.0, unit="cm")),
            "select all": page.table.selectAll,
        }.items():
            self.watch(f"table: {name}", act)

    def review(self):
        self.watch("review", lambda: self.workspace.show_page("Outline"))

    def correct(self):
        self.watch("", lambda: self.workspace.show_page("Outline"))
        self.watch("correct", lambda: self.workspace.pages["Outline"].batches.switch_vessels(False))

    def classify(self, name="classify"):
        self.visit(name, lambda: self.workspace.show_page("Classify"))

    def parallels(self):
        self.classify("parallels, classifying")
        self.watch("parallels", lambda: self.workspace.pages["Classify"].look_up(Path("pictures/vase1.jpg")))

    def name_sherds(self, name="name-sherds"):
        from shapedesk.project.references import keep_references

        files = [Path("pots.shapedesk").absolute()]
        self.watch("", lambda: self.document.edit(keep_references(self.document.project, files)))
        self.classify(name)

    def sheet(self):
        self.name_sherds("sheet, classifying")
        self.save("sheet", "o.pdf", self.workspace.pages["Classify"].sheet.click)

    def morph(self):
        self.document.select(["vase1", "vase2"])
        self.watch("morph", lambda: self.workspace.show_page("Morph"))

    def report(self):
        from shapedesk.gui.analysis.exports import ask_for_report

        self.save("report", "", lambda: ask_for_report(self.window, self.document))
