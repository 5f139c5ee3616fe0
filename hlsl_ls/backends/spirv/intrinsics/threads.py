"""Waves, quads, barriers and atomics."""

from __future__ import annotations

from functools import partial, reduce
from typing import Final

from hlsl_ls.backends.spirv.intrinsics.site import Result, Site, form_for
from hlsl_ls.backends.spirv.memory.bytes import Bytes
from hlsl_ls.backends.spirv.memory.handles import as_handle
from hlsl_ls.backends.spirv.memory.locals import Promoted
from hlsl_ls.backends.spirv.memory.texels import Texel
from hlsl_ls.backends.spirv.model.code import Node, Operand, Scope, SpirvType
from hlsl_ls.backends.spirv.model.flow import Flow
from hlsl_ls.builtins.flags import BarrierFlag, MemoryFlag
from hlsl_ls.builtins.meanings import Across, Atomic, Fence, Lanes, Reduction
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema.entries.vulkan.target import lacks_version
from hlsl_ls.sema.types import BOOL, UINT
from hlsl_ls.shader.errors import Unsupported

# SPIR-V's memory semantics.
_ACQUIRE_RELEASE: Final = 0x8
_SEMANTICS: Final = {MemoryFlag.UAV: 0x840, MemoryFlag.GROUP_SHARED: 0x100}


def _in_wave(code: Flow, op: str, type_: SpirvType, *operands: Operand) -> Node:
    return code.read(op, type_, code.module.index(Scope.SUBGROUP), *operands)


def _on_rows(site: Site, before: tuple[Operand, ...], after: list[Node]) -> Node:
    code, value = site.code, site.node(0)
    op = form_for(site.row.spirv, value.type.scalar)
    if value.type.rows > 1:
        value = code.refused(value, f"'{site.row.name}' of a matrix")
    return code.by_rows(lambda row: _in_wave(code, op, row.type, *before, row, *after), value)


def lane_state(site: Site) -> Result:
    return site.around.read_built_in(site.row.built_in, site.call.type)


def helper_lane(site: Site) -> Result:
    if site.around.stage not in (Stage.PIXEL, None):
        return site.code.refused(site.module.constant(site.type, False), f"'{site.row.name}' outside pixel shaders")
    if site.around.target.version >= (1, 6):
        return site.around.read_built_in("HelperInvocation", BOOL)
    site.module.extensions["SPV_EXT_demote_to_helper_invocation"] = None
    return site.code.read(site.row.spirv.only, site.type)


def wave(site: Site) -> Result:
    code, op = site.code, site.row.spirv.only
    if not site.arguments:
        return _in_wave(code, op, site.type)
    if op == "OpGroupNonUniformAllEqual":
        return code.by_leaves(lambda leaf: _in_wave(code, op, site.module.bool, leaf), site.node(0))
    return _on_rows(site, (), site.nodes[1:])


def ballot(site: Site) -> Result:
    return _in_wave(site.code, site.row.spirv.only, site.type, site.node(0))


def count(site: Site) -> Result:
    code = site.code
    lanes = _in_wave(code, "OpGroupNonUniformBallot", site.module.shaped(UINT, 4), site.node(0))
    if site.has("mask"):
        lanes = code.binary("&", lanes, site.node("mask"))
    operation = "Reduce" if site.row.detail is Lanes.ACTIVE else "ExclusiveScan"
    return _in_wave(code, "OpGroupNonUniformBallotBitCount", site.type, operation, lanes)


def match(site: Site) -> Result:
    code, value = site.code, site.node(0)
    rows = code.rows(value) if value.type.rows > 1 else [value]
    return reduce(partial(code.binary, "&"), [code.read(site.row.spirv.only, site.type, row) for row in rows])


def reduction(site: Site) -> Result:
    return _on_rows(site, ("Reduce",), [])


def prefix(site: Site) -> Result:
    return _on_rows(site, ("PartitionedExclusiveScanEXT" if site.has("mask") else "ExclusiveScan",), site.nodes[1:])


