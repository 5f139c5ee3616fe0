"""The methods of buffers, streams, node records and Vulkan's objects, and which object has which table."""

from collections.abc import Callable, Iterable, Iterator

from hlsl_ls.builtins.meanings import CostClass, Demand, Effect, Family, Sharing, Step, Uniformity
from hlsl_ls.builtins.records import Category, ObjectRecord
from hlsl_ls.builtins.rows import PIXEL, Row, shorthand
from hlsl_ls.builtins.tables import rays, textures, threads
from hlsl_ls.builtins.tables.textures import STATUS

_size = shorthand(
    family=Family.BUFFER_SIZE,
    effect=Effect.ASKS,
    cost=CostClass.TEXTURE,
    dxil="GetDimensions",
    llvm="llvm.dx.resource.getdimensions.x",
    spirv="OpArrayLength",
    fxc=(4, 0),
)
_load = shorthand(effect=Effect.READS, cost=CostClass.MEMORY, fxc=(4, 0))
_store = shorthand(family=Family.BYTES_STORE, cost=CostClass.MEMORY)
_counting = shorthand(uniformity=Uniformity.LANE, cost=CostClass.MEMORY, dxil="BufferUpdateCounter")
_strip = shorthand(stages="geometry")
_node = shorthand(family=Family.NODE, model=(6, 8), stages="node", cost=CostClass.MEMORY)

_READ_ELEMENT = "Reads one element."


def _typed_buffer(record: ObjectRecord) -> Iterator[Row]:
    yield _size("void GetDimensions(out uint_only count)", "The number of elements.", spirv="OpImageQuerySize")
    signature = f"element Load({'int' if record.writable else 'int1'} location, {STATUS})"
    spirv = "OpImageRead" if record.writable else "OpImageFetch"
    yield _load(signature, _READ_ELEMENT, family=Family.ELEMENT_LOAD, spirv=spirv)


def _raw_buffer(record: ObjectRecord) -> Iterator[Row]:
    offset = "uint byteOffset"
    yield _size("void GetDimensions(out uint_only byteCount)", "The size of the buffer, in bytes.")
    doc = "Reads a `uint`, or the type given as in `Load<T>`."
    yield _load(f"template Load({offset}, {STATUS})", doc, family=Family.BYTES_LOAD)
    for count in (2, 3, 4):
        doc = f"Reads {count} consecutive 32-bit words."
        yield _load(f"uint{count} Load{count}({offset}, {STATUS})", doc, family=Family.BYTES_LOAD)
    if record.writable:
        yield _store(f"void Store({offset}, template value)", "Writes a value of any numeric or struct type.")
        for count in (2, 3, 4):
            yield _store(f"void Store{count}({offset}, uint{count} value)", f"Writes {count} consecutive 32-bit words.")
        yield from threads.integer_atomics(offset, 32, "uint")
        yield from threads.integer_atomics(offset, 64, "any_int64", "64")
        yield from threads.float_atomics(offset, "Float")


def _structured_buffer(record: ObjectRecord) -> Iterator[Row]:
    doc = "The number of elements, and the size of each in bytes."
    yield _size("void GetDimensions(out uint_only count, out uint_only stride)", doc)
    if record.name == "AppendStructuredBuffer":
        yield _counting("void Append(element value)", "Adds an element at the end, atomically.", family=Family.APPEND)
    elif record.name == "ConsumeStructuredBuffer":
        yield _counting("element Consume()", "Takes the last element off, atomically.", family=Family.CONSUME)
    else:
        yield _load(f"element Load(int location, {STATUS})", _READ_ELEMENT, family=Family.ELEMENT_LOAD)
        if record.writable:
            for signature, doc, step in (
                ("uint IncrementCounter()", "Adds 1 to the hidden counter, and gives its former value.", Step.UP),
                ("uint DecrementCounter()", "Takes 1 from the hidden counter, and gives its new value.", Step.DOWN),
            ):
                yield _counting(
                    signature,
                    doc,
                    family=Family.COUNTER,
                    detail=step,
                    llvm="llvm.dx.resource.updatecounter",
                    fxc=(5, 0),
                )


