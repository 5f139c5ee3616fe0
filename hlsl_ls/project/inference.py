"""Infers the compiler, the language version, 16-bit types, Vulkan and macros such as `HLSL` from what a shader uses.

Only Sema knows what is used: much of it hides in inactive branches, and `a ? b : c` is old HLSL only if `a` is a
vector. So a diagnostic is the evidence, and a flag is kept if compiling with it helps. `infer` always starts from no
guesses, so its answer depends on the files as they are, and never on how they were edited.
"""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Final, NamedTuple

from hlsl_ls.diagnostics.preprocessor import ERROR_DIRECTIVE
from hlsl_ls.diagnostics.rule import Absent, Need, Report, Severity
from hlsl_ls.diagnostics.syntax import SYNTAX_ERROR
from hlsl_ls.options.options import LEGACY_COMPILERS
from hlsl_ls.project.configuration import Compilation, Configuration
from hlsl_ls.project.layers import Layer, defining
from hlsl_ls.source.text import SourceFile

# In the order in which they are tried. DXC is never inferred: where FXC is in force, somebody chose it.
_FIELD_OF_NEED: Final = {
    Need.RESHADE: "compiler",
    Need.FXC: "compiler",
    Need.NATIVE_16_BIT: "native_16_bit",
    Need.SPIRV: "spirv",
    Need.HLSL_2021: "language_version",
    Need.HLSL_2018: "language_version",
}
# Headers shared with C++ test a macro like these, which the build defines for shaders.
_SHADER_SIDE_TEST: Final = re.compile(
    r"(?:ifn?def\s+|defined\s*\(?\s*)((?:[A-Z\d]+_)*(?:HLSL|GPU|SHADER_(?:CODE|SIDE)|[AI]S_SHADER))\b"
)
_LOOP_COUNTER: Final = re.compile(r"\bfor\s*\(\s*\w+\s+(\w+)")
_FEWEST_ERRORS_FOR_MACROS: Final = 5

EDITOR_MACRO: Final = "__INTELLISENSE__"
IN_EDITOR: Final = defining("editor", [EDITOR_MACRO])
# Among the guesses, it takes `IN_EDITOR` away.
AS_BUILT: Final = Layer(f"{EDITOR_MACRO} would cause an error")

Guesses = tuple[Layer, ...]


class Inferred(NamedTuple):
    guesses: Guesses
    # Each need that was tried, kept or not. None stands for the shader-side macros.
    tried: frozenset[Need | None]
    # Every file that a trial read.
    read: frozenset[SourceFile]


def error_count(reports: Iterable[Report]) -> int:
    return sum(report.severity is Severity.ERROR for report in reports)


def _loop_counters(file: SourceFile) -> dict[str, list[int]]:
    """By name: where a `for` declares it."""
    found: dict[str, list[int]] = {}
    for loop in _LOOP_COUNTER.finditer(file.text):
        found.setdefault(loop[1], []).append(loop.start())
    return found


def _need_of(report: Report, counters_in: Callable[[SourceFile], dict[str, list[int]]]) -> Need | None:
    """Before HLSL 2021 a loop's counter is known to the rest of its block."""
    if report.needs is None and report.missing and report.missing.kind is Absent.NAME:
        file, start, _ = report.location
        loops = counters_in(file).get(report.missing.name, [])
        earlier = bisect_left(loops, start)
        is_in_same_function = earlier and file.text.find("\n}", loops[earlier - 1], start) < 0
        return Need.HLSL_2018 if is_in_same_function else None
    return report.needs


def suggestions(configuration: Configuration, reports: Sequence[Report]) -> dict[Need | None, Report]:
    """What is worth a trial, with the first evidence for it. None stands for the shader-side macros."""
    if "defines" in configuration.settled:
        return {}
    counters_in = cache(_loop_counters)
    first = {_need_of(report, counters_in): report for report in reversed(reports)}
    is_dxc = any(options.compiler not in LEGACY_COMPILERS for options in configuration.programs)
    needs: dict[Need | None, Report] = {
        need: first[need]
        for need, field in _FIELD_OF_NEED.items()
        if need in first and field not in configuration.settled and (is_dxc or field == "compiler")
    }
    # The macros go first: without them, a header's C++ may seem to ask for flags.
    evidence = _sign_of_host_code(reports)
    return {None: evidence, **needs} if evidence else needs


def _sign_of_host_code(reports: Sequence[Report]) -> Report | None:
    """An `#error`, or the first of many errors such as C++ causes in a shader."""
    foreign = [report for report in reports if report.rule.unknown_name or report.rule is SYNTAX_ERROR]
    if len(foreign) >= _FEWEST_ERRORS_FOR_MACROS:
        return foreign[0]
    return next((report for report in reports if report.rule is ERROR_DIRECTIVE), None)


