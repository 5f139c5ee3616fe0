"""Calls of the user's functions, methods and operators: which overload is chosen, and how arguments are passed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from hlsl_ls.builtins.overloads import generic
from hlsl_ls.builtins.records import Intrinsic
from hlsl_ls.diagnostics import expressions as rules
from hlsl_ls.diagnostics.declarations import MISPLACED_STRING
from hlsl_ls.diagnostics.rule import Note
from hlsl_ls.sema import tree
from hlsl_ls.sema.context import Context
from hlsl_ls.sema.expressions import names, shapes
from hlsl_ls.sema.expressions.access import check_readable
from hlsl_ls.sema.expressions.assignments import as_output, why_not_writable
from hlsl_ls.sema.expressions.coherence import check_coherence
from hlsl_ls.sema.expressions.conversions import (
    Span,
    as_base,
    implicit_conversion,
    initialize,
    invalid,
    reject,
    reject_conversion,
    warn_of_loss,
    warn_of_swapped_arguments,
)
from hlsl_ls.sema.expressions.intrinsic_rules import is_not_interpolated
from hlsl_ls.sema.expressions.legacy_conversions import cast_storage, changed_scalars
from hlsl_ls.sema.expressions.literals import as_characters, settle
from hlsl_ls.sema.expressions.ranking import conversion_cost, conversion_grade
from hlsl_ls.sema.symbols import Function, Parameter, Storage, Symbol, Template
from hlsl_ls.sema.tree import Expression
from hlsl_ls.sema.types import BOOL, STRING, ArrayType, DependentType, NumericType, TemplateArgument, Type, same_type
from hlsl_ls.syntax import nodes

_LISTED_OVERLOADS: Final = 4


class CallSite(NamedTuple):
    """`node` is the whole call, and `at` the name or operator that says what is called."""

    node: nodes.Node
    name: str
    at: Span
    receiver: Expression | None
    arguments: Sequence[Expression]
    explicit: Sequence[TemplateArgument] | None = None

    @property
    def parts(self) -> list[Expression]:
        return [self.receiver, *self.arguments] if self.receiver else list(self.arguments)

    @property
    def is_undecided(self) -> bool:
        given = [*(argument.type for argument in self.arguments), *(self.explicit or ())]
        return any(isinstance(type_, Type) and shapes.has_unknown_part(type_) for type_ in given)


class Refusal(NamedTuple):
    """Why one overload does not fit. The closer it came, the higher its `progress`."""

    progress: int
    overload: Symbol | Intrinsic
    reason: str


def wrong_count(overload: Symbol | Intrinsic, least: int, most: int, have: int) -> Refusal:
    wanted = str(most) if least == most else f"{least} to {most}"
    reason = f"takes {wanted} argument{'' if wanted == '1' else 's'}, not {have}"
    return Refusal(-min(abs(have - least), abs(have - most)), overload, reason)


def reject_call(context: Context, site: CallSite, refusals: Sequence[Refusal]) -> Expression:
    closest = sorted(refusals, key=lambda refusal: -refusal.progress)[:_LISTED_OVERLOADS]
    kind = "method" if site.receiver else "function"
    message = f"no matching {kind} for call to '{site.name}'"
    if closest:
        message += f": {closest[0].reason}" if closest[0].progress >= 0 else f": it {closest[0].reason}"
    here = context.place(*site.at)
    notes = [
        Note((isinstance(overload, Symbol) and overload.place) or here, f"{_spell(overload)}: {reason}")
        for _, overload, reason in closest
    ]
    return reject(context, rules.NO_MATCHING_OVERLOAD, site.node, message, *site.parts, at=site.at, notes=notes)


def _spell(function: Symbol | Intrinsic) -> str:
    if isinstance(function, Intrinsic):
        return str(generic(function))
    if not isinstance(function, Function):
        return function.qualified_name
    parameters = [
        f"{'' if not parameter.is_out else 'inout ' if parameter.is_in else 'out '}{parameter.type} {parameter.name}"
        for parameter in function.parameters
    ]
    return f"{function.return_type} {function.qualified_name}({', '.join(map(str.rstrip, parameters))})"


def call_overloads(
    context: Context, site: CallSite, overloads: Sequence[Symbol], refusals: Sequence[Refusal] = ()
) -> Expression:
    """Calls the best of the functions and function templates. `refusals` are those of an intrinsic of that name."""
    only = overloads[0] if len(overloads) == 1 and site.explicit is None else None
    if isinstance(only, Function) and _misfit(context, only, site.arguments) is None:
        return _call(context, site, only, overloads)
    if site.is_undecided:
        context.use(*site.at, overloads[0])
        return invalid(site.node, *site.parts)
    viable, refused = candidates(context, site, overloads)
    if any(isinstance(argument, tree.String) for argument in site.arguments):
        # To a template, a string literal is an array of characters.
        characters = site._replace(arguments=list(map(as_characters, site.arguments)))
        instances = [function for function in candidates(context, characters, overloads)[0] if function.template]
        if instances and (not viable or any(map(_is_declared_for_arrays, instances))):
            site, viable = characters, instances
    best = _best(context, site, viable)
    if len(best) == 1:
        return _call(context, site, best[0], overloads)
    context.use(*site.at, best[0] if best else overloads[0])
    if any(shapes.has_unknown_part(parameter.type) for function in best for parameter in function.parameters):
        return invalid(site.node, *site.parts)
    if not best:
        return reject_call(context, site, [*refused, *refusals])
    notes = [Note(function.place, f"candidate: {_spell(function)}") for function in best if function.place]
    message = f"call to '{site.name}' is ambiguous"
    return reject(context, rules.AMBIGUOUS_CALL, site.node, message, *site.parts, at=site.at, notes=notes)


def _is_declared_for_arrays(instance: Function) -> bool:
    pattern = instance.template.pattern if instance.template else None
    wanted = [parameter.type for parameter in pattern.parameters] if isinstance(pattern, Function) else []
    return any(isinstance(type_, DependentType) and type_.shape == "array" for type_ in wanted)


def fits_whole(context: Context, site: CallSite, overloads: Sequence[Symbol]) -> bool:
    """Whether one of the overloads is the best for the arguments, and truncates none of them."""
    best = _best(context, site, candidates(context, site, overloads)[0])
    return len(best) == 1 and not any(
        shapes.leaf_count(argument.type) > shapes.leaf_count(parameter.type)
        for argument, parameter in zip(site.arguments, best[0].parameters, strict=False)
    )


def candidates(context: Context, site: CallSite, overloads: Sequence[Symbol]) -> tuple[list[Function], list[Refusal]]:
    """The functions that can take the arguments, one declaration of each, and why the others cannot."""
    viable: dict[Symbol, Function] = {}
    refusals: dict[Symbol, Refusal] = {}
    for symbol in overloads:
        function = _instance(context, site, symbol)
        if isinstance(function, str):
            refusals[symbol.first] = Refusal(0, symbol, function)
        elif (refusal := _misfit(context, function, site.arguments, overloads)) is None:
            viable[function.first if symbol is function else symbol.first] = function
        else:
            refusals[symbol.first] = refusal
    return list(viable.values()), list(refusals.values())


def _instance(context: Context, site: CallSite, symbol: Symbol) -> Function | str:
    if isinstance(symbol, Template):
        given = [argument.type for argument in site.arguments]
        instance = context.deduce(symbol, site.explicit or (), given, *site.at)
        if isinstance(instance, Function) and isinstance(instance.return_type, ArrayType):
            return f"a function template cannot return the array '{instance.return_type}'"
        return instance
    if isinstance(symbol, Function) and site.explicit is None:
        return symbol
    return "it is not a function template"


def _default(function: Function, index: int, overloads: Sequence[Symbol]) -> Expression | None:
    """A default argument, which any declaration of the function may give."""
    for other in (function, function.first, *overloads):
        if isinstance(other, Function) and other.first is function.first:
            initializer = other.parameters[index].initializer
            if initializer is not None:
                return initializer
    return None


def _misfit(
    context: Context, function: Function, arguments: Sequence[Expression], overloads: Sequence[Symbol] = ()
) -> Refusal | None:
    parameters = function.parameters
    if len(arguments) != len(parameters):
        least = len(parameters)
        while least and _default(function, least - 1, overloads):
            least -= 1
        if not least <= len(arguments) <= len(parameters):
            return wrong_count(function, least, len(parameters), len(arguments))
    for parameter, argument in zip(parameters, arguments, strict=False):
        if argument.type is parameter.type and not parameter.is_out and not parameter.modifiers:
            continue
        reason = _why_not_passed(context, argument, parameter, function.owner is not None)
        if reason:
            return Refusal(parameter.index + 1, function, f"argument {parameter.index + 1} {reason}")
    return None


def _why_not_passed(context: Context, argument: Expression, parameter: Parameter, of_method: bool) -> str | None:
    source, target = argument.type, parameter.type
    if source.is_unknown or target.is_unknown:
        return None
    if "groupshared" in parameter.modifiers:
        is_exact = same_type(source, target) and _is_groupshared(argument)
        return None if is_exact else f"must be a groupshared '{target}'"
    if parameter.is_in and not implicit_conversion(context, source, target):
        return f"cannot be converted from '{source}' to '{target}'"
    # DXC does not ask this of a method's arguments.
    if parameter.is_out and not of_method and _output_of(context, argument) is None:
        return f"is written to, so it cannot be {why_not_writable(argument)[0]}"
    if of_method:
        source = shapes.as_numeric(source) or source
    if parameter.is_out and not implicit_conversion(context, target, source):
        return f"is written to, but '{target}' cannot be converted to '{source}'"
    return None


def _output_of(context: Context, argument: Expression) -> Expression | None:
    """FXC lets a call write through casts, of which from model 4 on only one may change the scalar type."""
    storage, dialect = as_output(argument), context.dialect
    if storage is None and dialect.legacy_conversions and (dialect.d3d9_target or changed_scalars(argument) <= 1):
        return cast_storage(argument)
    return storage


def _is_groupshared(expression: Expression) -> bool:
    while isinstance(expression, (tree.Member, tree.Index, tree.Swizzle)):
        expression = expression.base
    if not isinstance(expression, tree.Reference):
        return False
    return expression.variable.storage is Storage.GROUPSHARED or "groupshared" in expression.variable.modifiers


def _grades(function: Function, arguments: Sequence[Expression]) -> list[int]:
    """ReShade's costs, from the worst argument to the best."""
    pairs = zip(function.parameters, arguments, strict=False)
    return sorted((conversion_grade(argument.type, parameter.type) for parameter, argument in pairs), reverse=True)


