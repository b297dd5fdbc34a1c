"""Give, rename and merge classes."""

from collections import Counter
from collections.abc import Iterable

from shapedesk.core.wording import count, folded, natural_order, nfc
from shapedesk.project.edit import Edit
from shapedesk.project.item import LabelSource
from shapedesk.project.project import Project

_NO_CLASS = frozenset(
    {"", "unlabelled", "unlabeled", "unknown", "unsorted", "na", "n/a", "#n/a", "?", "-", "–", "—"}
)


def class_sizes(project: Project) -> dict[str, int]:
    """The number of objects in each class, in the order in which people list classes."""
    sizes = Counter(item.label for item in project.items.values() if item.label)
    return {label: sizes[label] for label in sorted(sizes, key=natural_order)}


def spellings(texts: Iterable[str], existing: Iterable[str] = ()) -> dict[str, str | None]:
    """The class that each text means. Texts that differ only in case or spaces mean one class.

    It keeps its existing spelling, or else takes the commonest.
    """
    known = {folded(label): label for label in existing}
    classes: dict[str, str | None] = {}
    for text, _ in Counter(texts).most_common():
        tidy = " ".join(nfc(text).split())
        classes[text] = None if folded(text) in _NO_CLASS else known.setdefault(folded(text), tidy)
    return classes


def assign(project: Project, ids: Iterable[str], text: str) -> Edit:
    """Put objects in a class by hand.

    Parameters
    ----------
    project
        An open project.
    ids
        The objects.
    text
        The class, in any letter case if it exists already. Empty text takes their class away.

    Returns
    -------
    Edit
        For `Project.apply`.
    """
    ids = list(ids)
    label = spellings([text], class_sizes(project))[text]
    objects = count(len(ids), "object")
    title = f"Put {objects} in {label}" if label else f"Take the class from {objects}"
    return Edit.of(title, ids, label=label, label_source=LabelSource.HAND)


def rename(project: Project, labels: Iterable[str], text: str) -> Edit:
    """Rename classes. Those that end up with one name are merged. Where each came from stays known."""
    old = set(labels)
    others = class_sizes(project).keys() - old
    label = spellings([text], others)[text]
    ids = [item.id for item in project.items.values() if item.label in old]
    verb = "Merge into" if len(old) > 1 or label in others else "Rename to"
    return Edit.of(f"{verb} {label or 'no class'}", ids, label=label)
