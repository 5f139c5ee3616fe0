"""Finds out what a call calls: a type, an intrinsic, a function, a method or an object's operator."""

from __future__ import annotations

from collections.abc import Sequence

from hlsl_ls.builtins import catalog
from hlsl_ls.diagnostics import expressions as rules
from hlsl_ls.diagnostics.dialects import NEEDS_DXC
from hlsl_ls.dialects import Needs
from hlsl_ls.sema.context import Context
from hlsl_ls.sema.expressions import access, construction, names
from hlsl_ls.sema.expressions.conversions import Span, invalid, reject
from hlsl_ls.sema.expressions.intrinsics import call_intrinsic, try_intrinsic
from hlsl_ls.sema.expressions.overloads import CallSite, call_overloads, candidates, fits_whole
from hlsl_ls.sema.symbols import Function, Intrinsics, Symbol, Template
from hlsl_ls.sema.tree import Expression
from hlsl_ls.sema.types import ObjectType, StructType
from hlsl_ls.syntax import nodes


def _site(
    context: Context, node: nodes.Call, name: nodes.Name, receiver: Expression | None, arguments: list[Expression]
) -> CallSite:
    explicit = None if name.arguments is None else tuple(map(context.template_argument, name.arguments))
    return CallSite(node, name.text, (name.start, name.end), receiver, arguments, explicit)


def call_name(context: Context, node: nodes.Call, name: nodes.Name, arguments: list[Expression]) -> Expression:
    found = context.lookup_call(name, [argument.type for argument in arguments])
    if not found:
        return invalid(node, *arguments)
    first = found[0]
    if isinstance(first, Intrinsics) and len(found) == 1:
        return call_intrinsic(context, _site(context, node, name, None, arguments), first.signatures)
    if context.names_type(first):
        return construction.construct(context, node, context.resolve_type(name).plain, arguments)
    if not isinstance(first, (Function, Template, Intrinsics)):
        return call_value(context, node, names.value_of(context, name, first), arguments)
    return _call_functions(context, _site(context, node, name, None, arguments), found)


def _call_functions(context: Context, site: CallSite, found: Sequence[Symbol]) -> Expression:
    """In DXC an intrinsic that takes the arguments hides the user's overloads of its name. FXC tries those first."""
    builtin = next((symbol for symbol in found if isinstance(symbol, Intrinsics)), None)
    if builtin is None:
        return call_overloads(context, site, found)
    own = [symbol for symbol in found if symbol is not builtin]
    if context.dialect.legacy_overloads and not site.is_undecided:
        others = [symbol for symbol in own if context.function is None or symbol.first is not context.function.first]
        if fits_whole(context, site, others):
            return call_overloads(context, site, others)
    result = try_intrinsic(context, site, builtin.signatures)
    if not isinstance(result, list):
        return result
    return call_overloads(context, site, own, result)


def call_method(
    context: Context, node: nodes.Call, callee: nodes.Member, receiver: Expression, arguments: list[Expression]
) -> Expression:
    name = callee.name
    receiver = access.opened(context, receiver)
    owner = receiver.type
    if isinstance(owner, ObjectType) and (signatures := catalog.find_methods(owner.record, name.text)):
        if not context.dialect.model_6_builtins and not any(signature.fxc for signature in signatures):
            context.report_lack(NEEDS_DXC, name.start, name.end, f"'{name.text}' needs", Needs.MODEL_6)
            return invalid(node, receiver, *arguments)
        return call_intrinsic(context, _site(context, node, name, receiver, arguments), signatures)
    if isinstance(owner, ObjectType) and name.text == "operator[]" and len(arguments) == 1:
        return access.subscript(context, node, receiver, arguments[0])
    if not isinstance(owner, StructType) or not name.text:
        return call_value(context, node, access.member(context, callee, receiver), arguments)
    found = access.find_member(context, owner, name)
    if not found:
        return invalid(node, receiver, *arguments)
    if not isinstance(found[0], (Function, Template)):
        return call_value(context, node, access.member_value(context, callee, receiver, found[0]), arguments)
    return call_overloads(context, _site(context, node, name, receiver, arguments), found)


def call_value(context: Context, node: nodes.Call, callee: Expression, arguments: list[Expression]) -> Expression:
    if callee.type.is_unknown:
        return invalid(node, callee, *arguments)
    result = call_operator(context, node, "()", (callee.end, callee.end), callee, arguments)
    if result is not None:
        return result
    message = f"a value of type '{callee.type}' is not a function"
    return reject(context, rules.NOT_CALLABLE, node, message, callee, *arguments, at=(callee.start, callee.end))


def call_operator(
    context: Context,
    node: nodes.Node,
    operator: str,
    at: Span,
    receiver: Expression,
    arguments: list[Expression],
    *,
    has_fallback: bool = False,
) -> Expression | None:
    """A struct's own operator. None if it has none, or if none fits and the built-in one is the fallback."""
    if not isinstance(receiver.type, StructType):
        return None
    receiver = access.opened(context, receiver)
    owner = receiver.type
    assert isinstance(owner, StructType)
    site = CallSite(node, f"operator{operator}", at, receiver, arguments)
    found = owner.find(site.name)
    if not found:
        return invalid(node, *site.parts) if owner.has_unknown_base else None
    if has_fallback and not candidates(context, site, found)[0]:
        return None
    return call_overloads(context, site, found)
