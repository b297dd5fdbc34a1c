"""The commands that morph, explore and report."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shapedesk.cli.console import ProjectPath, open_project, progress_bar, say
from shapedesk.cli.method_flags import with_method_flags
from shapedesk.core.progress import Progress
from shapedesk.methods.registry import METHODS, PATHS

if TYPE_CHECKING:
    from shapedesk.figures.chart import Chart
    from shapedesk.project.project import Project

commands = typer.Typer()


def _one_of(names: Sequence[str], words: str, metavar: str = "M") -> Any:
    def known(name: str | None) -> str | None:
        if name is not None and name not in names:
            raise typer.BadParameter(f"{name} is not one of {', '.join(names)}.")
        return name

    return typer.Option(metavar=metavar, callback=known, help=f"{words}: {', '.join(names)}.")


def _file(words: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar="FILE", help=words)


Parameters = dict[str, Any]
Distance = Annotated[str | None, _one_of(list(METHODS), "The distance")]
Space = Annotated[str | None, _one_of([*METHODS, "tangent-closed", "tangent-open"], "The shape space")]
Figure = Annotated[
    Path | None, _file("A figure (.svg, .pdf, .png) or its numbers (.csv, .xlsx).", "--output", "-o")
]
Marks = Annotated[str, _one_of(["dots", "silhouettes", "photographs"], "How objects are shown", "HOW")]
ColourBy = Annotated[str | None, typer.Option(metavar="COLUMN", help="Colour by a column, and not by class.")]
Permutations = Annotated[int, typer.Option(min=9, max=999_999, metavar="N", help="How many shuffles to try.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same shuffles.")]


class Variables(StrEnum):
    FOURIER = "fourier"
    SCORES = "scores"
    COORDINATES = "coordinates"
    SIZE = "size"


@commands.command()
@with_method_flags
def morph(
    project: ProjectPath,
    ids: Annotated[list[str], typer.Argument(metavar="ID ID...", help="Two objects, or more for a series.")],
    output: Annotated[
        Path,
        _file(
            "An animation (.gif), the steps (.svg, .pdf, .png) or their outlines (.csv).", "--output", "-o"
        ),
    ],
    parameters: Parameters,
    path: Annotated[str | None, _one_of(list(PATHS), "The kind of path", "P")] = None,
    steps: Annotated[
        int, typer.Option(min=2, max=1000, metavar="N", help="Shapes in each leg, with both ends.")
    ] = 7,
    means: Annotated[
        bool, typer.Option("--means", help="The names are classes: morph their mean shapes.")
    ] = False,
    matched: Annotated[bool, typer.Option("--matched", help="Mark the matched points.")] = False,
    grid: Annotated[bool, typer.Option(help="Draw the grid that LDDMM bends.")] = True,
) -> None:
    """Turn one shape into another, step by step."""
    from shapedesk.workflows.exploring import morphing
    from shapedesk.workflows.exploring.output import check_target

    if len(ids) < 2:
        raise typer.BadParameter("Give at least two ids.")
    opened = open_project(project)
    check_target(opened, output, morphing.SUFFIXES)
    with progress_bar() as progress:
        stops = [morphing.Stop(id, means) for id in ids]
        series = morphing.morph_series(opened, stops, path, steps, parameters, progress)
        series.save(opened, output, matched, grid, progress)
    if series.far_turn:
        say(series.far_turn.warning)
    print(f"{series.summary}\nWrote {output}.")


@commands.command()
@with_method_flags
def report(
    project: ProjectPath,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write index.html.")
    ],
    parameters: Parameters,
    method: Annotated[str | None, _one_of(list(METHODS), "One method for everything")] = None,
) -> None:
    """Write one web page with the collection, scores, means, shape space, tree and methods."""
    from shapedesk.workflows.exploring.report import write_report

    with progress_bar() as progress:
        page = write_report(open_project(project), output, method, parameters, method or "auto", progress)
    print(f"Wrote {page}.")


@commands.command()
@with_method_flags
def means(
    project: ProjectPath,
    parameters: Parameters,
    output: Figure = None,
    kind: Annotated[
        str | None, _one_of(["srvf-closed", "srvf-open", "linear"], "The kind of mean", "K")
    ] = None,
    classes: Annotated[
        list[str] | None, typer.Option("--class", metavar="NAME", help="Only this class. Repeatable.")
    ] = None,
    ids: Annotated[
        list[str] | None, typer.Option("--id", metavar="ID", help="Average these objects. Repeatable.")
    ] = None,
    members: Annotated[Path | None, _file("The most and least typical members.")] = None,
) -> None:
    """Average each class, and find its most and least typical members."""
    from shapedesk.workflows.exploring.means import mean_shapes

    if ids and classes:
        raise typer.BadParameter("Give --class or --id, not both.")
    with _job(project, output, members) as job:
        found = mean_shapes(job.project, kind, parameters, classes, ids or None, job.progress)
        job.show(found.chart(), output)
        job.also(found.typical_chart, members)
        job.lines += [
            f"{mean.name}: most typical {mean.members[0].id}, least typical {mean.members[-1].id}"
            for mean in found.means
        ]


@commands.command()
@with_method_flags
def space(
    project: ProjectPath,
    parameters: Parameters,
    output: Figure = None,
    method: Space = None,
    axes: Annotated[str, typer.Option(metavar="A,B[,C]", help="Two axes or three, from 1.")] = "1,2",
    colour_by: ColourBy = None,
    marks: Marks = "dots",
    hulls: Annotated[bool, typer.Option(help="Draw a line round each class.")] = True,
    backdrop: Annotated[bool, typer.Option("--backdrop", help="Show the shape at each place.")] = False,
    along: Annotated[Path | None, _file("The shapes along each axis.")] = None,
    scree: Annotated[Path | None, _file("The scree plot.")] = None,
) -> None:
    """Map the collection on its principal components or principal coordinates."""
    from shapedesk.workflows.exploring.space import shape_space

    if not all(each.strip().isdecimal() for each in axes.split(",")):
        raise typer.BadParameter("--axes takes numbers, such as 1,2 or 1,2,3.")
    with _job(project, output, along, scree) as job:
        found, chosen = (
            shape_space(job.project, method, parameters, job.progress),
            [int(each) - 1 for each in axes.split(",")],
        )
        job.show(found.chart(job.project, chosen, colour_by, marks, hulls, backdrop), output)
        job.also(found.axes_chart, along)
        job.also(found.scree_chart, scree)


@commands.command()
@with_method_flags
def heatmap(
    project: ProjectPath,
    parameters: Parameters,
    output: Annotated[
        Path, _file("A figure (.svg, .pdf, .png) or its numbers (.csv, .xlsx).", "--output", "-o")
    ],
    method: Distance = None,
    averages: Annotated[
        bool, typer.Option("--averages", help="Average the distances between classes.")
    ] = False,
) -> None:
    """Draw the distances between objects in order of class, or between classes."""
    from shapedesk.workflows.exploring.matrix import class_distances, object_distances

    with _job(project, output) as job:
        measure = class_distances if averages else object_distances
        job.show(measure(job.project, method, parameters, job.progress).chart(), output)


@commands.command()
@with_method_flags
def tree(
    project: ProjectPath,
    parameters: Parameters,
    output: Annotated[
        Path | None,
        _file("A figure (.svg, .pdf, .png), the distances (.csv) or Newick (.nwk).", "--output", "-o"),
    ] = None,
    method: Distance = None,
    root: Annotated[
        str | None, typer.Option(metavar="CLASS", help="Root on this class, and not at the midpoint.")
    ] = None,
) -> None:
    """Join the classes into a tree, and print it as Newick."""
    from shapedesk.workflows.exploring.matrix import class_tree
    from shapedesk.workflows.exploring.output import NEWICK_SUFFIXES, save_text

    newick = output if output and output.suffix.lower() in NEWICK_SUFFIXES else None
    with _job(project, figure := None if newick else output) as job:
        found = class_tree(job.project, method, parameters, root, job.progress)
        job.also(found.chart, figure)
        job.lines.append(found.newick.strip())
        if newick:
            save_text(job.project, found.newick, newick)


@commands.command()
def agreement(
    project: ProjectPath,
    output: Figure = None,
    methods: Annotated[
        list[str] | None, typer.Option("--method", metavar="M", help="Only this method. Repeatable.")
    ] = None,
    objects: Annotated[
        bool, typer.Option("--objects", help="Correlate objects' distances, not class averages.")
    ] = False,
) -> None:
    """Correlate the methods' distances with each other."""
    from shapedesk.workflows.exploring.matrix import method_agreement

    with _job(project, output) as job:
        job.show(chart := method_agreement(job.project, methods, job.progress).chart(not objects), output)
        job.lines += [f"{name:12}" + "".join(f"{r:6.2f}" for r in row) for name, *row in chart.numbers()[1]]


