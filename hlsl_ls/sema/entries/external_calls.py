"""Calls of functions that are declared and never defined."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hlsl_ls.diagnostics.entries import RESOURCE_IN_EXPORT, UNDEFINED_FUNCTION
from hlsl_ls.diagnostics.rule import Diagnostic, Note
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import Stage
from hlsl_ls.preprocess.includes import STANDARD_FOLDER
from hlsl_ls.sema import tree
from hlsl_ls.sema.entries.contents import contained_resources
from hlsl_ls.sema.entries.wording import place_of
from hlsl_ls.sema.environment import Program
from hlsl_ls.sema.expressions.reachability import live_nodes
from hlsl_ls.sema.symbols import Function
from hlsl_ls.sema.types import StructType
from hlsl_ls.source.places import Place


def check_external_calls(program: Program, roots: Iterable[Function]) -> Iterator[Diagnostic]:
    options = program.options
    # With no target it may be a library.
    if options.stage is None or program.is_incomplete:
        return
    for callee, place in _external_calls(program, roots):
        if options.spirv and _needs_no_body(program, callee):
            continue
        if options.stage is Stage.LIBRARY and not options.spirv:
            yield from check_linkable(callee, options)
        elif not (isinstance(callee.owner, StructType) and callee.owner.keyword == "interface"):
            notes = (Note(place_of(callee), "it is declared here"),)
            yield Diagnostic(UNDEFINED_FUNCTION, place, f"'{callee.qualified_name}' is never defined", notes)


def _needs_no_body(program: Program, function: Function) -> bool:
    """It stands for inline SPIR-V, or for a function that DXC's own version of a standard header defines."""
    is_inline = any(map(function.annotations.attribute, ("vk::ext_instruction", "vk::ext_type_def")))
    return is_inline or program.locate(place_of(function)).file.path.startswith(STANDARD_FOLDER)


def check_linkable(function: Function, options: Options) -> Iterator[Diagnostic]:
    """Checks a function that a library exports or imports."""
    types = (function.return_type, *(parameter.type for parameter in function.parameters))
    is_linked_by_driver = options.stage and "-offline" not in options.switches and not options.spirv
    if is_linked_by_driver and any(map(contained_resources, types)):
        message = f"'{function.name}' is linked between libraries, so it cannot take or return a resource"
        yield Diagnostic(RESOURCE_IN_EXPORT, function.place, message)


def _external_calls(program: Program, roots: Iterable[Function]) -> Iterator[tuple[Function, Place]]:
    pending = list(roots)
    seen = set(pending)
    while pending:
        body = program.body(pending.pop())
        if body is None:
            continue
        for node in live_nodes(body.block):
            if not isinstance(node, tree.Call) or node.function.place is None:
                continue
            definition = program.definition(node.function)
            if definition is None:
                yield node.function, Place(body.piece, node.start, node.end)
            elif definition not in seen:
                seen.add(definition)
                pending.append(definition)
