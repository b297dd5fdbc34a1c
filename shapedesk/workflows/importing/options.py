"""What the user says about an import, and what the import says back."""

from dataclasses import dataclass, field

from shapedesk.core.wording import count


@dataclass(frozen=True)
class ImportOptions:
    vessel: bool = False  # remove handles and make symmetric
    upright: bool = False
    split: bool = False  # take every object in a picture
    open: bool = False  # imported coordinates are open curves
    class_level: int | None = None  # which level of sub-folders names the classes, from 1; 0 for none
    id_column: str | None = None
    label_column: str | None = None  # "" for none
    sheet: str | None = None
    encoding: str | None = None
    tps_parts: str | None = None
    unit: str | None = None  # of a TPS file's scale, or of a table's coordinates
    overwrite: bool = False  # let a catalogue replace classes that were set by hand


@dataclass
class ImportReport:
    added: list[str] = field(default_factory=list)
    updated: set[str] = field(default_factory=set)
    known: int = 0
    skipped: list[str] = field(default_factory=list)  # what should have come in, and why it did not
    remarks: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        parts = [f"added {count(len(self.added), 'object')}"] * bool(self.added)
        if updated := len(self.updated.difference(self.added)):
            parts.append(f"updated {count(updated, 'object')}")
        parts = parts or ["nothing new"]
        if self.known:
            parts.append(f"{self.known:,} already there")
        if self.skipped:
            parts.append(f"{len(self.skipped):,} skipped")
        return ", ".join(parts).capitalize() + "."
