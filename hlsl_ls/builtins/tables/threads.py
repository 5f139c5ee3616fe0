"""What threads do together: wave and quad operations, barriers and atomics."""

from collections.abc import Iterator

from hlsl_ls.builtins.records import ShaderModel
from hlsl_ls.builtins.rows import QUADS, THREAD_GROUPS, Row


def _wave(signature: str, doc: str, over: str = "numeric", dxil: str = "", model: ShaderModel = (6, 0)) -> Row:
    return Row(signature, doc, over, dxil, model, convergent=True)


def _quad(signature: str, doc: str, dxil: str = "") -> Row:
    return Row(signature, doc, "numeric", dxil, stages=QUADS, convergent=True)


def _reduction(name: str, noun: str, over: str = "numeric") -> Row:
    return _wave(f"T<> WaveActive{name}(T<> value)", f"The {noun} of the value over the active lanes.", over)


def _prefix(name: str, noun: str) -> Row:
    return _wave(f"T<> WavePrefix{name}(T<> value)", f"The {noun} of the value over the active lanes below this one.")


def _multi_prefix(name: str, noun: str, over: str = "numeric") -> Row:
    doc = f"The {noun} of the value over the lanes of the mask below this one."
    return _wave(f"T<> WaveMultiPrefix{name}(T<> value, uint4 mask)", doc, over, model=(6, 5))


def _barriers(kind: str, memory: str, stages: str) -> Iterator[Row]:
    doc = f"Waits for this thread's accesses to {memory} to complete"
    yield Row(f"void {kind}MemoryBarrier()", f"{doc}.", stages=stages, convergent=True)
    doc += ", and for the whole group to reach this call."
    yield Row(f"void {kind}MemoryBarrierWithGroupSync()", doc, stages=THREAD_GROUPS, convergent=True)


_UPDATES = {
    "Add": "Adds the value to the destination",
    "And": "Ands the value into the destination",
    "Or": "Ors the value into the destination",
    "Xor": "Xors the value into the destination",
    "Min": "Keeps the lesser of the value and the destination",
    "Max": "Keeps the greater of the value and the destination",
}
_EXCHANGE = "Replaces the destination atomically, and gives its former value."
_COMPARE_STORE = "Stores the value atomically if the destination has the same bits as `compare`."
_COMPARE_EXCHANGE = f"{_COMPARE_STORE} Gives its former value."


def integer_atomics(destination: str, bits: int, original: str, suffix: str = "") -> Iterator[Row]:
    """The `Interlocked` family, which functions and byte address buffers have in common."""
    unsigned, model = ("uint", (6, 0)) if bits == 32 else ("uint64_t", (6, 6))
    for name, action in _UPDATES.items():
        value = f"any_int{bits}" if name in ("Min", "Max") else unsigned
        signature = f"void Interlocked{name}{suffix}({destination}, {value} value, out {original} original?)"
        yield Row(signature, f"{action}, atomically.", model=model)
    value = unsigned if bits == 32 else "any_int64"
    compared = f"{destination}, {unsigned} compare, {unsigned} value"
    for signature, doc in (
        (f"Exchange{suffix}({destination}, {value} value, out {original} original)", _EXCHANGE),
        (f"CompareStore{suffix}({compared})", _COMPARE_STORE),
        (f"CompareExchange{suffix}({compared}, out {original} original)", _COMPARE_EXCHANGE),
    ):
        yield Row(f"void Interlocked{signature}", doc, model=model)


def float_atomics(destination: str, suffix: str = "") -> Iterator[Row]:
    compared = f"{destination}, float compare, float value"
    yield Row(f"void InterlockedExchange{suffix}({destination}, float value, out float original)", _EXCHANGE)
    yield Row(f"void InterlockedCompareStoreFloatBitwise({compared})", _COMPARE_STORE)
    yield Row(f"void InterlockedCompareExchangeFloatBitwise({compared}, out float original)", _COMPARE_EXCHANGE)


