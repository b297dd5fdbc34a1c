"""Settle a study from a saved one and the arguments that change it."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from shapedesk.analyses.framework.study_parameters import RIM_LENGTH, SHAPE
from shapedesk.core.errors import WrongCall
from shapedesk.methods.registry import AUTO, TANGENTS, Settings, method_named
from shapedesk.project.project import Project
from shapedesk.project.study import GROUP_BY, Study, study_named
from shapedesk.workflows.columns import column_named, column_names
from shapedesk.workflows.filters import conditions_of


def settled_study(
    project: Project,
    given: str | Study | None,
    method: str | None,
    parameters: Settings | None,
    classifier: str | None,
    options: Mapping[str, Any],
) -> Study:
    """The study that the arguments describe."""
    base = study_named(project, given) if isinstance(given, str) and given else given or Study()
    where, files = options.get("where", ()), options.get("references")
    study = replace(
        base,
        where=(*base.where, *conditions_of(project, where)),
        label_column=options.get("label_column") or base.label_column,
        group_by=base.group_by if options.get("group_by") is None else options["group_by"],
        method=method or base.method,
        parameters={**(base.parameters if method in (None, base.method) else {}), **(parameters or {})},
        classifier=classifier or base.classifier,
        shape=SHAPE.checked(options.get("shape") or base.shape),
        rim_length=options.get("rim_length") or base.rim_length,
        use_size=options.get("use_size") or base.use_size,
        size_column=options.get("size_column") or base.size_column,
        accepted=options.get("accepted") or base.accepted,
    )
    if not 0 <= RIM_LENGTH.checked(study.rim_length) < math.inf:
        raise WrongCall(f"A rim's length is {study.rim_length:g}. It must be a positive number.")
    if study.method != AUTO:
        method_named(TANGENTS.get(study.method, study.method)).settings(study.parameters)
    usual = project.settings.get(GROUP_BY)
    group_by = usual if study.group_by is None and usual in column_names(project) else study.group_by
    files = [files] if isinstance(files, str | Path) else base.references if files is None else files
    return replace(
        study,
        name=study.name * (study == base),  # a changed study is no longer the one of that name
        group_by=column_named(project, group_by) if group_by else "",
        size_column=study.size_column and column_named(project, study.size_column),
        references=None if files is None else tuple(str(Path(each).absolute()) for each in files if each),
    )
