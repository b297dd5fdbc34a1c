"""Carry out an import or a merge that the user has seen, and say how it went."""

from collections.abc import Callable
from itertools import accumulate

from shapedesk.core.wording import count
from shapedesk.gui.dialogs import tell
from shapedesk.gui.workspace import Workspace
from shapedesk.workflows.importing.report import ImportReport

IMPORT = "import"
PROBLEMS_SHOWN = 4
_BANNER_LETTERS = 220  # two lines, with the summary


def store(workspace: Workspace, report: ImportReport, then: Callable[[], object] = lambda: None) -> None:
    workspace.document.run(
        f"store {id(report)}",
        lambda project, _: report.store(project),
        lambda _: announce(workspace, report, then),
    )


def announce(workspace: Workspace, report: ImportReport, then: Callable[[], object]) -> None:
    """Show a report: problems in a message box, and remarks in a banner above the page."""
    workspace.document.said.emit(report.summary)
    asked = {question.cause for question in report.questions}
    problems, remarks = [each for each in report.skipped if each not in asked], report.remarks
    fitting = sum(length <= _BANNER_LETTERS for length in accumulate(map(len, remarks)))
    text = " ".join([report.summary, *remarks[:fitting]]) if remarks else ""
    workspace.report_banner.say(
        text,
        f"{count(len(remarks), 'remark')}…" * (fitting < len(remarks)),
        lambda: tell(workspace, "\n\n".join(remarks[:12]), remarks, is_problem=False),
    )
    if problems:
        text = "\n\n".join([report.summary, *problems[:PROBLEMS_SHOWN]])
        tell(workspace, text, problems + remarks).finished.connect(lambda: then())
    else:
        then()
