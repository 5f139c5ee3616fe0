"""What DXIL asks of some operands, judged once folding and dead code removal have had their say."""

from __future__ import annotations

from typing import Final, NoReturn

from hlsl_ls.diagnostics import intrinsics as rules
from hlsl_ls.diagnostics.rule import Diagnostic
from hlsl_ls.dxil.operations import Operation, operation_of
from hlsl_ls.ir.errors import ShaderError, Unsupported
from hlsl_ls.ir.values import Argument, Constant, Function, Instruction, Undef, Value

_OFFSET_RANGE: Final = range(-8, 8)
_REORDER_SCOPE: Final = 8


def _reject(call: Instruction, message: str) -> NoReturn:
    raise ShaderError(Diagnostic(rules.INVALID_OPERAND, call.place, message))


def _depends_on_input(value: Value) -> bool:
    pending, seen = [value], {value}
    while pending:
        value = pending.pop()
        if isinstance(value, Argument) or operation_of(value):
            return True
        if isinstance(value, Instruction):
            pending += (operand for operand in value.operands if operand not in seen)
            seen.update(value.operands)
    return False


def _check_offsets(call: Instruction, operation: Operation) -> None:
    first = operation.position("offset0")
    for offset in call.operands[first : first + 3]:
        if isinstance(offset, Constant):
            if offset.signed not in _OFFSET_RANGE:
                _reject(call, "offsets to texture access operations must be between -8 and 7")
        elif _depends_on_input(offset):
            _reject(call, "offsets to texture access operations must be constants before shader model 6.7")
        elif not isinstance(offset, Undef):
            raise Unsupported("a texture offset that does not fold to a constant", call.place)


def _check_barrier(call: Instruction, model: tuple[int, int]) -> None:
    semantics = call.operands[-1]
    limit = _REORDER_SCOPE * 2 if model >= (6, 9) else _REORDER_SCOPE
    if isinstance(semantics, Constant) and semantics.value >= limit:
        _reject(call, "invalid semantic flags for 'Barrier' in shader model {}.{}".format(*model))


def check_operands(function: Function, model: tuple[int, int]) -> None:
    for block in function.blocks:
        for instruction in block.instructions:
            operation = operation_of(instruction)
            if operation is None:
                continue
            is_texture_access = operation.name.startswith(("Sample", "TextureLoad")) and operation.result == "ResRet"
            if is_texture_access and model < (6, 7):
                _check_offsets(instruction, operation)
            elif operation.name.startswith("BarrierBy"):
                _check_barrier(instruction, model)