def _cost(function: Function, arguments: Sequence[Expression]) -> list[int]:
    """DXC's one sum over all arguments."""
    cost = 0
    for parameter, argument in zip(function.parameters, arguments, strict=False):
        if parameter.is_in:
            cost += conversion_cost(argument.type, parameter.type)
        if parameter.is_out:
            cost += conversion_cost(parameter.type, argument.type)
    return [cost]


def _best(context: Context, site: CallSite, viable: list[Function]) -> list[Function]:
    if len(viable) < 2:
        return viable
    ranks = _grades if context.dialect.ranks_by_worst_argument else _cost
    costs = [ranks(function, site.arguments) for function in viable]
    lowest = min(costs)
    best = [function for function, cost in zip(viable, costs, strict=True) if cost == lowest]
    if site.name.startswith("operator"):  # DXC breaks no other tie.
        best = [function for function in best if function.template is None] or best
    return best


def _call(context: Context, site: CallSite, function: Function, overloads: Sequence[Symbol]) -> Expression:
    node = site.node
    context.use(*site.at, function)
    context.note_call(*site.at, function)
    receiver = None
    if function.has_this:
        receiver = site.receiver or names.this_object(context, node.start, node.start, function.owner)
        if receiver is None:
            message = f"the method '{function.name}' cannot be called without an object"
            return reject(context, rules.NO_OBJECT, node, message, *site.parts, at=site.at)
        receiver = as_base(receiver, function.owner)
    arguments = []
    converts_to_bool = False
    for parameter, argument in zip(function.parameters, site.arguments, strict=False):
        if not isinstance(parameter.type, NumericType):
            check_coherence(context, argument, parameter.modifiers)
            check_readable(context, argument)  # DXC reads a struct even for an `out` parameter.
        if function.template and parameter.type is STRING and isinstance(argument, tree.String):
            context.report(MISPLACED_STRING, argument.start, argument.end, "a template's parameter cannot be a string")
        if context.options.spirv and "nointerpolation" in parameter.modifiers and not is_not_interpolated(argument):
            message = f"argument {parameter.index + 1} of '{function.name}' must be declared 'nointerpolation'"
            context.report(rules.INVALID_CONVERSION, argument.start, argument.end, message)
        if parameter.is_out:
            argument = pass_out(context, argument, parameter.type, parameter.is_in)
        elif argument.type is not parameter.type:
            argument = initialize(context, argument, parameter.type)
            converts_to_bool |= parameter.type is BOOL
        arguments.append(argument)
    if converts_to_bool:
        warn_of_swapped_arguments(context, site.arguments, [parameter.type for parameter in function.parameters])
    for parameter in function.parameters[len(arguments) :]:
        default = _default(function, parameter.index, overloads)
        assert default is not None
        arguments.append(_left_out(context, node, parameter, default))
    return tree.Call(function.return_type, node.start, node.end, function, receiver, arguments)