def is_inferable(configuration: Configuration, report: Report) -> bool:
    """Whether the report asks for a flag that inference is free to add."""
    return any(suggestions(configuration, [report]))


def tests_editor_macro(files: Iterable[SourceFile]) -> bool:
    return any(EDITOR_MACRO in file.text for file in files)


def infer(compile_with: Callable[[Guesses], Compilation]) -> Inferred:
    inferred, compilation = _infer_flags(compile_with)
    is_defined = EDITOR_MACRO in dict(compilation.configuration.programs[0].defines)
    if not (is_defined and error_count(compilation.reports) and tests_editor_macro(inferred.read)):
        return inferred
    # What it turns on is often written for Visual Studio's C++ parser, and no build ever reads that.
    plain, as_built = _infer_flags(lambda guesses: compile_with((AS_BUILT, *guesses)))
    guesses = inferred.guesses if _errors(compilation) <= _errors(as_built) else (AS_BUILT, *plain.guesses)
    return Inferred(guesses, inferred.tried | plain.tried, inferred.read | plain.read)


def _errors(compilation: Compilation) -> set[object]:
    return {(report.rule, report.location) for report in compilation.reports if report.severity is Severity.ERROR}


def _infer_flags(compile_with: Callable[[Guesses], Compilation]) -> tuple[Inferred, Compilation]:
    current = compile_with(())
    kept: dict[str, Layer] = {}
    tried: set[Need | None] = set()
    refuted: set[Need | None] = set()
    read = set(_files(current))

    def trial(guess: Layer) -> Compilation:
        compilation = compile_with((*kept.values(), guess))
        read.update(_files(compilation))
        return compilation

    while True:
        open_needs = (
            (need, evidence)
            for need, evidence in suggestions(current.configuration, current.reports).items()
            if need not in refuted and (_FIELD_OF_NEED[need] if need else "defines") not in kept
        )
        need, evidence = next(open_needs, (None, None))
        if evidence is None:
            return Inferred(tuple(kept.values()), frozenset(tried), frozenset(read)), current
        tried.add(need)
        guess = _flag_guess(need, evidence, current.configuration) if need else _macro_guess(current, trial)
        after = trial(guess) if guess else current
        if guess and _helps(need, evidence, current.reports, after.reports):
            kept[_FIELD_OF_NEED[need] if need else "defines"], current = guess, after
            refuted.clear()
        else:
            refuted.add(need)


def _files(compilation: Compilation) -> Iterator[SourceFile]:
    return (file for unit, _ in compilation.units for file in unit.files.values())


def _flag_guess(need: Need, evidence: Report, configuration: Configuration) -> Layer:
    file, start, _ = evidence.location
    flags: tuple[str, ...] = need.value
    if need is Need.SPIRV and "vulkan_environment" not in configuration.settled:
        flags += ("-fspv-target-env=vulkan1.3",)  # The default one has neither waves nor rays.
    line = file.line_text(file.line_of(start)).strip()
    return Layer(f"inferred from {os.path.basename(file.path)}: {line[:60]}", flags)


def _macro_guess(current: Compilation, trial: Callable[[Layer], Compilation]) -> Layer | None:
    tests = _shader_side_tests(current)
    if not tests:
        return None
    origin, macros = f"inferred from {tests[min(tests)]}", sorted(tests)
    # `APP_GPU` may lead to a header that tests `APP_HLSL`.
    return defining(origin, macros + sorted(_shader_side_tests(trial(defining(origin, macros)))))


def _shader_side_tests(compilation: Compilation) -> dict[str, str]:
    """The macros of that kind that are tested and never defined, each with a place that tests it."""
    return {
        test[1]: f"{os.path.basename(path)}: {test[0]}"
        for unit, _ in compilation.units
        for path, file in unit.files.items()
        for test in _SHADER_SIDE_TEST.finditer(file.text)
        if unit.macro_text(test[1]) is None
    }


def _helps(need: Need | None, evidence: Report, before: Sequence[Report], after: Sequence[Report]) -> bool:
    if need is None:
        return 2 * error_count(after) <= error_count(before)
    if need is Need.HLSL_2018:
        is_better = (error_count(after), len(after)) < (error_count(before), len(before))
        return is_better and all(report.needs is not Need.HLSL_2021 for report in after)
    if need is Need.FXC and sum(report.needs is Need.DXC for report in after) > error_count(before):
        return False  # DXC passes over a technique, so a shader of model 6 may have one.
    # Such evidence is proof, even if the flag then uncovers other mistakes.
    return not any(
        report.location == evidence.location and _need_of(report, _loop_counters) is need for report in after
    )