@commands.command()
@with_method_flags
def clusters(
    project: ProjectPath,
    parameters: Parameters,
    output: Figure = None,
    method: Distance = None,
    groups: Annotated[
        int | None, typer.Option(min=1, max=200, metavar="N", help="How many. [default: the clearest]")
    ] = None,
    linkage: Annotated[str, _one_of(["ward", "average", "complete"], "How groups are joined", "L")] = "ward",
    make_classes: Annotated[
        bool, typer.Option("--make-classes", help="Give each object without a class its group.")
    ] = False,
) -> None:
    """Find groups of like objects in a dendrogram."""
    from shapedesk.workflows.exploring.clusters import find_groups

    with _job(project, output) as job:
        found = find_groups(job.project, method, parameters, linkage, job.progress)
        job.show(found.chart(groups), output)
        if make_classes:
            step = job.project.apply(found.as_classes(job.project, groups))
            job.lines.append(f"Objects that were given a class: {len(step.done.changes):,}.")


@commands.command()
@with_method_flags
def permanova(
    project: ProjectPath,
    parameters: Parameters,
    output: Figure = None,
    method: Distance = None,
    permutations: Permutations = 999,
    seed: Seed = 0,
    spread: Annotated[Path | None, _file("Each class's spread.")] = None,
) -> None:
    """Test whether the classes differ, overall and in pairs, and compare their spreads."""
    from shapedesk.workflows.exploring.differences import class_differences

    with _job(project, output, spread) as job:
        found = class_differences(job.project, method, parameters, permutations, seed, job.progress)
        job.show(found.chart(), output)
        job.also(found.spread_chart, spread)
        job.lines.append(found.spread_verdict)


