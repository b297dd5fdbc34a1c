"""Classes that a catalogue marks as doubtful, such as "Botendo (?)"."""

import re
from collections.abc import Mapping

from shapedesk.core.wording import count
from shapedesk.project.edit import Edit
from shapedesk.project.fields import CLASS
from shapedesk.project.project import Project
from shapedesk.workflows.importing.report import ImportReport
from shapedesk.workflows.labels import class_sizes, spellings

_MARK = re.compile(r"(?:\(\?\)|\[\?\]|\?)$")


def classes_given(report: ImportReport) -> dict[str, str]:
    """The class of each object that gets one from the report."""
    return {
        each.id: each.theirs.label for each in report.changes if CLASS in each.fields and each.theirs.label
    }


def plain_names(given: Mapping[str, str]) -> dict[str, str]:
    """Each doubtful class, with its name less the question mark."""
    names = {label: _MARK.sub("", label).rstrip(" ?") for label in given.values()}
    return {label: name for label, name in names.items() if name and name != label}


def without_doubts(project: Project, given: Mapping[str, str]) -> Edit:
    """Move these objects from their doubtful classes to the plain ones."""
    plain = plain_names(given)
    spelt = spellings(plain.values(), class_sizes(project))
    changes = {
        id: {"label": spelt[plain[label]]}
        for id, label in given.items()
        if label in plain and id in project.items and project.items[id].label == label
    }
    return Edit(f"Take the question mark from the class of {count(len(changes), 'object')}", changes)