def _stream(record: ObjectRecord) -> Iterator[Row]:
    doc = "Adds a vertex to the current strip."
    yield _strip("void Append(element vertex)", doc, family=Family.EMIT_VERTEX, dxil="EmitStream", spirv="OpEmitVertex")
    doc = "Ends the current strip; the next vertex begins a new one."
    yield _strip("void RestartStrip()", doc, family=Family.RESTART_STRIP, dxil="CutStream", spirv="OpEndPrimitive")


def _node_records(record: ObjectRecord) -> Iterator[Row]:
    uniformity = Uniformity.LANE if record.sharing is Sharing.THREAD else Uniformity.ARGUMENTS
    get = shorthand(
        family=Family.NODE_RECORD, model=(6, 8), stages="node", effect=Effect.ASKS, uniformity=uniformity,
        cost=CostClass.FREE,
    )  # fmt: skip
    if record.subscript:
        yield get("element Get(uint index?)", "One of the records; the first if no index is given.")
    elif record.parameters:
        yield get("element Get()", "The record itself.")
    if record.category is Category.NODE_OUTPUT_RECORDS:
        doc = "Sends the records on; they cannot be used afterwards."
        yield _node("void OutputComplete()", doc, dxil="OutputComplete")
    elif record.subscript or not record.parameters:
        doc = "The number of records that this group received."
        yield _node("uint Count()", doc, effect=Effect.ASKS, cost=CostClass.FREE, dxil="GetInputRecordCount")
    elif record.writable and record.sharing is Sharing.DISPATCH:
        doc = "True in the last group of the grid to finish with the record."
        yield _node(
            "bool FinishedCrossGroupSharing()", doc, dxil="FinishedCrossGroupSharing", demand=Demand.TRACKED_SHARING
        )


def _node_output(record: ObjectRecord) -> Iterator[Row]:
    if record.subscript:
        return
    doc = "Whether the graph has a node behind this output."
    yield _node("bool IsValid()", doc, effect=Effect.ASKS, cost=CostClass.FREE, dxil="NodeOutputIsValid")
    for sharing, whose, allocation, counting in (
        (
            Sharing.THREAD,
            "this thread",
            "ThreadNodeOutputRecords GetThreadNodeOutputRecords",
            "ThreadIncrementOutputCount",
        ),
        (
            Sharing.GROUP,
            "the whole group",
            "GroupNodeOutputRecords GetGroupNodeOutputRecords",
            "GroupIncrementOutputCount",
        ),
    ):
        if record.parameters:
            row = _node(f"{allocation}(uint count)", f"Allocates output records for {whose}.", detail=sharing)
            yield row._replace(family=Family.NODE_ALLOCATE, dxil="AllocateNodeOutputRecords")
        else:
            row = _node(f"void {counting}(uint count)", f"Outputs empty records for {whose}.", detail=sharing)
            yield row._replace(family=Family.NODE_COUNT_OUTPUTS, dxil="IncrementOutputCount")


def _subpass_input(record: ObjectRecord) -> Iterator[Row]:
    parameters = "int sampleIndex" if record.name == "SubpassInputMS" else ""
    yield _load(
        f"element SubpassLoad({parameters})",
        "Reads the input attachment at this pixel.",
        stages=PIXEL,
        family=Family.SUBPASS_LOAD,
        uniformity=Uniformity.LANE,
        cost=CostClass.TEXTURE,
        spirv="OpImageRead",
    )


def _buffer_pointer(record: ObjectRecord) -> Iterator[Row]:
    for name in ("Get", "GetBufferContents"):
        yield _load(f"element {name}()", "The value that the pointer points to.", family=Family.POINTER_CONTENTS)


METHODS: dict[Category, Callable[[ObjectRecord], Iterable[Row]]] = {
    Category.TEXTURE: textures.texture_methods,
    Category.FEEDBACK_TEXTURE: textures.feedback_methods,
    Category.TYPED_BUFFER: _typed_buffer,
    Category.RAW_BUFFER: _raw_buffer,
    Category.STRUCTURED_BUFFER: _structured_buffer,
    Category.STREAM: _stream,
    Category.RAY_QUERY: lambda _: rays.ray_query_methods(),
    Category.HIT_OBJECT: lambda _: rays.hit_object_methods(),
    Category.NODE_INPUT: _node_records,
    Category.NODE_OUTPUT: _node_output,
    Category.NODE_OUTPUT_RECORDS: _node_records,
    Category.SUBPASS_INPUT: _subpass_input,
    Category.BUFFER_POINTER: _buffer_pointer,
}
