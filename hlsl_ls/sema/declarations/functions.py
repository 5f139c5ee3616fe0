"""The heads of functions, methods and operators, and how each relates to earlier declarations."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Final

from hlsl_ls.builtins.attributes import Subject
from hlsl_ls.builtins.records import Category
from hlsl_ls.diagnostics import declarations as rules
from hlsl_ls.sema.declarations.completeness import check_complete
from hlsl_ls.sema.declarations.lookup import declared_in, resolve_container
from hlsl_ls.sema.declarations.modifiers import Role, check_modifiers, read_annotations
from hlsl_ls.sema.declarations.redeclarations import declared_here, introduce, report_redefinition
from hlsl_ls.sema.declarations.type_names import oriented, warn_of_promotion, with_dimensions
from hlsl_ls.sema.expressions import check_initializer
from hlsl_ls.sema.scope import Scope
from hlsl_ls.sema.symbols import Function, Parameter, Symbol, Typedef
from hlsl_ls.sema.templates.matching import equivalent, is_opaque
from hlsl_ls.sema.types import ERROR, STRING, VOID, EnumType, NumericType, ObjectType, StructType, Type, innermost
from hlsl_ls.syntax import nodes

if TYPE_CHECKING:
    from hlsl_ls.sema.declarations.checker import Checker

# How many parameters each operator that can be overloaded takes, as a method. `()` takes any number.
_OPERATORS: Final[dict[str, tuple[int, ...]]] = {
    **dict.fromkeys("+-*&", (0, 1)),
    **dict.fromkeys("!~", (0,)),
    **dict.fromkeys(("/", "%", "^", "|", "<", ">", "<=", ">=", "==", "!=", "&&", "||", ",", "[]"), (1,)),
}


def declare_function(checker: Checker, node: nodes.Function) -> None:
    name = node.name
    if name.qualifier is not None:
        _declare_out_of_line(checker, node, name.qualifier)
        return
    function = make_function(checker, node, checker.scope.owner)
    if name.arguments is not None:
        checker.report_at(rules.INVALID_TEMPLATE, name, "a specialization must begin with 'template <>'")
        return
    if checker.function is not None and checker.scope.owner is None:
        _link_local_prototype(checker, function, node)
    earlier = declared_here(checker, name.text)
    if link(checker, function, node, earlier):
        # What could stand beside the latest overload can stand beside this one.
        introduce(checker, function, name, earlier[-1:] if earlier and type(earlier[-1]) is Function else earlier)
    else:
        checker.use(name.start, name.end, function)
    queue_body(checker, function)


def _link_local_prototype(checker: Checker, function: Function, node: nodes.Function) -> None:
    if node.body is not None:
        checker.report_at(rules.MISPLACED_DECLARATION, node.name, "a function cannot be defined inside another")
    elif earlier := _same_function(function, declared_in(checker, function.namespace, function.name)):
        function.first = earlier[0].first


def queue_body(checker: Checker, function: Function) -> None:
    if function.block is not None and not function.is_instance:
        checker.functions[function] = None


def home_of(checker: Checker, qualifier: nodes.Name) -> Scope | None:
    """The scope that `qualifier::name` is declared in, seen from the current one."""
    container = resolve_container(checker, qualifier)
    if isinstance(container, tuple):
        return Scope(container) if checker.scope.parent is None else Scope(container, checker.scope)
    if isinstance(container, StructType):
        return checker.scope.inside(container)
    if container is not None:
        checker.report_at(rules.NOT_A_SCOPE, qualifier, f"'{container}' cannot be given members")
    return None


def members_of(checker: Checker, home: Scope, name: str) -> Sequence[Symbol]:
    """The declarations of a name in a struct or namespace, with the definitions made outside it."""
    if home.owner is None:
        return declared_in(checker, home.namespace, name)
    return [*home.symbols.get(name, ()), *(symbol for symbol in checker.table(name) if symbol.owner is home.owner)]


def _declare_out_of_line(checker: Checker, node: nodes.Function, qualifier: nodes.Name) -> None:
    name, home = node.name, home_of(checker, qualifier)
    if home is None:
        return
    with checker.within(home):
        function = make_function(checker, node, home.owner)
    checker.use(name.start, name.end, function)
    if node.body is None and home.owner is not None:
        checker.report_at(
            rules.MISPLACED_DECLARATION, name, "a method can be declared outside its struct only with a body"
        )
    if link(checker, function, node, members_of(checker, home, name.text)):
        if function.first is not function:
            checker.publish(function)
        elif not _has_errors(function):
            message = f"definition of '{function.qualified_name}' does not match any declaration"
            checker.report_at(rules.NO_MATCHING_DECLARATION, name, message)
    queue_body(checker, function)


def make_function(checker: Checker, node: nodes.Function, owner: StructType | None) -> Function:
    """The symbol for a head, in no scope yet."""
    name = node.name
    result = oriented(checker, checker.named_type(node.result))
    function = Function(name.text, checker.place(name.start, name.end), result, checker.scope.namespace)
    function.owner = owner
    function.extent = checker.place(node.start, node.end)
    function.type_place = checker.place(node.result.start, node.result.end)
    role = Role.FUNCTION if owner is None else Role.METHOD
    function.modifiers = check_modifiers(checker, node.result, role, result)
    function.is_static = "static" in function.modifiers
    function.is_const = node.is_const
    function.is_pattern = checker.in_pattern
    function.is_instance = checker.in_instance and not checker.in_pattern
    function.piece, function.block = checker.piece, node.body
    function.scope, function.row_major = checker.scope, checker.row_major
    with checker.within(checker.scope.nested(node.start, node.end)):
        function.parameters = _parameters(checker, node.parameters)
        function.overload_key = hash(tuple(_identity(each.type) for each in function.parameters))
        function.annotations = read_annotations(checker, node.attributes, node.annotations, Subject.FUNCTION, result)
    _check_head(checker, function, node)
    return function


def _parameters(checker: Checker, written: Sequence[nodes.Parameter]) -> tuple[Parameter, ...]:
    if len(written) == 1 and _is_alias_of_void(checker, written[0]):
        checker.named_type(written[0].type)
        return ()
    return tuple(_parameter(checker, each, index) for index, each in enumerate(written))


def _identity(type_: Type) -> object:
    """What all types that are `equivalent` to this one share; None where that takes a closer look."""
    if isinstance(type_, StructType) and type_.template is None:
        return type_.symbol.first
    return type_ if isinstance(type_, NumericType | EnumType) else None


def _is_alias_of_void(checker: Checker, node: nodes.Parameter) -> bool:
    """Whether it is a bare typedef of `void`, which like `(void)` stands for no parameters."""
    base, declarator = node.type.base, node.declarator
    if declarator.name.text or declarator.dimensions or node.type.modifiers or not isinstance(base, nodes.Name):
        return False
    return any(isinstance(each, Typedef) and each.type is VOID and not each.modifiers for each in checker.find(base))


def _parameter(checker: Checker, node: nodes.Parameter, index: int) -> Parameter:
    declarator = node.declarator
    name = declarator.name
    base = oriented(checker, checker.named_type(node.type))
    type_ = with_dimensions(checker, base, declarator.dimensions, name)
    parameter = Parameter(name.text, checker.place(name.start, name.end), type_, index)
    parameter.extent = checker.place(node.start, node.end)
    parameter.type_place = checker.place(node.type.start, node.type.end)
    modifiers = parameter.modifiers = check_modifiers(checker, node.type, Role.PARAMETER, type_)
    parameter.is_out = "out" in modifiers or "inout" in modifiers
    parameter.is_in = "in" in modifiers or "out" not in modifiers
    parameter.is_const = "const" in modifiers
    parameter.annotations = read_annotations(checker, node.attributes, declarator.annotations, Subject.PARAMETER, type_)
    if declarator.initializer is not None:
        check = partial(_check_default, checker, checker.scope, checker.in_pattern, parameter, declarator.initializer)
        if checker.postponed is None:
            check()
        else:
            checker.postponed.append(check)
    warn_of_promotion(checker, node.type, type_)
    _check_parameter_type(checker, parameter, node)
    introduce(checker, parameter, name)
    return parameter


def _check_default(
    checker: Checker, scope: Scope, in_pattern: bool, parameter: Parameter, node: nodes.Expression
) -> None:
    saved = checker.scope, checker.in_pattern, checker.unreachable
    checker.scope, checker.in_pattern = scope, in_pattern
    checker.unreachable = [symbols[0] for symbols in scope.symbols.values()]
    reported = len(checker.diagnostics)
    parameter.initializer = check_initializer(checker, node, parameter.type)
    checker.scope, checker.in_pattern, checker.unreachable = saved
    if checker.in_instance and parameter.initializer.type is ERROR and not in_pattern:
        # A default that does not suit the template's arguments is an error only for the call that needs it.
        del checker.diagnostics[reported:]
        parameter.initializer = None


def _check_parameter_type(checker: Checker, parameter: Parameter, node: nodes.Parameter) -> None:
    element = innermost(parameter.type)
    if element is STRING and not checker.in_instance:
        checker.report_at(rules.MISPLACED_STRING, node.type, "parameter of type string is not supported")
    elif element is VOID:
        checker.report_at(rules.INCOMPLETE_TYPE, node.type, "a parameter cannot have the type 'void'")
    elif (
        isinstance(element, ObjectType)
        and element.record.category is Category.STREAM
        and not (parameter.is_in and parameter.is_out)
    ):
        checker.report_at(rules.MISSING_DIRECTION, node.type, "stream-output object must be an inout parameter")


def _check_head(checker: Checker, function: Function, node: nodes.Function) -> None:
    warn_of_promotion(checker, node.result, function.return_type)
    if function.return_type is STRING:
        checker.report_at(rules.MISPLACED_STRING, node.result, "return value of type string is not supported")
    if function.is_const:
        checker.report_at(rules.INVALID_MODIFIER, node.name, "HLSL has no 'const' after a function's parameters")
    if isinstance(function.owner, StructType) and function.name and function.name == function.owner.name:
        checker.report_at(rules.MISPLACED_DECLARATION, node.name, "a method cannot have the name of its struct")
    symbol = function.name.removeprefix("operator")
    if (
        symbol != function.name
        and (not function.name.isidentifier() or symbol in ("", "new", "delete"))
        and (problem := _operator_problem(checker, function, node, symbol))
    ):
        checker.report_at(rules.INVALID_OPERATOR, node.name, problem)
    if node.body is not None and function.owner is None and not function.is_instance:
        if function.return_type is not VOID:
            check_complete(checker, function.return_type, node.result, Role.FUNCTION)
        for parameter, written in zip(function.parameters, node.parameters, strict=False):
            if parameter.type is not VOID:
                check_complete(checker, parameter.type, written.declarator.name, Role.PARAMETER)


def _operator_problem(checker: Checker, function: Function, node: nodes.Function, symbol: str) -> str | None:
    if not symbol:
        return "conversion operator overloading is not allowed"
    if checker.options.language_version < 2021:
        return "operator overloading needs HLSL 2021"
    if symbol != "()" and symbol not in _OPERATORS:
        return f"overloading '{function.name}' is not allowed"
    if not function.has_this:
        return f"'{function.name}' can only be overloaded as a non-static method"
    if symbol != "()" and len(function.parameters) not in _OPERATORS[symbol]:
        return f"'{function.name}' cannot have {len(function.parameters)} parameters"
    if symbol != "()" and any(parameter.declarator.initializer for parameter in node.parameters):
        return f"'{function.name}' cannot have a default argument"
    return None


def _has_errors(function: Function) -> bool:
    return any(parameter.type is ERROR for parameter in function.parameters)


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


def _same_function(function: Function, symbols: Sequence[Symbol]) -> list[Function]:
    if function.is_pattern and any(is_opaque(parameter.type) for parameter in function.parameters):
        return []
    key = function.overload_key
    similar = [symbol for symbol in symbols if type(symbol) is Function and symbol.overload_key == key]
    return [symbol for symbol in similar if symbol.template is None and same_signature(symbol, function)]


def link(checker: Checker, function: Function, node: nodes.Function, symbols: Sequence[Symbol]) -> bool:
    """Makes `function` a redeclaration of the one among `symbols` with its signature. False if they clash."""
    earlier = _same_function(function, symbols)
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
