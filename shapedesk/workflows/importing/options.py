"""What the user says about an import."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from shapedesk.core.errors import WrongCall
from shapedesk.core.limits import MAX_PAGES
from shapedesk.formats.options import ReadOptions

if TYPE_CHECKING:
    from shapedesk.formats.numbers import Quantity

Winner = Literal["mine", "theirs"]


@dataclass(frozen=True)
class ImportOptions(ReadOptions):
    """How to import. Where an option is None and a file can be read in two ways, the file is skipped.

    Parameters
    ----------
    vessel
        Whether to remove handles, straighten and make symmetric. It sets the project's switch.
    upright
        Whether the objects stand the right way up, so that no method rotates them.
    either_face
        Whether either face may be up, so that a mirror image counts as the same shape.
    split
        Whether to take every object in a picture, and not only the main one.
    sections
        Whether pictures, PDF pages, SVG files and rings of coordinates show pottery sections. With None,
        only a PDF or SVG file that is named itself may, and is judged by its looks.
    pages
        The pages to read of each PDF, counted from 1, as in "3-7,12" or "40-".
    bar_length
        The length of the whole scale bar in each picture, such as "5 cm".
    print_scale
        The scale of the drawings on a PDF's or an SVG file's paper: 3 or "1:3".
    class_level
        The level of sub-folders that names the classes, from 1, or 0 for none.
    unit
        The unit of a TPS file's scale, or of a table's coordinates.
    objects_from
        The folder or file whose objects a catalogue describes.
    overwrite
        Whether a table or a TPS file replaces values that were set by hand, apart from outlines.
    keep
        "mine" or "theirs", to settle every conflict, outlines included.
    restore
        Whether to bring back objects that were removed.
    dry_run
        Whether to report the changes and store nothing.
    processes
        Whether many pictures are shared among processes, which unlike threads keep every core busy. Each
        imports the main script again, so that must do its work under ``if __name__ == "__main__":``.
    came_with
        Paths that were imported just before, whose objects a catalogue most likely describes.
    answers
        Options that hold for one file only, by its path.
    id_column, label_column
        The columns of ids and of classes, by header or by number from 1. "" means no column of classes.
    sheet
        The one sheet of a workbook to read.
    encoding
        The encoding of text files, such as "cp1252".
    decimal
        The decimal mark: "point" or "comma".
    dates
        The order of dates: "day-first" or "month-first".
    tps_parts
        What forms a TPS outline: "curves", "landmarks", or curves by number, as in "1,2".
    open
        Whether imported coordinates are open curves.
    """

    vessel: bool = False
    upright: bool = False
    split: bool = False
    sections: bool | None = None
    pages: str | None = None
    bar_length: str | None = None
    print_scale: str | float | None = None
    class_level: int | None = None
    unit: str | None = None
    objects_from: str | Path | None = None
    overwrite: bool = False
    keep: Winner | None = None
    restore: bool = False
    dry_run: bool = False
    processes: bool = False
    came_with: Sequence[Path] = ()
    answers: Mapping[Path, Mapping[str, Any]] = field(default_factory=dict)
    either_face: bool = False

    def __post_init__(self) -> None:
        _ = self.wanted_pages, self.bar_quantity, self.print_ratio  # refuse a slip before anything is read

    @property
    def states_scale(self) -> bool:
        return self.bar_length is not None or self.print_scale is not None

    @property
    def wanted_pages(self) -> set[int] | None:
        """The `pages`, counted from 0."""
        if self.pages is None:
            return None
        wanted: set[int] = set()
        for part in re.split("[,;]", str(self.pages).strip(" ,;")):
            found = re.fullmatch(r"\s*(\d{1,9})\s*(?:([-–])\s*(\d{1,9})?\s*)?", part)
            first = int(found[1]) if found else 0
            last = int(found[3] or max(first, MAX_PAGES)) if found and found[2] else first
            if not 0 < first <= last:
                raise WrongCall(f"“{self.pages}” is no range of pages. Write it as 3-7,12.")
            wanted.update(range(first - 1, min(last, MAX_PAGES)))
        return wanted

    @property
    def bar_quantity(self) -> "Quantity | None":
        if self.bar_length is None:
            return None
        from shapedesk.formats.numbers import LENGTHS, quantity, readings

        spellings = set(readings(str(self.bar_length)).values())
        length = quantity(spellings.pop()) if len(spellings) == 1 else None
        unit = length and (length.unit or self.unit)
        if not (length and unit and unit in LENGTHS and 1e-9 < length.value < 1e9):
            raise WrongCall(f"“{self.bar_length}” is no length of a scale bar. Write it as 5 cm.")
        return length._replace(unit="in" if unit in ("inch", "inches", '"', "″") else unit)

    @property
    def print_ratio(self) -> float | None:
        """How many times as large as its drawing a thing is."""
        if self.print_scale is None:
            return None
        number = r"(\d{1,6}(?:[.,]\d{1,9})?)"
        found = re.fullmatch(rf"(?:{number} *[:/] *)?{number}", str(self.print_scale).strip())
        drawn, true = (float(each.replace(",", ".")) for each in found.groups("1")) if found else (0, 0)
        if not (drawn and true):
            raise WrongCall(f"“{self.print_scale}” is no scale of a print. Write it as 1:3.")
        return true / drawn
