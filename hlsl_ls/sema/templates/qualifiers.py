"""Whether a type as written is const or a reference: types forget that, but a template's arguments do not.

HLSL cannot spell a reference. Libraries of traits get one from `__decltype(array[0])`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from hlsl_ls.sema.symbols import Symbol, TemplateParameter, Typedef, Variable
from hlsl_ls.sema.types import ArrayType, QualifiedType
from hlsl_ls.syntax import nodes

if TYPE_CHECKING:
    from hlsl_ls.sema.context import Context


class Qualifiers(NamedTuple):
    is_const: bool = False
    is_reference: bool = False


def qualifiers_of(context: Context, node: nodes.Node) -> Qualifiers:
    if isinstance(node, nodes.TypeSpecifier):
        inner = qualifiers_of(context, node.base)
        adds_const = not inner.is_reference and any(modifier.text == "const" for modifier in node.modifiers)
        return Qualifiers(True) if adds_const else inner
    if isinstance(node, nodes.Subscript):
        return qualifiers_of(context, node.base)
    if isinstance(node, nodes.Decltype):
        return _of_expression(context, node.operand)
    symbol = _named(context, node)
    if isinstance(symbol, Typedef):
        return Qualifiers("const" in symbol.modifiers, symbol.is_reference)
    if isinstance(symbol, TemplateParameter) and isinstance(symbol.argument, QualifiedType):
        return Qualifiers(symbol.argument.is_const, symbol.argument.is_reference)
    return Qualifiers()


def _of_expression(context: Context, node: nodes.Expression) -> Qualifiers:
    if isinstance(node, nodes.Unary) and node.operator in ("++", "--") and not node.is_postfix:
        return Qualifiers(is_reference=True)
    is_element = isinstance(node, nodes.Subscript)
    variable = _named(context, node.base if isinstance(node, nodes.Subscript) else node)
    if not isinstance(variable, Variable) or (is_element and not isinstance(variable.type, ArrayType)):
        return Qualifiers()
    return Qualifiers(variable.is_const, is_element)


def _named(context: Context, node: nodes.Node) -> Symbol | None:
    found = context.find(node) if isinstance(node, nodes.Name) else ()
    return found[0] if found else None
