"""Calls of built-in functions and methods."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from hlsl_ls.builtins.meanings import Family, Formula
from hlsl_ls.builtins.records import Direction, Intrinsic
from hlsl_ls.diagnostics import expressions as rules
from hlsl_ls.sema import tree, types
from hlsl_ls.sema.context import Context
from hlsl_ls.sema.expressions import intrinsic_rules, suspicions
from hlsl_ls.sema.expressions.access import element_access
from hlsl_ls.sema.expressions.assignments import as_output, why_not_writable
from hlsl_ls.sema.expressions.conversions import convert, initialize, invalid, reject
from hlsl_ls.sema.expressions.matching import Given, Match, Matcher, Mismatch
from hlsl_ls.sema.expressions.overloads import CallSite, Refusal, pass_out, reject_call, wrong_count
from hlsl_ls.sema.portability import check_portable_call
from hlsl_ls.sema.symbols import Intrinsics
from hlsl_ls.sema.tree import Expression
from hlsl_ls.sema.types import MatrixType, NumericType, ObjectType, Type, VectorType

_GIVING_ELEMENTS: Final = (Family.NODE_RECORD, Family.POINTER_CONTENTS)


class Choice(NamedTuple):
    match: Match
    symbol: Intrinsics
    writes: bool
    signatures: Sequence[Intrinsic]  # Kept alive, since its identity is in the key.


def _given(argument: Expression) -> Given:
    type_ = argument.type
    if not (isinstance(type_, NumericType) and type_.scalar.is_literal):
        return type_
    if type_.scalar.is_float:
        return type_, types.FLOAT
    value = argument.leaves[0] if isinstance(argument, tree.Constant) else 0
    if abs(value) >= 1 << 32:
        return type_, types.INT64 if value < 0 else types.UINT64
    return type_, types.INT if value < 0 else types.UINT


def try_intrinsic(context: Context, site: CallSite, signatures: Sequence[Intrinsic]) -> Expression | list[Refusal]:
    """The call of the first signature that takes the arguments, or why each does not."""
    owner = site.receiver.type if site.receiver else None
    given = [_given(argument) for argument in site.arguments]
    key = (id(signatures), owner, context.dialect, context.options.native_16_bit, site.explicit, *given)
    choices = context.environment.memory.intrinsic_choices
    choice = choices.get(key)
    if choice is None:
        if site.is_undecided:
            return []
        match = _first_match(context, site, signatures, given)
        if isinstance(match, list):
            return match
        writes = any(parameter.direction is not Direction.IN for parameter in match.intrinsic.parameters)
        choice = choices.keep(key, Choice(match, Intrinsics((match.intrinsic,)), writes, signatures))
    if choice.writes and (refusal := _unwritable_argument(site, choice.match.intrinsic)):
        return [refusal]
    return _call(context, site, choice)


def call_intrinsic(context: Context, site: CallSite, signatures: tuple[Intrinsic, ...]) -> Expression:
    result = try_intrinsic(context, site, signatures)
    if not isinstance(result, list):
        return result
    context.use(*site.at, Intrinsics(signatures))
    return reject_call(context, site, result) if result else invalid(site.node, *site.parts)


def _first_match(
    context: Context, site: CallSite, signatures: Sequence[Intrinsic], given: Sequence[Given]
) -> Match | list[Refusal]:
    owner = site.receiver.type if site.receiver and isinstance(site.receiver.type, ObjectType) else None
    refusals: list[Refusal] = []
    for intrinsic in signatures:
        wanted = len(intrinsic.parameters)
        if len(given) < wanted or (len(given) > wanted and not intrinsic.variadic):
            refusals.append(wrong_count(intrinsic, wanted, wanted, len(given)))
            continue
        try:
            return Matcher(context, intrinsic, owner, site.explicit or ()).match(given)
        except Mismatch as mismatch:
            number = mismatch.index + 1
            refusals.append(Refusal(number, intrinsic, f"argument {number} {mismatch.reason}"))
    return refusals


def _unwritable_argument(site: CallSite, intrinsic: Intrinsic) -> Refusal | None:
    for number, (parameter, argument) in enumerate(zip(intrinsic.parameters, site.arguments, strict=False), 1):
        if parameter.direction is Direction.IN:
            continue
        if argument.access == tree.READ_ONLY and as_output(argument) is None:
            what = why_not_writable(argument)[0]
        elif isinstance(argument, tree.Member) and argument.field.bit_width is not None:
            what = "a bit-field"
        else:
            continue
        reason = f"argument {number} is written to, so it cannot be {what}"
        return Refusal(number, intrinsic, reason)
    return None


def _without_idle_cast(argument: Expression) -> Expression:
    """As in `InterlockedAdd((uint)counts[0], 1)`, where the element is a `uint` already."""
    while isinstance(argument, tree.Convert) and argument.operand.type is argument.type:
        argument = argument.operand
    return argument


def _first_row(context: Context, argument: Expression, parameter: Type) -> Expression:
    """Where `select` is given a matrix and takes a vector."""
    matrix = argument.type
    if isinstance(matrix, MatrixType) and isinstance(parameter, VectorType):
        return convert(context, argument, types.matrix_of(matrix.scalar, 1, matrix.columns))
    return argument


def _is_doubtful_sampling(context: Context, call: tree.IntrinsicCall) -> bool:
    """Whether the sampler has no dimension of its own, as none has in DXC, or -Ges forbids the call."""
    sampler = call.arguments[0].type
    return "-Ges" in context.options.switches or (isinstance(sampler, ObjectType) and sampler.name == "SamplerState")


def _converted(context: Context, intrinsic: Intrinsic, argument: Expression, type_: Type) -> Expression:
    if intrinsic.formula is Formula.SELECT:
        argument = _first_row(context, argument, type_)
    return initialize(context, argument, type_)


def _written(context: Context, argument: Expression, number: int, type_: Type, direction: Direction) -> Expression:
    argument = _without_idle_cast(argument)
    if direction is not Direction.REF:
        return pass_out(context, argument, type_, direction is Direction.INOUT)
    argument = as_output(argument) or argument
    if argument.access == tree.VALUE:
        message = f"argument {number + 1} is written to, so it cannot be {why_not_writable(argument)[0]}"
        return reject(context, rules.INVALID_OUTPUT, argument, message, argument)
    return argument if argument.type is type_ else initialize(context, argument, type_)


def _call(context: Context, site: CallSite, choice: Choice) -> Expression:
    intrinsic, parameters, result = choice.match
    node, receiver = site.node, site.receiver
    context.uses.append((*site.at, choice.symbol))
    context.note_call(*site.at, intrinsic)
    arguments = list(site.arguments)
    for number, type_ in enumerate(parameters):
        if choice.writes and (direction := intrinsic.parameters[number].direction) is not Direction.IN:
            arguments[number] = _written(context, arguments[number], number, type_, direction)
        elif arguments[number].type is not type_:
            arguments[number] = _converted(context, intrinsic, arguments[number], type_)
    access = tree.VALUE
    if receiver and isinstance(receiver.type, ObjectType) and intrinsic.family in _GIVING_ELEMENTS:
        access = element_access(receiver)
    call = tree.IntrinsicCall(result, node.start, node.end, intrinsic, receiver, arguments, access)
    if choice.writes and intrinsic.parameters[0].direction is Direction.REF:
        context.watched.append(call)
    if receiver is not None:
        check_portable_call(call, context)
    elif intrinsic.formula is Formula.POWER:
        suspicions.check_pow(context, call)
    elif intrinsic.texturing and _is_doubtful_sampling(context, call):
        context.watched.append(call)
    problem = intrinsic_rules.template_problem(context, call, site.explicit) if site.explicit else None
    if problem is None and intrinsic.demand:
        problem = intrinsic_rules.RULES[intrinsic.demand](context, call)
    return reject(context, rules.INVALID_INTRINSIC_USE, node, problem, call, at=site.at) if problem else call
