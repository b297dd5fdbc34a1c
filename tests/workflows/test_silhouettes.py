from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from shapedesk.analyses.framework.selection import select
from shapedesk.core.errors import ShapedeskError
from shapedesk.geometry.outline import Outline
from shapedesk.project.edit import Edit
from shapedesk.project.item import Part, Review
from shapedesk.project.project import Project
from shapedesk.workflows.correcting.image_cache import ImageCache
from shapedesk.workflows.correcting.pending import PendingCorrections
from shapedesk.workflows.correcting.vessels import switch_vessels
from shapedesk.workflows.importing.options import ImportOptions
from shapedesk.workflows.importing.run import import_files
from shapedesk.workflows.merging import plan_merge
from shapedesk.workflows.packing import pack, read_pack, save_copy
from shapedesk.workflows.thumbnails import thumbnail
from tests.extraction.vessels.test_handles import pictured
from tests.scenes import vessel

NAMES = ("mug", "skyphos", "jar")


@pytest.fixture(params=["pictures", "coordinates"])
def source(request, tmp_path):
    if request.param == "coordinates":
        rows = [f"{name},{x},{y}" for name in NAMES for x, y in vessel(name)[0].exterior.coords]
        (path := tmp_path / "pots.csv").write_text("\n".join(["id,x,y", *rows]))
        return path
    (folder := tmp_path / "pots").mkdir()
    for name in NAMES:
        Image.fromarray(pictured(*vessel(name))[0].pixels).save(folder / f"{name}.png")
    return folder


@pytest.fixture
def project(empty_project, source):
    import_files(empty_project, source, ImportOptions(vessel=True))
    return empty_project


def width(outline):
    return np.ptp(outline.points[:, 0])


def forget(project):
    project.apply(Edit("Forget", {id: {"silhouette": None} for id in project.items}))


def test_a_study_compares_silhouettes_only_if_asked(project):
    for shape, which in (("silhouette", 0), (None, 1)):
        items = select(Project.open(project.path), shape=shape).items
        for name in NAMES:
            assert width(items[name].outline) == pytest.approx(
                np.ptp(vessel(name)[which].bounds[::2]), rel=0.03
            )
    assert replace(project.item("mug"), part=Part.FRAGMENT).with_handles is None


def test_it_follows_a_correction_its_undoing_and_the_switch(project):
    before, pending = project.item("mug").silhouette, PendingCorrections(ImageCache(project))
    state = pending.add("mug", replace(pending.recipe("mug"), rotation=90))
    pending.trace("mug")
    assert width(project.item("mug").silhouette) == pytest.approx(500, rel=0.01)
    pending.restore("mug", state)
    assert project.item("mug").silhouette == before
    project.apply(switch_vessels(project, False).edit)
    assert project.item("mug").silhouette is None
    assert not project.item("mug").lacks_handles


def test_importing_again_brings_it_and_changes_nothing_else(project, source):
    wanted = dict(project.items)
    forget(project)
    with pytest.raises(ShapedeskError, match="Import their files again"):
        select(project, shape="silhouette")
    squashed = Outline.of(wanted["jar"].outline.points * (0.9, 1))
    project.apply(Edit("Edit", {"mug": {"review": Review.ACCEPTED}, "jar": {"outline": squashed}}))
    framed = thumbnail(project, project.item("mug")).points

    report = import_files(project, source)
    assert not (report.changes or report.conflicts or report.skipped)
    for name in ("mug", "skyphos"):
        assert project.item(name).outline == wanted[name].outline
        assert np.allclose(project.item(name).silhouette.points, wanted[name].silhouette.points)
    assert project.item("mug").accepted
    assert np.array_equal(thumbnail(project, project.item("mug")).points, framed)
    assert (project.item("jar").outline, project.item("jar").silhouette) == (squashed, None)
    assert any("traced differently" in remark and "jar" in remark for remark in report.remarks)


def test_it_travels_in_a_pack_and_a_copy_without_it_is_no_conflict(project, tmp_path):
    pack(project, packed := tmp_path / "pots.zip")
    assert read_pack(packed).item("mug").silhouette == project.item("mug").silhouette
    save_copy(project, copy := tmp_path / "theirs.shapedesk")
    forget(Project.open(copy))
    report = plan_merge(project, copy)
    assert not (report.changes or report.conflicts)
    report.store(project)
    assert all(item.silhouette for item in project.items.values())
