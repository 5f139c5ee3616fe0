"""Tells a new overload from a redeclaration, and links a redeclaration to what came before."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hlsl_ls.diagnostics import declarations as rules
from hlsl_ls.sema.declarations.redeclarations import report_redefinition
from hlsl_ls.sema.symbols import Function, Parameter, Symbol
from hlsl_ls.sema.templates.matching import equivalent, is_opaque
from hlsl_ls.sema.types import EnumType, NumericType, StructType, Type
from hlsl_ls.syntax import nodes

if TYPE_CHECKING:
    from hlsl_ls.sema.declarations.checker import Checker


def overload_key(parameters: Sequence[Parameter]) -> int:
    """Equal for functions of the same signature, so that most overloads are told apart by one comparison."""
    return hash(tuple(_identity(each.type) for each in parameters))


def _identity(type_: Type) -> object:
    """What all types that are `equivalent` to this one share; None where that takes a closer look."""
    if isinstance(type_, StructType) and type_.template is None:
        return type_.symbol.first
    return type_ if isinstance(type_, NumericType | EnumType) else None


def same_signature(left: Function, right: Function) -> bool:
    return (
        len(left.parameters) == len(right.parameters)
        and left.is_const == right.is_const
        and all(map(_same_parameter, left.parameters, right.parameters))
    )


def _same_parameter(left: Parameter, right: Parameter) -> bool:
    return (
        equivalent(left.type, right.type)
        and (left.is_in, left.is_out) == (right.is_in, right.is_out)
        and ("groupshared" in left.modifiers) == ("groupshared" in right.modifiers)
    )


def earlier_declarations(function: Function, symbols: Sequence[Symbol]) -> list[Function]:
    if function.is_pattern and any(is_opaque(parameter.type) for parameter in function.parameters):
        return []
    key = function.overload_key
    similar = [symbol for symbol in symbols if type(symbol) is Function and symbol.overload_key == key]
    return [symbol for symbol in similar if symbol.template is None and same_signature(symbol, function)]


def link(checker: Checker, function: Function, node: nodes.Function, symbols: Sequence[Symbol]) -> bool:
    """Makes `function` a redeclaration of the one among `symbols` with its signature. False if they clash."""
    earlier = earlier_declarations(function, symbols)
    if earlier and not _merge(checker, function, node, earlier):
        return False
    has_default = False
    for parameter, written in zip(function.parameters, node.parameters, strict=False):
        is_optional = parameter.initializer is not None or written.declarator.initializer is not None
        if has_default and not is_optional:
            checker.report_at(
                rules.INVALID_DEFAULT_ARGUMENT, written, f"missing default argument on '{parameter.name}'"
            )
        has_default |= is_optional
    return True


def _merge(checker: Checker, function: Function, node: nodes.Function, earlier: list[Function]) -> bool:
    latest = earlier[-1]
    results = (latest.return_type, function.return_type)
    if not equivalent(*results) and not any(result.is_unknown for result in results):
        message = f"'{function.name}' differs from an earlier declaration only in its return type"
        checker.report_at(rules.REDEFINITION, node.name, message, latest)
        return False
    defined = next((each for each in earlier if each.block is not None), None)
    is_repeated_member = function.owner is not None and node.name.qualifier is None
    if (defined is not None and node.body is not None) or is_repeated_member:
        report_redefinition(checker, function, node.name, defined or latest)
        return False
    if function.owner is None and function.is_static and not latest.is_static:
        message = f"static declaration of '{function.name}' follows one that is not"
        checker.report_at(rules.REDEFINITION, node.name, message, latest)
    function.first = latest.first
    inherit(function, latest)
    for old, written in zip(latest.parameters, node.parameters, strict=False):
        if old.initializer is not None and written.declarator.initializer is not None:
            message = "redefinition of default argument"
            checker.report_at(rules.INVALID_DEFAULT_ARGUMENT, written.declarator.initializer, message, old)
    return True


def inherit(function: Function, earlier: Function) -> None:
    """Takes over what only the earlier declaration says."""
    function.is_static |= earlier.is_static
    function.modifiers += tuple(word for word in earlier.modifiers if word not in function.modifiers)
    own = function.annotations
    inherited = tuple(each for each in earlier.annotations.attributes if own.attribute(each.name) is None)
    function.annotations = own._replace(attributes=own.attributes + inherited)
    for parameter, old in zip(function.parameters, earlier.parameters, strict=True):
        parameter.initializer = parameter.initializer or old.initializer
