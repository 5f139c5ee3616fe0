"""The methods of buffers, streams, node records and Vulkan's objects, and which object has which table."""

from collections.abc import Callable, Iterable, Iterator

from hlsl_ls.builtins.records import Category, ObjectRecord
from hlsl_ls.builtins.rows import PIXEL, Row
from hlsl_ls.builtins.tables import rays, textures, threads
from hlsl_ls.builtins.tables.textures import STATUS

_READ_ELEMENT = "Reads one element."


def _typed_buffer(record: ObjectRecord) -> Iterator[Row]:
    yield Row("void GetDimensions(out uint_only count)", "The number of elements.")
    yield Row(f"element Load({'int' if record.writable else 'int1'} location, {STATUS})", _READ_ELEMENT)


def _raw_buffer(record: ObjectRecord) -> Iterator[Row]:
    offset = "uint byteOffset"
    yield Row("void GetDimensions(out uint_only byteCount)", "The size of the buffer, in bytes.")
    yield Row(f"template Load({offset}, {STATUS})", "Reads a `uint`, or the type given as in `Load<T>`.")
    for count in (2, 3, 4):
        yield Row(f"uint{count} Load{count}({offset}, {STATUS})", f"Reads {count} consecutive 32-bit words.")
    if record.writable:
        yield Row(f"void Store({offset}, template value)", "Writes a value of any numeric or struct type.")
        for count in (2, 3, 4):
            yield Row(f"void Store{count}({offset}, uint{count} value)", f"Writes {count} consecutive 32-bit words.")
        yield from threads.integer_atomics(offset, 32, "uint")
        yield from threads.integer_atomics(offset, 64, "any_int64", "64")
        yield from threads.float_atomics(offset, "Float")


def _structured_buffer(record: ObjectRecord) -> Iterator[Row]:
    doc = "The number of elements, and the size of each in bytes."
    yield Row("void GetDimensions(out uint_only count, out uint_only stride)", doc)
    if record.name == "AppendStructuredBuffer":
        yield Row("void Append(element value)", "Adds an element at the end, atomically.")
    elif record.name == "ConsumeStructuredBuffer":
        yield Row("element Consume()", "Takes the last element off, atomically.")
    else:
        yield Row(f"element Load(int location, {STATUS})", _READ_ELEMENT)
        if record.writable:
            yield Row("uint IncrementCounter()", "Adds 1 to the hidden counter, and gives its former value.")
            yield Row("uint DecrementCounter()", "Takes 1 from the hidden counter, and gives its new value.")


def _stream(record: ObjectRecord) -> Iterator[Row]:
    yield Row("void Append(element vertex)", "Adds a vertex to the current strip.", stages="geometry")
    yield Row("void RestartStrip()", "Ends the current strip; the next vertex begins a new one.", stages="geometry")


def _node(signature: str, doc: str) -> Row:
    return Row(signature, doc, model=(6, 8), stages="node")


def _node_records(record: ObjectRecord) -> Iterator[Row]:
    if record.subscript:
        yield _node("element Get(uint index?)", "One of the records; the first if no index is given.")
    elif record.parameters:
        yield _node("element Get()", "The record itself.")
    if record.category is Category.NODE_OUTPUT_RECORDS:
        yield _node("void OutputComplete()", "Sends the records on; they cannot be used afterwards.")
    elif record.subscript or not record.parameters:
        yield _node("uint Count()", "The number of records that this group received.")
    elif record.name == "RWDispatchNodeInputRecord":
        yield _node("bool FinishedCrossGroupSharing()", "True in the last group of the grid to finish with the record.")


def _node_output(record: ObjectRecord) -> Iterator[Row]:
    if record.subscript:
        return
    yield _node("bool IsValid()", "Whether the graph has a node behind this output.")
    for scope, whose in (("Thread", "this thread"), ("Group", "the whole group")):
        if record.parameters:
            signature = f"{scope}NodeOutputRecords Get{scope}NodeOutputRecords(uint count)"
            yield _node(signature, f"Allocates output records for {whose}.")
        else:
            yield _node(f"void {scope}IncrementOutputCount(uint count)", f"Outputs empty records for {whose}.")


def _subpass_input(record: ObjectRecord) -> Iterator[Row]:
    parameters = "int sampleIndex" if record.name.endswith("MS") else ""
    yield Row(f"element SubpassLoad({parameters})", "Reads the input attachment at this pixel.", stages=PIXEL)


def _buffer_pointer(record: ObjectRecord) -> Iterator[Row]:
    for name in ("Get", "GetBufferContents"):
        yield Row(f"element {name}()", "The value that the pointer points to.")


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
