"""What threads do together: wave and quad operations, barriers and atomics."""

from collections.abc import Iterator
from typing import Unpack

from hlsl_ls.builtins.flags import BarrierFlag, MemoryFlag
from hlsl_ls.builtins.meanings import (
    Across,
    Atomic,
    CostClass,
    Demand,
    Effect,
    Family,
    Fence,
    LaneFact,
    Lanes,
    Reduction,
    UnderSpirv,
    Uniformity,
)
from hlsl_ls.builtins.rows import QUADS, THREAD_GROUPS, Columns, Row, shorthand

_wave = shorthand(
    family=Family.WAVE,
    over="numeric",
    effect=Effect.ASKS,
    uniformity=Uniformity.LANE,
    cost=CostClass.WAVE,
    convergent=True,
    fxc=None,
)
_quad = shorthand(over="numeric", effect=Effect.ASKS, cost=CostClass.WAVE, convergent=True, stages=QUADS, fxc=None)
_lane = shorthand(family=Family.LANE_STATE, effect=Effect.ASKS, cost=CostClass.FREE, fxc=None)
_fence = shorthand(family=Family.FENCE, cost=CostClass.MEMORY, convergent=True, stages=THREAD_GROUPS, dxil="Barrier")
_barrier = shorthand(
    family=Family.BARRIER,
    cost=CostClass.MEMORY,
    convergent=True,
    model=(6, 8),
    checked_early=True,
    demand=Demand.BARRIER_FLAGS,
)
_atomic = shorthand(
    family=Family.ATOMIC, uniformity=Uniformity.LANE, cost=CostClass.MEMORY, dxil="AtomicBinOp", fxc=(5, 0)
)

_AGREED = Uniformity.WAVE_OR_ARGUMENTS
# For each reduction: what it gives, and SPIR-V's operations.
_REDUCTIONS = {
    Reduction.ADD: ("sum", "OpGroupNonUniformFAdd OpGroupNonUniformIAdd OpGroupNonUniformIAdd"),
    Reduction.MULTIPLY: ("product", "OpGroupNonUniformFMul OpGroupNonUniformIMul OpGroupNonUniformIMul"),
    Reduction.MIN: ("minimum", "OpGroupNonUniformFMin OpGroupNonUniformSMin OpGroupNonUniformUMin"),
    Reduction.MAX: ("maximum", "OpGroupNonUniformFMax OpGroupNonUniformSMax OpGroupNonUniformUMax"),
    Reduction.AND: ("bitwise and", "OpGroupNonUniformBitwiseAnd"),
    Reduction.OR: ("bitwise or", "OpGroupNonUniformBitwiseOr"),
    Reduction.XOR: ("bitwise xor", "OpGroupNonUniformBitwiseXor"),
}


def _combining(signature: str, how: Reduction, lanes: str, **columns: Unpack[Columns]) -> Row:
    noun, spirv = _REDUCTIONS[how]
    return _wave(signature, f"The {noun} of the value over {lanes}.", **columns)._replace(detail=how, spirv=spirv)


def _reduction(name: str, how: Reduction, **columns: Unpack[Columns]) -> Row:
    row = _combining(f"T<> {name}(T<> value)", how, "the active lanes", **columns)
    # A sum of equal values still depends on how many there are.
    counts_lanes = how in (Reduction.ADD, Reduction.MULTIPLY, Reduction.XOR)
    return row._replace(family=Family.WAVE_REDUCE, uniformity=Uniformity.WAVE if counts_lanes else _AGREED)


def _prefix(name: str, how: Reduction, llvm: str) -> Row:
    signature, lanes = f"T<> {name}(T<> value)", "the active lanes below this one"
    return _combining(signature, how, lanes, family=Family.WAVE_PREFIX, dxil="WavePrefixOp", llvm=llvm)


def _multi_prefix(name: str, how: Reduction, over: str) -> Row:
    signature, lanes = f"T<> {name}(T<> value, uint4 mask)", "the lanes of the mask below this one"
    row = _combining(signature, how, lanes, over=over, family=Family.WAVE_PREFIX, dxil="WaveMultiPrefixOp")
    return row._replace(model=(6, 5))


def _swap(name: str, across: Across, doc: str) -> Row:
    signature = f"T<> {name}(T<> value)"
    return _quad(
        signature, doc, family=Family.QUAD_SWAP, detail=across, dxil="QuadOp", spirv="OpGroupNonUniformQuadSwap"
    )


