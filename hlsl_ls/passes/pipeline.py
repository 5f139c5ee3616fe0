"""The passes that follow flattening, in order."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from hlsl_ls.diagnostics.passes import CANNOT_UNROLL
from hlsl_ls.diagnostics.rule import Diagnostic
from hlsl_ls.ir.errors import ShaderError
from hlsl_ls.ir.values import Block, Constant, Function, Global, Instruction, Value
from hlsl_ls.passes.control_flow import order_blocks, simplify_control_flow
from hlsl_ls.passes.dead_code import natural_loops, remove_dead_code, remove_dead_loops
from hlsl_ls.passes.loops import NOT_UNROLLED
from hlsl_ls.passes.simplify import simplify
from hlsl_ls.passes.tables import hoist_constant_tables
from hlsl_ls.passes.variables import PRIVATE

_MOST_ROUNDS: Final = 8


def optimize(function: Function, poll: Callable[[], None] | None = None) -> None:
    """Raises `ShaderError` for a loop that must be unrolled and cannot be."""
    order_blocks(function)
    remove_dead_code(function)
    hoist_constant_tables(function)
    if len(function.blocks) > 1:
        _simplify_until_stable(function, poll)
        _check_unrolling(function)
        if remove_dead_loops(function):
            _simplify_until_stable(function, poll)
    remove_dead_code(function)
    for block in function.blocks:
        for instruction in block.instructions:
            for operand in instruction.operands:
                if type(operand) is Global and operand.linkage == PRIVATE:
                    operand.linkage = "internal"


def _simplify_until_stable(function: Function, poll: Callable[[], None] | None) -> None:
    simplify_control_flow(function)
    for _ in range(_MOST_ROUNDS):
        if poll:
            poll()
        simplify(function)
        remove_dead_code(function)
        if not simplify_control_flow(function):
            return


def _is_fed_by_constants(value: Value) -> bool:
    """Whether DXC's deeper analysis might know it in every round. Of a merge, one known input is enough."""
    pending, seen = [value], {value}
    while pending:
        current = pending.pop()
        if isinstance(current, Constant):
            continue
        if not isinstance(current, Instruction) or (current.op == "call" and len(current.operands) != 2):
            return False
        operands = current.operands[:1] if current.op == "phi" else current.operands
        if current.op == "load":
            continue
        if current.op == "call" and isinstance(operands[1], Constant):
            return False
        pending += [operand for operand in operands if operand not in seen]
        seen.update(operands)
    return True


def _may_have_bound(body: set[Block]) -> bool:
    pending = [block.instructions[-1].operands[0] for block in body if len(block.successors) > 1]
    while pending:
        condition = pending.pop()
        if _is_fed_by_constants(condition):
            return True
        if isinstance(condition, Instruction) and condition.op in ("and", "or", "xor"):
            pending += (operand for operand in condition.operands if not isinstance(operand, Constant))
    return False


def _check_unrolling(function: Function) -> None:
    """A loop that we left rolled is an error only where no bound can be known, never for a gap of ours."""
    for header, body in natural_loops(function).items():
        hints = (block.instructions[-1].detail for block in body if header in block.successors)
        hint = next((hint for hint in hints if hint and hint.name == NOT_UNROLLED), None)
        if hint and not _may_have_bound(body):
            message = "could not unroll loop: its bound is not known at compile time; use [unroll(n)] to give one"
            raise ShaderError(Diagnostic(CANNOT_UNROLL, hint.place, message))
