"""The intrinsics of pixel, geometry, mesh and amplification shaders, and Vulkan's own for debugging."""

from __future__ import annotations

from typing import Final

from hlsl_ls.backends.spirv.intrinsics.site import Result, Site
from hlsl_ls.backends.spirv.intrinsics.threads import synchronize
from hlsl_ls.backends.spirv.memory.pointers import Text
from hlsl_ls.backends.spirv.memory.variables import Memory, new_variable
from hlsl_ls.backends.spirv.model.code import Node, Operand
from hlsl_ls.backends.spirv.model.flow import Flow
from hlsl_ls.builtins.flags import BarrierFlag, MemoryFlag
from hlsl_ls.builtins.meanings import Fence
from hlsl_ls.sema.types import FLOAT, UINT
from hlsl_ls.shader.errors import Unsupported

_PRINTF: Final = 1
_REARRANGEMENTS: Final = ("OpCompositeConstruct", "OpVectorShuffle", "OpCompositeInsert")
_CONVERSIONS: Final = (
    *("OpBitcast", "OpFConvert", "OpSConvert", "OpUConvert", "OpINotEqual", "OpSelect"),
    *("OpConvertFToS", "OpConvertFToU", "OpConvertSToF", "OpConvertUToF"),
)


def discard(code: Flow) -> None:
    if code.module.target.demotes:
        code.write("OpDemoteToHelperInvocation")
    else:
        code.stop("OpKill")


def clip(site: Site) -> Result:
    code = site.code
    code.branch(code.reduce("OpAny", code.binary("<", site.node(0), 0)), lambda: discard(code))
    return None


def evaluate_input(site: Site) -> Result:
    """The argument is traced back to the inputs that it was read from, and those are read again in another way."""
    code, name, extra = site.code, site.row.glsl.float, site.nodes[1:]
    if site.has("offset"):
        extra = [code.binary("/", code.convert(extra[0], FLOAT), 16)]

    def again(value: Node) -> Node:
        if value.is_constant:
            return value
        if value.type.rows > 1:
            return code.by_rows(again, value)
        if value.op in _REARRANGEMENTS:
            return code.by_leaves(again, value)
        if value.op in _CONVERSIONS:
            return code.pure(value.op, value.type, *(again(value.argument(at)) for at in range(len(value.operands))))
        if value.op == "OpCompositeExtract" and value.argument().type.op == "OpTypeVector":
            return code.extract(again(value.argument()), value.literal(1))
        if value.op not in ("OpLoad", "OpCompositeExtract", "OpPhi"):
            return code.faulty(value, site.refusal(f"'{site.row.name}' of a computed value"))
        variable, indices = _source_of(site, value)
        if name and ("Flat",) in variable.decorations:
            return value
        if name and value.type.scalar is not FLOAT:
            raise Unsupported(f"'{site.row.name}' of 16-bit floats")
        type_ = site.module.pointer("Input", value.type)
        if name:
            address = code.pure("OpAccessChain", type_, variable, *indices) if indices else variable
            return code.glsl(name, value.type, address, *extra)
        # The variable becomes an array of three once the function is finished.
        address = code.read("OpAccessChain", type_, variable, *extra, *indices)
        site.around.vertex_reads.add(address)
        return code.pure("OpLoad", value.type, address)

    return again(site.node(0))


def _source_of(site: Site, value: Node) -> tuple[Node, list[Operand]]:
    """The input that it was read from, and the indices into that."""
    if value.op == "OpCompositeExtract":
        variable, indices = _source_of(site, value.argument())
        return variable, [*indices, site.module.index(value.literal(1))]
    if value.op != "OpLoad" or value.argument().type.storage != "Input":
        raise Unsupported(f"'{site.row.name}' of something that is not plainly an input")
    address = value.argument()
    return address.root, [] if address is address.root else list(address.operands[1:])


def stage_operation(site: Site) -> Result:
    if not site.row.spirv.only:
        raise site.refusal()
    if site.around.target.has_nvidia_meshes:
        site.code.write("OpStore", site.around.built_in("PrimitiveCountNV", site.module.uint, "Output"), site.node(1))
    else:
        site.code.write(site.row.spirv.only, *site.nodes)
    return None


def dispatch_mesh(site: Site) -> Result:
    code, around, payload = site.code, site.around, site.pointer(3)
    x, y, z = site.nodes
    synchronize(code, Fence(MemoryFlag.GROUP_SHARED, BarrierFlag.GROUP_SYNC))
    if around.target.has_nvidia_meshes:
        count = code.binary("*", code.binary("*", x, y), z)
        code.write("OpStore", around.built_in("TaskCountNV", site.module.uint, "Output"), count)
        site.put(around.task_memory(payload.type, "Output"), 3)
        return None
    if not isinstance(payload, Memory) or payload.storage != "TaskPayloadWorkgroupEXT":
        payload = new_variable(code, around.layouts, payload.type, "payload", "TaskPayloadWorkgroupEXT")
        site.put(payload, 3)
    code.stop(site.row.spirv.only, x, y, z, payload.address())
    return None


def emit_vertex(site: Site) -> Result:
    site.put(site.reference.pointer, 0)
    _on_stream(site, "OpEmitStreamVertex")
    return None


def restart_strip(site: Site) -> Result:
    _on_stream(site, "OpEndStreamPrimitive")
    return None


def _on_stream(site: Site, op_among_several: str) -> None:
    stream = site.reference.stream
    if stream is None:
        site.code.write(site.row.spirv.only)
    else:
        site.code.write(op_among_several, site.module.index(stream))


def print_(site: Site) -> Result:
    module, text = site.module, site.value(0)
    if not isinstance(text, Text):
        raise Unsupported("a format that is chosen at run time")
    instructions, format_ = (
        module.text("OpExtInstImport", "NonSemantic.DebugPrintf"),
        module.text("OpString", text.text),
    )
    site.code.write("OpExtInst", instructions, _PRINTF, format_, *site.nodes, result=module.void)
    return None


def read_clock(site: Site) -> Result:
    return site.code.write(site.row.spirv.only, site.code.convert(site.node(0), UINT), result=site.type)