ROWS = (
    _wave("bool WaveIsFirstLane()", "Whether this is the lowest active lane.", dxil="WaveIsFirstLane"),
    Row("uint WaveGetLaneIndex()", "The index of this lane in its wave.", dxil="WaveGetLaneIndex"),
    Row("uint WaveGetLaneCount()", "The number of lanes in a wave, active or not.", dxil="WaveGetLaneCount"),
    _wave("bool WaveActiveAnyTrue(bool condition)", "Whether it holds in some active lane.", dxil="WaveAnyTrue"),
    _wave("bool WaveActiveAllTrue(bool condition)", "Whether it holds in every active lane.", dxil="WaveAllTrue"),
    _wave("bool<> WaveActiveAllEqual(T<> value)", "Whether all active lanes agree.", "any", "WaveActiveAllEqual"),
    _wave("uint4 WaveActiveBallot(bool condition)", "A 128-bit mask of the active lanes in which it holds."),
    _wave("uint WaveActiveCountBits(bool value)", "In how many active lanes it holds.", dxil="WaveAllBitCount"),
    _wave("uint WavePrefixCountBits(bool value)", "In how many lower lanes it holds.", dxil="WavePrefixBitCount"),
    _wave("T<> WaveReadLaneAt(T<> value, uint lane)", "The value in the given lane.", "any", "WaveReadLaneAt"),
    _wave("T<> WaveReadLaneFirst(T<> value)", "The value in the lowest active lane.", "any", "WaveReadLaneFirst"),
    _wave("uint4 WaveMatch(T<> value)", "A mask of the active lanes that have this lane's value.", model=(6, 5)),
    _reduction("Sum", "sum"),
    _reduction("Product", "product"),
    _reduction("Min", "minimum"),
    _reduction("Max", "maximum"),
    _reduction("BitAnd", "bitwise and", "uint_only"),
    _reduction("BitOr", "bitwise or", "uint_only"),
    _reduction("BitXor", "bitwise xor", "uint_only"),
    _prefix("Sum", "sum"),
    _prefix("Product", "product"),
    _multi_prefix("Sum", "sum"),
    _multi_prefix("Product", "product"),
    _multi_prefix("BitAnd", "bitwise and", "any_int"),
    _multi_prefix("BitOr", "bitwise or", "any_int"),
    _multi_prefix("BitXor", "bitwise xor", "any_int"),
    _wave(
        "uint WaveMultiPrefixCountBits(bool value, uint4 mask)",
        "In how many lanes of the mask below this one it holds.",
        model=(6, 5),
    ),
    _quad("T<> QuadReadLaneAt(T<> value, uint lane)", "The value in the given lane of this quad.", "QuadReadLaneAt"),
    _quad("T<> QuadReadAcrossX(T<> value)", "The value in the other lane of this row of the quad."),
    _quad("T<> QuadReadAcrossY(T<> value)", "The value in the other lane of this column of the quad."),
    _quad("T<> QuadReadAcrossDiagonal(T<> value)", "The value in the opposite corner of the quad."),
    _quad("bool QuadAny(bool condition)", "Whether it holds in some lane of the quad."),
    _quad("bool QuadAll(bool condition)", "Whether it holds in every lane of the quad."),
    Row("bool IsHelperLane()", "Whether this lane runs only to give its quad derivatives."),
    *_barriers("All", "groupshared and device memory", THREAD_GROUPS),
    *_barriers("Device", "device memory", ""),
    *_barriers("Group", "groupshared memory", THREAD_GROUPS),
    Row(
        "void Barrier(uint memoryTypeFlags, uint semanticFlags)",
        "Orders accesses to the given kinds of memory; GROUP_SYNC also waits for the group.",
        model=(6, 8),
        checked_early=True,
        convergent=True,
    ),
    Row(
        "void Barrier(shared_memory object, uint semanticFlags)",
        "Orders accesses to one resource or node record; GROUP_SYNC also waits for the group.",
        model=(6, 8),
        checked_early=True,
        convergent=True,
    ),
    *integer_atomics("ref int64_only destination", 64, "any_int64"),
    *float_atomics("ref float32_only destination"),
    *integer_atomics("ref int32_only destination", 32, "any_int32"),
)
