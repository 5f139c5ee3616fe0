"""Which errors of a permutation that nobody declared are wrong however the other switches stand.

Such a permutation may never be built. Its branch may count on another switch, on a macro of the host or on another
compiler, and then its errors say nothing. Three kinds remain, inside the branch: bad syntax, a name that is a slip of
the finger, and a type error among names that no skipped text declares otherwise.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Final

from hlsl_ls.analysis.unit import Unit
from hlsl_ls.diagnostics import declarations, expressions
from hlsl_ls.diagnostics.preprocessor import BAD_DIRECTIVE, INTERNAL_ERROR
from hlsl_ls.diagnostics.rule import Report, Severity
from hlsl_ls.diagnostics.syntax import SYNTAX_ERROR
from hlsl_ls.preprocess.branches import Branch
from hlsl_ls.preprocess.events import Inactive
from hlsl_ls.preprocess.tokens import NAME
from hlsl_ls.project.glances import declared_in
from hlsl_ls.project.permutations.branches import names_around
from hlsl_ls.source.lexing import without_comments

_TYPE_ERRORS: Final = (
    expressions.INVALID_CONVERSION,
    expressions.INVALID_OPERAND,
    expressions.INVALID_SWIZZLE,
    expressions.INVALID_SUBSCRIPT,
    expressions.INVALID_CONSTRUCTOR,
    expressions.ELEMENT_COUNT,
    expressions.NOT_ASSIGNABLE,
    expressions.NO_MATCHING_OVERLOAD,
    expressions.NOT_CALLABLE,
    declarations.RETURN_MISMATCH,
)
# The compilers of these platforms take HLSL with a syntax of their own.
_OTHER_COMPILER: Final = re.compile(
    r"(?<![A-Z\d])(?:(?:X|XBOX)?360|XENON|PS[345]|PSP2|PSSL|ORBIS|PROSPERO|GLSL)(?![A-Z])"
)
_HEADER_OF_C: Final = re.compile(r"<\w+(?:\.h)?>")
_DIRECTIVE: Final = re.compile(r"#(?:\\\r?\n|[^\r\n])*")
_NEXT_WORD: Final = re.compile(r"[ \t]*(\w+)")
_LIKELY_MACRO: Final = re.compile(r"(?!SV_)_*[A-Z][A-Z\d_]{2,}|__\w+")


def is_likely_macro(name: str) -> bool:
    return _LIKELY_MACRO.fullmatch(name) is not None


class Certainty:
    """For one unit. `switches` are the macros whose values were made up for it."""

    def __init__(self, unit: Unit, switches: Collection[str]) -> None:
        self._unit = unit
        self._switches = switches

    @cached_property
    def _declared_elsewhere(self) -> set[str]:
        skipped = {event.location for _, event in self._unit.outline.remarks if type(event) is Inactive}
        return {name for place in skipped for name in declared_in(without_comments(place.text))}

    def among(self, reports: Sequence[Report], branch: Branch) -> list[Report]:
        """`reports` are all that lie in `branch`."""
        errors = [report for report in reports if report.severity is Severity.ERROR]
        failures = [report for report in reports if report.rule is INTERNAL_ERROR]
        slips = [report for report in errors if self._is_slip(report)]
        if any(report.needs for report in reports) or _is_for_other_compiler(branch):
            return failures + slips  # It is for another compiler, or other flags.
        if any(report.rule is declarations.REDEFINITION for report in errors):
            return failures + slips  # It is the alternative to a branch that is on.
        bad_syntax = [report for report in errors if report.rule in (SYNTAX_ERROR, BAD_DIRECTIVE)]
        if bad_syntax:
            # What follows a syntax error may be its consequence.
            first = bad_syntax[0]
            is_certain = branch.is_balanced and _is_code(branch) and not self._may_be_macro(first)
            return failures + slips + ([first] if is_certain else [])
        return failures + slips + [each for each in errors if each.rule in _TYPE_ERRORS and self._is_firm(each, branch)]

    def _is_slip(self, report: Report) -> bool:
        missing = report.missing
        return missing is not None and missing.is_slip and missing.name not in self._declared_elsewhere

    def _may_be_macro(self, report: Report) -> bool:
        """Whether a macro of the host, or one that other switches define, may stand near the error."""
        names = _names_near(report, lines_before=1)
        macros, end = self._unit.macros, len(self._unit.events)
        unknown = (name for name in names if not macros.definition_before(name, end) and not self._unit.lookup(name))
        following = _NEXT_WORD.match(report.location.file.text, report.location.start)
        if following and macros.definition_before(following[1], end):
            return True
        return any(name in self._switches for name in names) or any(map(is_likely_macro, unknown))

    def _is_firm(self, report: Report, branch: Branch) -> bool:
        names = _names_near(report, lines_before=0)
        code = "".join(branch.code)
        if any(map(is_likely_macro, names)):
            return False
        # A made-up value may be the size of an array, here or in a declaration that goes with the branch.
        deciding = names_around([branch]).intersection(self._switches)
        in_file = NAME.findall(_DIRECTIVE.sub("", without_comments(report.location.file.text))) if deciding else ()
        if not deciding.isdisjoint(in_file) or not set(NAME.findall(code)).isdisjoint(self._switches):
            return False
        return self._declared_elsewhere.isdisjoint(names - declared_in(code))


def _is_for_other_compiler(branch: Branch) -> bool:
    includes = (each.argument for outer in branch.path for each in outer.directives if each.name == "include")
    return any(map(_OTHER_COMPILER.search, names_around([branch]))) or any(map(_HEADER_OF_C.fullmatch, includes))


def _is_code(branch: Branch) -> bool:
    """False of a sentence that is there to stop the build, as an `#error` would."""
    return bool(branch.directives) or any(mark in text for text in branch.code for mark in ";{}()=:")


def _names_near(report: Report, lines_before: int) -> set[str]:
    """Those on the report's lines, directives aside."""
    file, start, end = report.location
    lines = map(file.line_text, range(max(file.line_of(start) - lines_before, 0), file.line_of(end) + 1))
    return set(NAME.findall(without_comments("\n".join(line for line in lines if not line.lstrip().startswith("#")))))
