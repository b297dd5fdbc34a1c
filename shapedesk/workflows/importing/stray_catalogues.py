"""Notice a catalogue that lies in a folder of pictures. It is joined only if the user then chooses it."""

from collections.abc import Collection, Iterable
from itertools import islice
from pathlib import Path

from shapedesk.core.errors import Ambiguous, ShapedeskError
from shapedesk.formats.readers import readers_of
from shapedesk.formats.readers.table_layout import layout_of
from shapedesk.formats.tables import glance_at_sheets
from shapedesk.project.item import Item
from shapedesk.workflows.importing.join import join_sheets
from shapedesk.workflows.importing.options import ImportOptions

_TABLES_LOOKED_INTO = 10
_LARGEST = 5_000_000  # bytes: a file that nobody asked for must not hold the import up


def catalogues_among(paths: Iterable[Path], new: Collection[Item]) -> list[Path]:
    """The tables that have rows for some of these objects."""
    tables = (path for path in paths if new and readers_of(path)[0].name == "table")
    return [path for path in islice(tables, _TABLES_LOOKED_INTO) if _describes(path, new)]


def remark_on_catalogue(path: Path) -> str:
    return f"{path.name} looks like a catalogue of these objects. To join it, import that file itself."


def _describes(path: Path, items: Collection[Item]) -> bool:
    try:
        if path.stat().st_size > _LARGEST or any(map(layout_of, sheets := glance_at_sheets(path))):
            return False
        join = join_sheets(sheets, items, ImportOptions(label_column=""))[0]
    except Ambiguous as question:
        return question.option == "id_column"  # several columns name objects
    except (ShapedeskError, OSError):
        return False
    return bool(join.matches) and not join.is_export
