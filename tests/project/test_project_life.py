"""Random imports, edits, exports, packs and merges on two copies of a project.

The test keeps its own account of each value that a person set, and of which of those the other side has seen.
"""

import csv
import itertools
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from shapedesk.project.edit import Edit
from shapedesk.project.project import Project
from shapedesk.workflows.columns import set_cells
from shapedesk.workflows.export import export_objects
from shapedesk.workflows.labels import assign
from shapedesk.workflows.packing import open_or_unpack, pack
from tests.files import bring, lobed, long_rows, merged, project_of, write

SIDES, IDS = st.sampled_from([0, 1]), st.sampled_from("ab")
FIELDS = ("class", "site", "note")
WORDS = st.sampled_from(["red", "green", "blue", ""])


def values(project):
    return {
        (id, field): text
        for id, item in project.items.items()
        for field, text in zip(
            FIELDS, (item.label or "", item.columns.get("site", ""), item.note), strict=True
        )
    }


class Life(RuleBasedStateMachine):
    @initialize()
    def begin(self):
        self.scratch = tempfile.TemporaryDirectory()
        self.folder, self.numbers = Path(self.scratch.name), itertools.count()
        first = project_of(self.folder, "abcd")
        bring(first, write(self.folder / "first.csv", [["id", "site"], ["a", "red"]]))
        pack(first, self.folder / "out.zip")
        self.projects = [first, open_or_unpack(self.folder / "out.zip")]
        self.own = [{}, {}]  # for each side, the number of the act that set each of a person's values
        self.seen = [set(), set()]  # the acts that each side knows of
        self.removed = [set(), set()]
        self.catalogues, self.exports, self.packs = {}, [], []

    def teardown(self):
        if hasattr(self, "scratch"):
            self.scratch.cleanup()

    def new_word(self, side, key):
        act = next(self.numbers)
        self.own[side][key] = act
        self.seen[side].add(act)
        return f"word{act}"

    def take_in(self, side, action, known=frozenset()):
        """Do it twice. `known` holds the acts that whoever made the source had seen, and so may replace."""
        project = self.projects[side]
        before, report = values(project), action()
        after = values(project)
        assert not report.skipped
        assert project.items.keys() == set("abcd") - self.removed[side]
        listed = {(each.id, each.what) for each in report.changes}
        assert {key for key in before if before[key] != after[key]} == listed & before.keys()
        contested = {(each.id, each.what) for each in report.merge.conflicts}
        for key, act in list(self.own[side].items()):
            if after[key] != before[key]:
                assert key in contested or act in known
                del self.own[side][key]
        stored = project.collection
        again = action()
        assert not (again.changes or again.added)
        assert project.collection == stored
        assert len(again.conflicts) == len(report.conflicts)
        return report, before, after

    @rule(side=SIDES, id=IDS, field=st.sampled_from(FIELDS), is_undone=st.booleans())
    def edit(self, side, id, field, is_undone):
        project = self.projects[side]
        if id in project.items:
            word = "slip" if is_undone else self.new_word(side, (id, field))
            edits = {
                "class": assign(project, id, word),
                "site": set_cells(project, id, "site", word),
                "note": Edit.of("Note", id, note=word),
            }
            step = project.apply(edits[field])
            if is_undone:
                project.apply(step.undo)

    @precondition(lambda self: not any(self.removed))
    @rule(side=SIDES, chance=st.integers(0, 3))
    def remove(self, side, chance):
        if not chance:
            self.projects[side].apply(Edit("Remove", removed=("b",)))
            self.removed[side].add("b")
            self.own[side] = {key: act for key, act in self.own[side].items() if key[0] != "b"}

    @rule(
        side=SIDES,
        name=st.sampled_from("xy"),
        id=IDS,
        column=st.sampled_from([1, 2]),
        word=WORDS,
        keep=st.sampled_from([None, None, "mine", "theirs"]),
    )
    def import_a_catalogue(self, side, name, id, column, word, keep):
        rows = self.catalogues.setdefault(name, {each: [each, "", ""] for each in "ab"})
        rows[id][column] = word
        file = write(self.folder / f"{name}.csv", [["id", "class", "site"], *rows.values()])
        self.take_in(side, lambda: bring(self.projects[side], file, keep=keep))

    @rule(side=SIDES, word=WORDS, seed=st.sampled_from([0, 7]))
    def import_the_outlines(self, side, word, seed):
        objects = {id: ("", lobed(3, number, 24)) for number, id in enumerate("abcd")}
        objects["a"] = (word, lobed(3, seed, 24))
        file = write(self.folder / "shapes.csv", [["id", "class", "x", "y"], *long_rows(objects)])
        self.take_in(side, lambda: bring(self.projects[side], file))

    @rule(side=SIDES)
    def export(self, side):
        export_objects(self.projects[side], file := self.folder / f"export {next(self.numbers)}.csv")
        self.exports.append((side, file, frozenset(self.seen[side]), set()))

    @precondition(lambda self: self.exports)
    @rule(data=st.data(), field=st.sampled_from(FIELDS), is_edited=st.booleans())
    def import_an_export(self, data, field, is_edited):
        side, file, known, typed = data.draw(st.sampled_from(self.exports))
        with file.open(encoding="utf-8-sig", newline="") as text:
            rows = list(csv.DictReader(text))
        act = next(self.numbers)
        if is_edited:
            rows[0][field] = f"word{act}"
        header = list(rows[0])
        write(file, [header, *([row.get(name, "") for name in header] for row in rows)])
        report, before, after = self.take_in(side, lambda: bring(self.projects[side], file), known | typed)
        key = ("a", field)
        assert {each for each in before if before[each] != after[each]} <= {key} or typed
        if is_edited:
            assert after[key] == f"word{act}" or key in {(each.id, each.what) for each in report.conflicts}
            typed.add(act)
            if after[key] != before[key]:
                self.own[side][key] = act
                self.seen[side].add(act)

    @rule(side=SIDES)
    def make_a_pack(self, side):
        pack(self.projects[side], file := self.folder / f"pack {next(self.numbers)}.zip")
        self.packs.append((1 - side, file, frozenset(self.seen[side]), dict(self.own[side])))

    @precondition(lambda self: self.packs)
    @rule(data=st.data(), keep=st.sampled_from([None, None, "mine", "theirs"]))
    def merge_a_pack(self, data, keep):
        self.merge(*data.draw(st.sampled_from(self.packs)), keep)

    @rule(side=SIDES, keep=st.sampled_from([None, None, "mine", "theirs"]))
    def merge_their_project(self, side, keep):
        self.merge(
            side, self.projects[1 - side].path, frozenset(self.seen[1 - side]), dict(self.own[1 - side]), keep
        )

    def merge(self, side, file, known, their_own, keep):
        report, _, after = self.take_in(side, lambda: merged(self.projects[side], file, keep), known)
        contested = {(each.id, each.what) for each in report.merge.conflicts}
        for key, act in their_own.items():
            if key in after and after[key] == f"word{act}":
                self.own[side][key] = act
            elif key in after:  # their work is never dropped in silence either
                assert key in contested or act in self.seen[side]
        open_acts = {their_own.get((each.id, each.what)) for each in report.conflicts}
        self.seen[side] |= known - open_acts

    @invariant()
    def the_files_hold_what_is_in_memory(self):
        for project in self.projects:
            stored = Project.open(project.path)
            assert stored.collection == project.collection
            assert [(each.history, each.bases) for each in stored.items.values()] == [
                (each.history, each.bases) for each in project.items.values()
            ]


TestLife = Life.TestCase
TestLife.settings = settings(
    max_examples=40, stateful_step_count=25, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
)