def quad_read(site: Site) -> Result:
    code, found, lane = site.code, site.node(0), site.node(1)
    if lane.is_constant or site.around.target.version >= (1, 5):
        return _on_rows(site, (), [lane])
    # Before SPIR-V 1.5 the lane must be a constant.
    if lacks_version((1, 5), site.around.target.options):
        lane = code.refused(lane, f"'{site.row.name}' of a varying lane, without -fspv-target-env=vulkan1.2")
    for number in range(4):
        found = code.select(code.binary("==", lane, number), _on_rows(site, (), [site.module.index(number)]), found)
    return found


def quad_swap(site: Site) -> Result:
    return _on_rows(site, (), [site.module.index(site.row.detail_as(Across))])


def quad_vote(site: Site) -> Result:
    code, module, vote = site.code, site.module, site.node(0)
    if site.around.target.allows("SPV_KHR_quad_control"):
        return code.read(site.row.spirv.only, module.bool, vote)
    others = [_in_wave(code, "OpGroupNonUniformQuadSwap", module.bool, vote, module.index(way)) for way in Across]
    return reduce(partial(code.binary, "|" if site.row.detail is Reduction.OR else "&"), others, vote)


def fence(site: Site) -> Result:
    synchronize(site.code, site.row.detail_as(Fence))
    return None


def barrier(site: Site) -> Result:
    first, flags = site.argument(0), site.node(1).number
    memory = first.number if isinstance(first, Node) else MemoryFlag.UAV
    if memory is None or flags is None:
        raise Unsupported("a barrier whose flags are not constants")
    synchronize(site.code, Fence(MemoryFlag(int(memory) & MemoryFlag.ALL), BarrierFlag(int(flags))))
    return None


def synchronize(code: Flow, wanted: Fence) -> None:
    index = code.module.index
    semantics = sum(bits for flag, bits in _SEMANTICS.items() if flag & wanted.memory)
    scope = index(Scope.DEVICE if wanted.flags & BarrierFlag.DEVICE_SCOPE else Scope.WORKGROUP)
    order = index(semantics | _ACQUIRE_RELEASE if semantics else 0)
    if wanted.flags & BarrierFlag.GROUP_SYNC:
        code.write("OpControlBarrier", index(Scope.WORKGROUP), scope, order)
    elif semantics:
        code.write("OpMemoryBarrier", scope, order)


def atomic(site: Site) -> Result:
    code, value = site.code, site.node("value")
    address: Node | None
    if site.has("destination"):
        destination = site.pointer("destination")
        address = None if isinstance(destination, Promoted) else destination.address()
        if address is None or address.type.storage in ("Function", "Private"):
            raise site.refusal("an atomic operation on a local or static variable")
        scalar = address.type.part().scalar
    elif site.has("texel"):
        address = Texel(code, site.call.type, as_handle(site.value("s")), site.node("texel"), None).address()
        scalar = address.type.part().scalar
    elif value.type.scalar.size == 8:
        elements = site.around.resources.as_64_bit_words(site.handle).elements(code)
        address, scalar = elements.element(code.binary(">>", site.node("byteOffset"), 3)).address(), value.type.scalar
    else:
        address = Bytes(site.handle.elements(code), UINT, site.node("byteOffset")).address()
        scalar = value.type.scalar
    stored = address.type.part()
    compares = site.row.detail is Atomic.COMPARE_EXCHANGE
    if compares and stored.scalar.is_float:
        raise site.refusal("an atomic comparison of floats")
    operands = [code.convert(each, scalar) for each in ([value, site.node("compare")] if compares else [value])]
    before = code.atomically(
        form_for(site.row.spirv, scalar), address, *(code.bitcast(each, stored) for each in operands)
    )
    original = code.bitcast(before, operands[0].type)
    if site.has("original"):
        site.set("original", original)
    return code.convert(original, site.type.scalar) if site.type.count else None