def _left_out(context: Context, call: nodes.Node, parameter: Parameter, default: Expression) -> Expression:
    if not parameter.is_out:
        return tree.DefaultArgument(parameter.type, call.end, call.end, default)
    if isinstance(default, tree.Convert) and default.is_implied:
        default = default.operand
    argument: Expression = tree.DefaultArgument(default.type, call.end, call.end, default)
    if isinstance(default, tree.Constant):  # Lowering refuses it, at the call.
        argument = tree.Constant(default.type, call.start, call.end, default.leaves)
    return pass_out(context, argument, parameter.type, parameter.is_in)


def pass_out(context: Context, argument: Expression, parameter: Type, is_in: bool) -> Expression:
    """The argument of an `out` or `inout` parameter. A mere value is left for lowering to refuse."""
    argument = _output_of(context, settle(argument)) or argument
    source = argument.type
    if source.is_unknown or parameter.is_unknown:
        return invalid(argument, argument)
    inward = implicit_conversion(context, source, parameter)
    outward = implicit_conversion(context, parameter, shapes.as_numeric(source) or source)
    if inward is tree.Conversion.BASE:
        argument, inward, outward = as_base(argument, parameter), tree.Conversion.LEAFWISE, tree.Conversion.LEAFWISE
    if inward is None:
        return reject_conversion(context, argument, parameter, None)
    if outward is None or _only_truncates(source, parameter):
        message = f"a '{source}' cannot be truncated to be the '{parameter}' of an output parameter"
        return reject(context, rules.INVALID_OUTPUT, argument, message, argument)
    if isinstance(source, NumericType) and isinstance(parameter, NumericType):
        warn_of_loss(context, argument, source, parameter, None)
    return tree.OutArgument(parameter, argument.start, argument.end, argument, inward if is_in else None, outward)


def _only_truncates(source: Type, target: Type) -> bool:
    """DXC copies an argument whose elements it has to convert, but cannot refer to a part of one."""
    if not (isinstance(source, NumericType) and isinstance(target, NumericType)):
        return False
    return source.scalar is target.scalar and source.count > target.count
