"""Spreads `precise` from a value to all the arithmetic behind it."""

from __future__ import annotations

from hlsl_ls.ir.types import FloatType
from hlsl_ls.ir.values import Function, Instruction, Value
from hlsl_ls.passes.regions import root_of


def mark_precise(function: Function, values: list[Value]) -> None:
    if not values:
        return
    stored: dict[Value, list[Value]] = {}
    for block in function.blocks:
        for store in block.instructions:
            if store.op == "store":
                stored.setdefault(root_of(store.operands[1]), []).append(store.operands[0])
    pending = list(values)
    seen: set[Value] = set()
    while pending:
        value = pending.pop()
        if value in seen or not isinstance(value, Instruction):
            continue
        seen.add(value)
        if value.flags == "fast" or (value.op == "call" and isinstance(value.type, FloatType)):
            value.flags = "precise"
        pending += value.operands
        if value.op == "load":
            pending += stored.pop(root_of(value.operands[0]), ())
