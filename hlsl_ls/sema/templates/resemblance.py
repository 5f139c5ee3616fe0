"""Compares two templates by their text, where types such as `enable_if<…>::type` cannot be compared yet."""

from __future__ import annotations

from collections.abc import Sequence

from hlsl_ls.sema.symbols import Template
from hlsl_ls.sema.templates.instances import declared_name
from hlsl_ls.syntax import nodes


def are_written_alike(left: Template, right: Template) -> bool:
    """Whether the types in their heads are the same words, but for the names of the template parameters."""
    return _outline(_head_types(left.node), left) == _outline(_head_types(right.node), right)


def _head_types(node: nodes.Template) -> list[object]:
    parts: list[object] = [parameter.type for parameter in node.parameters or ()]
    declaration = node.declaration
    if isinstance(declaration, nodes.Function):
        parameters = [(each.type.base, each.declarator.dimensions) for each in declaration.parameters]
        return [*parts, declaration.result.base, *parameters]
    name = declared_name(node)
    return [*parts, name and name.arguments]


def _outline(part: object, template: Template) -> object:
    if isinstance(part, nodes.Ambiguous):
        return _outline(part.settle(lambda _: True), template)
    if isinstance(part, nodes.Node):
        return [_outline(getattr(part, field), template) for field in part.__dataclass_fields__]
    if isinstance(part, str):
        return next((each.index for each in template.parameters if each.name == part), part)
    if isinstance(part, Sequence):
        return [_outline(each, template) for each in part]
    # What is left of type int is an offset.
    return None if type(part) is int else part