def _fences(name: str, synced: str, noun: str, fence: Fence, **columns: Unpack[Columns]) -> Iterator[Row]:
    doc = f"Waits for this thread's accesses to {noun} to complete"
    row = _fence(f"void {name}()", f"{doc}.", **columns)._replace(detail=fence)
    yield row
    yield row._replace(
        signature=f"void {synced}()",
        doc=f"{doc}, and for the whole group to reach this call.",
        stages=THREAD_GROUPS,
        detail=fence._replace(flags=fence.flags | BarrierFlag.GROUP_SYNC),
        llvm=f"{row.llvm}.with.group.sync",
    )


# For each: its name, what it does, and SPIR-V's operations.
_UPDATES = {
    Atomic.ADD: ("InterlockedAdd", "Adds the value to the destination", "OpAtomicIAdd"),
    Atomic.AND: ("InterlockedAnd", "Ands the value into the destination", "OpAtomicAnd"),
    Atomic.OR: ("InterlockedOr", "Ors the value into the destination", "OpAtomicOr"),
    Atomic.XOR: ("InterlockedXor", "Xors the value into the destination", "OpAtomicXor"),
    Atomic.MIN: ("InterlockedMin", "Keeps the lesser of the value and the destination", "- OpAtomicSMin OpAtomicUMin"),
    Atomic.MAX: ("InterlockedMax", "Keeps the greater of the value and the destination", "- OpAtomicSMax OpAtomicUMax"),
}
_ORDERED_IN_LLVM = {
    Atomic.MIN: "- llvm.dx.interlocked.min llvm.dx.interlocked.umin",
    Atomic.MAX: "- llvm.dx.interlocked.max llvm.dx.interlocked.umax",
}
_COMPARE_STORE = "Stores the value atomically if the destination has the same bits as `compare`."


def _exchange(signature: str) -> Row:
    doc = "Replaces the destination atomically, and gives its former value."
    return _atomic(signature, doc, detail=Atomic.EXCHANGE, spirv="OpAtomicExchange")


def _comparisons(store: str, exchange: str, compared: str, original: str) -> Iterator[Row]:
    for signature, doc in (
        (f"void {store}({compared})", _COMPARE_STORE),
        (f"void {exchange}({compared}, out {original} original)", f"{_COMPARE_STORE} Gives its former value."),
    ):
        row = _atomic(signature, doc, detail=Atomic.COMPARE_EXCHANGE, dxil="AtomicCompareExchange")
        yield row._replace(spirv="OpAtomicCompareExchange")


def integer_atomics(destination: str, bits: int, original: str, suffix: str = "") -> Iterator[Row]:
    """The `Interlocked` family, which functions and byte address buffers have in common."""
    unsigned, model = ("uint", (6, 0)) if bits == 32 else ("uint64_t", (6, 6))
    # Of a buffer's 64-bit methods, DXC has SPIR-V only for the minimum and the maximum.
    under_spirv = UnderSpirv.REFUSED if suffix else UnderSpirv.COMPILED
    for update, (name, action, spirv) in _UPDATES.items():
        value = f"any_int{bits}" if update in _ORDERED_IN_LLVM else unsigned
        signature = f"void {name}{suffix}({destination}, {value} value, out {original} original?)"
        llvm = _ORDERED_IN_LLVM.get(update, "")
        row = _atomic(signature, f"{action}, atomically.", model=model, detail=update, llvm=llvm, spirv=spirv)
        yield row if update in _ORDERED_IN_LLVM else row._replace(under_spirv=under_spirv)
    value = unsigned if bits == 32 else "any_int64"
    compared = f"{destination}, {unsigned} compare, {unsigned} value"
    for row in (
        _exchange(f"void InterlockedExchange{suffix}({destination}, {value} value, out {original} original)"),
        *_comparisons(f"InterlockedCompareStore{suffix}", f"InterlockedCompareExchange{suffix}", compared, original),
    ):
        yield row._replace(model=model, under_spirv=under_spirv)


def float_atomics(destination: str, suffix: str = "") -> Iterator[Row]:
    compared = f"{destination}, float compare, float value"
    row = _exchange(f"void InterlockedExchange{suffix}({destination}, float value, out float original)")
    yield row._replace(under_spirv=UnderSpirv.REFUSED, fxc=None) if suffix else row
    store, exchange = "InterlockedCompareStoreFloatBitwise", "InterlockedCompareExchangeFloatBitwise"
    for row in _comparisons(store, exchange, compared, "float"):
        yield row._replace(under_spirv=UnderSpirv.REFUSED, fxc=None)


