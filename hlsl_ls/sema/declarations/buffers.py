"""`cbuffer` and `tbuffer`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hlsl_ls.builtins.attributes import Subject
from hlsl_ls.diagnostics import declarations as rules
from hlsl_ls.sema.declarations.modifiers import read_annotations
from hlsl_ls.sema.symbols import Buffer
from hlsl_ls.syntax import nodes

if TYPE_CHECKING:
    from hlsl_ls.sema.declarations.checker import Checker


def declare_buffer(checker: Checker, node: nodes.Buffer) -> None:
    name = node.name
    if checker.scope.parent is not None:
        checker.report_at(rules.MISPLACED_DECLARATION, name, f"a {node.keyword} cannot be declared in a function")
        return
    buffer = Buffer(name.text, checker.place_of(name), node.keyword, checker.scope.namespace)
    buffer.extent = checker.place_of(node)
    subject = Subject.CBUFFER if node.keyword == "cbuffer" else Subject.TBUFFER
    buffer.annotations = read_annotations(checker, node.attributes, node.annotations, subject, None)
    checker.use(name.start, name.end, buffer)
    checker.publish(buffer)
    outer, checker.buffer = checker.buffer, buffer
    for member in node.members:
        if not _fits_buffer(member):
            message = f"a {node.keyword} can hold only variables, functions and structs"
            checker.report_at(rules.MISPLACED_DECLARATION, member, message)
        checker.declare(member)
    checker.buffer = outer


def _fits_buffer(node: nodes.Declaration) -> bool:
    if isinstance(node, nodes.Variables):
        return not isinstance(node.type.base, nodes.Enum) or node.type.base.enumerators is None
    return not isinstance(node, nodes.Typedef | nodes.Template | nodes.Using | nodes.StaticAssert)
