"""Merge the part that a table or a catalogue gives a section."""

from shapedesk.core.errors import ShapedeskError
from shapedesk.project.fields import OUTLINE, PART, values_of
from shapedesk.project.item import Item
from shapedesk.project.sources import Source
from shapedesk.workflows.importing.session import ImportSession
from shapedesk.workflows.part_column import part_in_columns, with_part_of_cell


def follow_part_column(session: ImportSession, source: Source, before: Item) -> None:
    """Give a section the part that its cell has just been changed to. An emptied cell changes nothing."""
    item = session.merge.items[before.id]
    try:
        theirs = (
            with_part_of_cell(session.project, before, item)
            if item.section and part_in_columns(item)
            else item
        )
    except ShapedeskError as error:
        session.report.remarks.append(f"{item.id} stays a {item.part}. {error}")
        return
    if theirs is not item:
        session.merge.impose(source, theirs, PART)
        session.merge.note(item.id, values_of(theirs, [OUTLINE]))