# fmt: off
ROWS = (
    _wave("bool WaveIsFirstLane()", "Whether this is the lowest active lane.",
          dxil="WaveIsFirstLane", llvm="llvm.dx.wave.is.first.lane", spirv="OpGroupNonUniformElect"),
    _lane("uint WaveGetLaneIndex()", "The index of this lane in its wave.", uniformity=Uniformity.LANE,
          detail=LaneFact.INDEX, dxil="WaveGetLaneIndex", llvm="llvm.dx.wave.getlaneindex",
          llvm_vulkan="llvm.spv.subgroup.local.invocation.id", built_in="SubgroupLocalInvocationId"),
    _lane("uint WaveGetLaneCount()", "The number of lanes in a wave, active or not.", detail=LaneFact.COUNT,
          dxil="WaveGetLaneCount", llvm="llvm.dx.wave.get.lane.count", built_in="SubgroupSize"),
    _wave("bool WaveActiveAnyTrue(bool condition)", "Whether it holds in some active lane.", uniformity=_AGREED,
          dxil="WaveAnyTrue", llvm="llvm.dx.wave.any", spirv="OpGroupNonUniformAny"),
    _wave("bool WaveActiveAllTrue(bool condition)", "Whether it holds in every active lane.", uniformity=_AGREED,
          dxil="WaveAllTrue", llvm="llvm.dx.wave.all", spirv="OpGroupNonUniformAll"),
    _wave("bool<> WaveActiveAllEqual(T<> value)", "Whether all active lanes agree.", over="any", uniformity=_AGREED,
          dxil="WaveActiveAllEqual", spirv="OpGroupNonUniformAllEqual"),
    _wave("uint4 WaveActiveBallot(bool condition)", "A 128-bit mask of the active lanes in which it holds.",
          family=Family.WAVE_BALLOT, uniformity=Uniformity.WAVE,
          dxil="WaveActiveBallot", llvm="llvm.dx.wave.ballot", spirv="OpGroupNonUniformBallot"),
    _wave("uint WaveActiveCountBits(bool value)", "In how many active lanes it holds.",
          family=Family.WAVE_COUNT, detail=Lanes.ACTIVE, uniformity=Uniformity.WAVE,
          dxil="WaveAllBitCount", llvm="llvm.dx.wave.active.countbits", spirv="OpGroupNonUniformBallotBitCount"),
    _wave("uint WavePrefixCountBits(bool value)", "In how many lower lanes it holds.",
          family=Family.WAVE_COUNT, detail=Lanes.LOWER,
          dxil="WavePrefixBitCount", spirv="OpGroupNonUniformBallotBitCount"),
    _wave("T<> WaveReadLaneAt(T<> value, uint lane)", "The value in the given lane.", over="any",
          uniformity=Uniformity.CHOSEN_LANE,
          dxil="WaveReadLaneAt", llvm="llvm.dx.wave.readlane", spirv="OpGroupNonUniformShuffle"),
    _wave("T<> WaveReadLaneFirst(T<> value)", "The value in the lowest active lane.", over="any", uniformity=_AGREED,
          dxil="WaveReadLaneFirst", llvm="llvm.dx.wave.readfirstlane", spirv="OpGroupNonUniformBroadcastFirst"),
    _wave("uint4 WaveMatch(T<> value)", "A mask of the active lanes that have this lane's value.", model=(6, 5),
          family=Family.WAVE_MATCH, dxil="WaveMatch", spirv="OpGroupNonUniformPartitionEXT"),
    _reduction("WaveActiveSum", Reduction.ADD, dxil="WaveActiveOp", llvm_vulkan="llvm.spv.wave.reduce.sum",
               llvm="llvm.dx.wave.reduce.sum llvm.dx.wave.reduce.sum llvm.dx.wave.reduce.usum"),
    _reduction("WaveActiveProduct", Reduction.MULTIPLY, dxil="WaveActiveOp",
               llvm="llvm.dx.wave.product llvm.dx.wave.product llvm.dx.wave.uproduct"),
    _reduction("WaveActiveMin", Reduction.MIN, dxil="WaveActiveOp",
               llvm="llvm.dx.wave.reduce.min llvm.dx.wave.reduce.min llvm.dx.wave.reduce.umin"),
    _reduction("WaveActiveMax", Reduction.MAX, dxil="WaveActiveOp",
               llvm="llvm.dx.wave.reduce.max llvm.dx.wave.reduce.max llvm.dx.wave.reduce.umax"),
    _reduction("WaveActiveBitAnd", Reduction.AND, over="uint_only", dxil="WaveActiveBit"),
    _reduction("WaveActiveBitOr", Reduction.OR, over="uint_only", dxil="WaveActiveBit"),
    _reduction("WaveActiveBitXor", Reduction.XOR, over="uint_only", dxil="WaveActiveBit"),
    _prefix("WavePrefixSum", Reduction.ADD, "llvm.dx.wave.prefix.sum llvm.dx.wave.prefix.sum llvm.dx.wave.prefix.usum"),
    _prefix("WavePrefixProduct", Reduction.MULTIPLY,
            "llvm.dx.wave.prefix.product llvm.dx.wave.prefix.product llvm.dx.wave.prefix.uproduct"),
    _multi_prefix("WaveMultiPrefixSum", Reduction.ADD, "numeric"),
    _multi_prefix("WaveMultiPrefixProduct", Reduction.MULTIPLY, "numeric"),
    _multi_prefix("WaveMultiPrefixBitAnd", Reduction.AND, "any_int"),
    _multi_prefix("WaveMultiPrefixBitOr", Reduction.OR, "any_int"),
    _multi_prefix("WaveMultiPrefixBitXor", Reduction.XOR, "any_int"),
    _wave("uint WaveMultiPrefixCountBits(bool value, uint4 mask)",
          "In how many lanes of the mask below this one it holds.", model=(6, 5),
          family=Family.WAVE_COUNT, detail=Lanes.LOWER, dxil="WaveMultiPrefixBitCount", under_spirv=UnderSpirv.REFUSED),
    _quad("T<> QuadReadLaneAt(T<> value, uint lane)", "The value in the given lane of this quad.",
          family=Family.QUAD_READ, uniformity=Uniformity.CHOSEN_LANE,
          dxil="QuadReadLaneAt", spirv="OpGroupNonUniformQuadBroadcast"),
    _swap("QuadReadAcrossX", Across.X, "The value in the other lane of this row of the quad."),
    _swap("QuadReadAcrossY", Across.Y, "The value in the other lane of this column of the quad."),
    _swap("QuadReadAcrossDiagonal", Across.DIAGONAL, "The value in the opposite corner of the quad."),
    _quad("bool QuadAny(bool condition)", "Whether it holds in some lane of the quad.",
          family=Family.QUAD_VOTE, detail=Reduction.OR, uniformity=Uniformity.QUAD_OR_ARGUMENTS,
          dxil="QuadVote", spirv="OpGroupNonUniformQuadAnyKHR"),
    _quad("bool QuadAll(bool condition)", "Whether it holds in every lane of the quad.",
          family=Family.QUAD_VOTE, detail=Reduction.AND, uniformity=Uniformity.QUAD_OR_ARGUMENTS,
          dxil="QuadVote", spirv="OpGroupNonUniformQuadAllKHR"),
    _lane("bool IsHelperLane()", "Whether this lane runs only to give its quad derivatives.",
          family=Family.HELPER_LANE, uniformity=Uniformity.LANE, dxil="IsHelperLane", spirv="OpIsHelperInvocationEXT"),
    # LLVM would take `llvm.dx.all.memory.barrier` for an overload of `llvm.dx.all`.
    *_fences("AllMemoryBarrier", "AllMemoryBarrierWithGroupSync", "groupshared and device memory",
             Fence(MemoryFlag.UAV | MemoryFlag.GROUP_SHARED, BarrierFlag.DEVICE_SCOPE),
             llvm="llvm.dx.memory.barrier.all"),
    *_fences("DeviceMemoryBarrier", "DeviceMemoryBarrierWithGroupSync", "device memory",
             Fence(MemoryFlag.UAV, BarrierFlag.DEVICE_SCOPE), stages="", llvm="llvm.dx.device.memory.barrier"),
    *_fences("GroupMemoryBarrier", "GroupMemoryBarrierWithGroupSync", "groupshared memory",
             Fence(MemoryFlag.GROUP_SHARED, BarrierFlag.GROUP_SCOPE), llvm="llvm.dx.group.memory.barrier"),
    _barrier("void Barrier(uint memoryTypeFlags, uint semanticFlags)",
             "Orders accesses to the given kinds of memory; GROUP_SYNC also waits for the group.",
             dxil="BarrierByMemoryType"),
    _barrier("void Barrier(shared_memory object, uint semanticFlags)",
             "Orders accesses to one resource or node record; GROUP_SYNC also waits for the group.",
             dxil="BarrierByMemoryHandle"),
    *integer_atomics("ref int64_only destination", 64, "any_int64"),
    *float_atomics("ref float32_only destination"),
    *integer_atomics("ref int32_only destination", 32, "any_int32"),
)
# fmt: on
