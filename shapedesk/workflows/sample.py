"""The sample project: synthetic vases, drawn and imported as a user's photographs would be."""

from pathlib import Path

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.folders import home_folder
from shapedesk.core.progress import QUIET, Progress
from shapedesk.demo.collection import draw_collection
from shapedesk.project.edit import Edit
from shapedesk.project.project import SUFFIX, Project
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.run import import_files

# The setting that marks the sample. It holds the seed, and whether the sample is complete.
SYNTHETIC = "synthetic"


def build_sample(path: str | Path | None = None, seed: int = 0, progress: Progress = QUIET) -> Project:
    """Make the sample, or open it with the user's edits if it is there already."""
    path = Path(path or home_folder() / "sample" / f"Synthetic vases{SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ShapedeskError(f"{path.parent} cannot be made: {error.strerror}.") from error
    folder = path.with_name(f"{path.stem} photographs")
    project = Project.open(path, create=True)
    state = project.settings.get(SYNTHETIC)
    if state is None and (project.items or folder.exists()):
        taken = path if project.items else folder
        raise ShapedeskError(f"{taken} is in use already. Give the sample another name.")
    if state and state["seed"] != seed:
        raise ShapedeskError(
            f"{path} holds the sample with seed {state['seed']}. Give this one another name."
        )
    if not (state and state["complete"] and folder.exists()):
        project.apply(Edit("Sample", settings={SYNTHETIC: {"seed": seed, "complete": False}}))
        draw_collection(folder, seed=seed, progress=progress)
        import_files(project, folder, ImportOptions(vessel=True), progress)
        project.apply(Edit("Sample", settings={SYNTHETIC: {"seed": seed, "complete": True}}))
    return project