@commands.command()
@with_method_flags
def power(
    project: ProjectPath,
    parameters: Parameters,
    output: Figure = None,
    example: Annotated[str | None, typer.Option(metavar="ID", help="The object to rebuild.")] = None,
    rebuilt: Annotated[Path | None, _file("One object, drawn from ever more harmonics.")] = None,
) -> None:
    """Find how many elliptic Fourier harmonics the outlines need."""
    from shapedesk.workflows.exploring.morphometrics import harmonic_power

    with _job(project, output, rebuilt) as job:
        found = harmonic_power(job.project, example, parameters, job.progress)
        job.show(found.chart(), output)
        job.also(found.rebuilt_chart, rebuilt)


@commands.command()
@with_method_flags
def allometry(
    project: ProjectPath,
    parameters: Parameters,
    output: Figure = None,
    method: Space = None,
    size_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Sizes from the catalogue.")
    ] = None,
    colour_by: ColourBy = None,
    permutations: Permutations = 999,
    seed: Seed = 0,
) -> None:
    """Test whether shape changes with size."""
    from shapedesk.workflows.exploring.morphometrics import allometry

    with _job(project, output) as job:
        found = allometry(job.project, method, parameters, size_column, permutations, seed, job.progress)
        job.show(found.chart(job.project, colour_by), output)


@commands.command()
@with_method_flags
def discriminants(
    project: ProjectPath,
    parameters: Parameters,
    output: Figure = None,
    method: Space = None,
    mistakes: Annotated[Path | None, _file("The confusion matrix.")] = None,
) -> None:
    """Part the classes by linear discriminants, checked by leaving out each object."""
    from shapedesk.workflows.exploring.morphometrics import discriminant_analysis

    with _job(project, output, mistakes) as job:
        found = discriminant_analysis(job.project, method, parameters, job.progress)
        job.show(found.chart(job.project), output)
        job.also(lambda: found.confusion_chart(job.project), mistakes)


@commands.command()
@with_method_flags
def variables(
    project: ProjectPath,
    what: Variables,
    output: Annotated[Path, _file("A table (.csv, .xlsx).", "--output", "-o")],
    parameters: Parameters,
    method: Space = None,
) -> None:
    """Export Fourier coefficients, scores, aligned coordinates or sizes, with the catalogue's columns."""
    from shapedesk.workflows.exploring.output import check_target, save_table
    from shapedesk.workflows.exploring.tables import shape_variables
    from shapedesk.workflows.export import TABLE_SUFFIXES

    with _job(project) as job:
        check_target(job.project, output, TABLE_SUFFIXES)
        table = shape_variables(job.project, what, method, parameters, job.progress)
        save_table(job.project, table, output, job.progress)
        job.lines.append(f"Wrote {output}.")


class _Job:
    def __init__(self, project: "Project", progress: Progress) -> None:
        self.project, self.progress = project, progress
        self.lines: list[str] = []

    def show(self, chart: "Chart", path: Path | None) -> None:
        self.lines.append(chart.caption)
        self.also(lambda: chart, path)

    def also(self, draw: Callable[[], "Chart"], path: Path | None) -> None:
        from shapedesk.workflows.exploring.output import save_chart

        if path:
            save_chart(self.project, draw(), path, self.progress)
            self.progress.remark(f"Wrote {path}.")


@contextmanager
def _job(project: Path, *figures: Path | None) -> Iterator[_Job]:
    """Refuses a bad file name before the work, and prints the job's lines after it."""
    from shapedesk.workflows.exploring.output import check_target

    opened = open_project(project)
    for figure in filter(None, figures):
        check_target(opened, figure)
    with progress_bar() as progress:
        yield (job := _Job(opened, progress))
    print("\n".join(job.lines))
