"""A batch gives the same outlines in processes as on threads."""

from shapedesk import Project, import_files
from shapedesk.workflows import retracing
from shapedesk.workflows.correcting.batch import plan_settings, run_batch
from tests.files import photograph


def test_processes_trace_as_threads_do_and_refuse_a_changed_picture(tmp_path, monkeypatch):
    for seed in range(3):
        photograph(tmp_path / "pots" / f"pot{seed}.png", seed=seed)
    project = Project.open(tmp_path / "pots.shapedesk", create=True)
    import_files(project, tmp_path / "pots")
    photograph(tmp_path / "pots" / "pot1.png", seed=9)
    plan = plan_settings(project, project.items, {"smoothing": 0.9})
    on_threads, pools, start = run_batch(project, plan, "Smooth"), [], retracing.worker_processes

    monkeypatch.setattr(retracing, "is_worth_processes", lambda sizes: True)
    monkeypatch.setattr(retracing, "workers_for", lambda sizes: 2)
    monkeypatch.setattr(retracing, "worker_processes", lambda jobs: pools.append(jobs) or start(jobs))
    in_processes = run_batch(project, plan, "Smooth")

    assert pools == [2] and list(in_processes.edit.changes) == ["pot0", "pot2"]
    assert in_processes.edit.changes == on_threads.edit.changes
    assert in_processes.problems == on_threads.problems and "has changed" in in_processes.problems[0]
