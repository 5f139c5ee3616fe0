"""What a barrier does to a group."""

from __future__ import annotations

from hlsl_ls.builtins.flags import BarrierFlag, MemoryFlag
from hlsl_ls.builtins.meanings import Family, Fence
from hlsl_ls.hazards.folding import known_number
from hlsl_ls.shader import ir


def is_barrier(call: ir.IntrinsicCall) -> bool:
    return call.intrinsic.family in (Family.FENCE, Family.BARRIER)


def _fence_of(call: ir.IntrinsicCall) -> Fence:
    """Without the flags that are not constants, and with none at all if it is no barrier."""
    if call.intrinsic.family is Family.FENCE:
        return call.intrinsic.detail_as(Fence)
    memory, flags = map(known_number, call.arguments) if call.intrinsic.family is Family.BARRIER else (None, None)
    return Fence(MemoryFlag(int(memory or 0)), BarrierFlag(int(flags or 0)))


def syncs_group(call: ir.IntrinsicCall) -> bool:
    """Whether it waits for every thread of the group."""
    return BarrierFlag.GROUP_SYNC in _fence_of(call).flags


def orders_shared_memory(call: ir.IntrinsicCall) -> bool:
    """Whether it is a barrier that makes earlier writes to shared memory visible."""
    return MemoryFlag.GROUP_SHARED in _fence_of(call).memory
