"""Say what the model is and whether it is there, and install or remove it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from shapedesk.core.progress import Progress
from shapedesk.gui.basics import STRETCH, button, column, label, row
from shapedesk.gui.dialogs import Dialog, ask_folder, tell
from shapedesk.gui.jobs import Jobs, Request
from shapedesk.workflows.model import (
    DOWNLOAD_SIZE,
    IS_BUNDLE,
    NEEDS_EXTRA,
    WEIGHTS,
    ModelState,
    has_extra,
    install_model,
    model_state,
    remove_model,
)

INSTALL = "How to get the model…" if IS_BUNDLE else f"Install the model ({DOWNLOAD_SIZE})…"
_KIND = "model"
_PURPOSE = (
    "The model, SAM 2.1, finds objects in photographs with hard shadows or no plain backdrop, "
    "and lets you mend an outline with one click."
)
_DOWNLOAD = (
    f"It is downloaded once, {DOWNLOAD_SIZE} from huggingface.co, and you can go on working meanwhile. "
    "It runs on this computer: your photographs are sent nowhere."
)


def ask_about_model(parent: QWidget, jobs: Jobs, on_change: Callable[[], object]) -> None:
    if jobs.is_busy(_KIND):
        tell(parent, "The model is being installed. The bar below shows how far that is.", is_problem=False)
    else:
        show = partial(ModelDialog, parent, jobs, on_change)
        jobs.start(Request("model's state", lambda _: model_state(), show))


class ModelDialog(Dialog):
    def __init__(
        self, parent: QWidget, jobs: Jobs, on_change: Callable[[], object], state: ModelState
    ) -> None:
        can_install = state != ModelState.INSTALLED and has_extra()
        super().__init__(parent, "The model", "Download and install" if can_install else "")
        self._parent, self._jobs, self._on_change = parent, jobs, on_change
        body = column(label(f"The model is {state}", "heading"), label(_PURPOSE, wrap=True))
        if can_install:
            other = button("Install from a folder…", self._ask_folder, hint=f"Take {WEIGHTS} from a folder")
            body.addLayout(column(label(_DOWNLOAD, wrap=True), row(other, STRETCH)))
            self.accepted.connect(partial(self._install, None))
        elif state != ModelState.INSTALLED:
            body.addWidget(label(NEEDS_EXTRA.replace("`", ""), wrap=True))
        elif has_extra():  # without it, as in a bundle, there would be no way back
            body.addLayout(row(button("Remove the model", self._remove, hint="No outline changes"), STRETCH))
        self.setMinimumWidth(480)
        self.show_with(body)

    def _ask_folder(self) -> None:
        self.reject()
        ask_folder(self._parent, f"Choose the folder that holds {WEIGHTS}", self._install)

    def _install(self, source: Path | None) -> None:
        self._start(partial(install_model, source), "Installing the model", "The model is installed.")

    def _remove(self) -> None:
        self.reject()
        self._start(lambda _: remove_model(), "Removing the model", "The model is removed.")

    def _start(self, work: Callable[[Progress], object], title: str, outcome: str) -> None:
        say = self._jobs.remarked.emit
        self._jobs.start(Request(_KIND, work, lambda _: say(outcome), title, on_end=self._on_change))
