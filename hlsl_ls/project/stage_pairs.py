"""Checks against each other the stages that are compiled apart: those of an engine's pass, and `hlsl.pipelines`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hlsl_ls.analysis.reports import located, reports
from hlsl_ls.analysis.unit import Unit
from hlsl_ls.diagnostics.rule import Report, Severity
from hlsl_ls.hazards.stage_mismatch import Shader, mismatches, neighbours
from hlsl_ls.options.stages import Stage
from hlsl_ls.project.configuration import Configuration
from hlsl_ls.project.project import Project
from hlsl_ls.project.reading import mistake
from hlsl_ls.project.sources.pipelines import Pipeline
from hlsl_ls.sema.entries import find_entries


class StageCheck(NamedTuple):
    reports: list[Report]
    # The other stages' files and their includes, on which the reports depend too.
    reads: set[str]


class _Member(NamedTuple):
    """A stage of a pipeline. `shader` is None if the unit has no such entry."""

    unit: Unit
    shader: Shader | None


def check_stages(project: Project, configuration: Configuration, units: Sequence[Unit]) -> StageCheck:
    """Finds the inputs of this file's entries that the stage before does not supply. `units` are its programs'."""
    found = StageCheck([], set())
    if configuration.includer is None and len(units) == len(configuration.programs):
        for entries in configuration.plan.passes():
            members = [_member(units[entry.program], entry.stage, entry.name) for entry in entries]
            found.reports.extend(_mismatches(members, configuration.path))
    for pipeline in project.pipelines_of(configuration.path):
        members = []
        for stage in pipeline.stages:
            if unit := project.unit_of_stage(stage):
                members.append(_member(unit, stage.stage, stage.entry))
                found.reads.update(unit.files)
                if members[-1].shader is None and not unit.is_incomplete:
                    found.reports.append(_unchecked(pipeline, f"'{stage.path}' has no such {stage.stage.value} entry"))
            else:
                found.reads.add(stage.path)
                found.reports.append(_unchecked(pipeline, f"'{stage.path}' cannot be read"))
        if len(members) == len(pipeline.stages):
            found.reports.extend(_mismatches(members, configuration.path))
    return found


def _unchecked(pipeline: Pipeline, reason: str) -> Report:
    return mistake(pipeline.location, f"the pipeline '{pipeline.name}' is not checked, since {reason}")


def _mismatches(members: Sequence[_Member], path: str) -> Iterator[Report]:
    """None if a stage is broken or unknown, since the wrong stages would then be neighbours."""
    shaders = {shader.entry.stage: shader for _, shader in members if shader}
    if len(shaders) < len(members):
        return
    units = {shader.entry.stage: unit for unit, shader in members if shader}
    for earlier, later in neighbours(shaders.values()):
        unit = units[later.entry.stage]
        found = list(mismatches(earlier, later)) if unit.file.path == path else []
        if found and _is_sound(unit) and _is_sound(units[earlier.entry.stage]):
            yield from located(unit, found)


def _member(unit: Unit, stage: Stage, name: str | None) -> _Member:
    """With no `name`, the entry is the unit's only one of that stage."""
    entries = [entry for entry in find_entries(unit) if entry.stage is stage and name in (None, entry.function.name)]
    return _Member(unit, Shader(unit, entries[0]) if len(entries) == 1 else None)


def _is_sound(unit: Unit) -> bool:
    return not unit.is_incomplete and not any(report.severity is Severity.ERROR for report in reports(unit))
