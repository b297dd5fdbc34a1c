"""The classes that the pages show, with their colours and markers."""

from collections.abc import Mapping
from functools import cached_property

from shapedesk.analyses.framework.styles import styles_with
from shapedesk.figures.palette import ClassStyle
from shapedesk.project.item import Item
from shapedesk.project.project import Project
from shapedesk.project.references import REFERENCES
from shapedesk.project.study import current_study
from shapedesk.workflows.columns import column_names, labels_in

CLASSES_DEPEND_ON = ("label", "columns", "study", REFERENCES)


class Classes:
    """Each part is worked out when it is first wanted. In a study, a column may stand for the class."""

    def __init__(self, project: Project, references: Mapping[str, Item]) -> None:
        self._project, self._borrowed = project, {item.label for item in references.values()}

    @cached_property
    def styles(self) -> dict[str | None, ClassStyle]:
        return styles_with((item.label for item in self._project.items.values()), self._borrowed)

    @cached_property
    def of_study(self) -> dict[str, str | None]:
        """Each object's class in the study, by id."""
        column = current_study(self._project).label_column
        return labels_in(self._project, column if column and column in column_names(self._project) else None)

    @cached_property
    def study_styles(self) -> dict[str | None, ClassStyle]:
        return styles_with(self.of_study.values(), self._borrowed)
