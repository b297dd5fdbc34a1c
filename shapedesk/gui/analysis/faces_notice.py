"""Say that the study mixes outlines with their mirror images, and offer to count them as one shape."""

from shapedesk.analyses.framework.selection import select
from shapedesk.analyses.framework.shapes import Purpose
from shapedesk.core.progress import Progress
from shapedesk.gui.changes import Changes
from shapedesk.gui.document import SHAPES, Document
from shapedesk.gui.widgets.notices import Banner
from shapedesk.project.project import Project
from shapedesk.project.study import current_study
from shapedesk.workflows.faces import MIXED, switch_faces


class FacesNotice(Banner):
    def __init__(self, document: Document) -> None:
        super().__init__(can_be_dismissed=True)
        self._document, self._is_dismissed = document, False
        self.dismissed.connect(lambda: setattr(self, "_is_dismissed", True))

    def refresh(self, changes: Changes) -> None:
        def look(project: Project, progress: Progress) -> bool:
            return select(project, purpose=Purpose.COUNT, study=current_study(project)).are_faces_in_doubt

        if changes.touch(*SHAPES, "study") and not self._is_dismissed:
            self._document.run("faces", look, self._tell, on_error=lambda _: self._tell(False))

    def _tell(self, are_mixed: bool) -> None:
        self.say(
            f"{MIXED} May either face be up?" * (are_mixed and not self._is_dismissed),
            "Count them as one shape",
            lambda: self._document.edit_and_say(switch_faces(True)),
        )
