"""What DXC leaves to the validator, which sees only the code that survives. Sema has the rules that come before."""

from __future__ import annotations

from typing import Final

from hlsl_ls.backends.spirv.memory.resources import Resources
from hlsl_ls.backends.spirv.model.code import Function, Node, instructions_in
from hlsl_ls.backends.spirv.model.flow import Flow
from hlsl_ls.diagnostics.entries import UNAVAILABLE_IN_STAGE
from hlsl_ls.diagnostics.rule import Diagnostic
from hlsl_ls.options.stages import GROUPED_STAGES, RAY_STAGES, Stage
from hlsl_ls.sema.entries.model import Entry
from hlsl_ls.shader import ir
from hlsl_ls.shader.errors import ShaderError

_DISCARDS: Final = ("OpKill", "OpDemoteToHelperInvocation")
_QUAD_MODES: Final = (("DerivativeGroupQuadsKHR",), ("DerivativeGroupLinearKHR",))


def note_invalid_resources(code: Flow, resources: Resources, entry: Entry | None) -> None:
    """Before dead code is removed, which raises the faults of those that are used."""
    invalid = dict(resources.invalid)
    if entry and not entry.alternatives and entry.stage is not Stage.PIXEL:
        invalid |= dict.fromkeys(resources.ordered_views, f"a rasterizer ordered view in a {entry.stage.value} shader")
    for variable, construct in invalid.items():
        code.refuse_if_live(variable, construct, variable.place or code.function.node.place)


def check_survivors(function: Function, entry: Entry) -> None:
    if entry.alternatives:
        return
    stage = entry.stage
    has_quads = stage is Stage.PIXEL or any(mode in function.modes for mode in _QUAD_MODES)
    for node in instructions_in(function.body):
        row = node.origin.intrinsic if isinstance(node.origin, ir.IntrinsicCall) else None
        what = f"'{row.name}'" if row else "'discard'"
        if row and row.derivative and not has_quads and stage in GROUPED_STAGES:
            message = f"{what} needs threads in quads: x a multiple of 4, or both x and y even"
        elif (row and row.derivative and not has_quads) or (node.op in _DISCARDS and stage is not Stage.PIXEL):
            message = f"{what} is unavailable in {stage.value} shaders, requires pixel"
        elif stage not in RAY_STAGES and _storage_of(node) == "ShaderRecordBufferKHR":
            message = f"a shader record is unavailable in {stage.value} shaders, requires a ray tracing stage"
        elif stage in GROUPED_STAGES:
            continue
        elif node.op == "OpControlBarrier" and stage is not Stage.HULL:
            message = f"{what} is unavailable in {stage.value} shaders, which have no thread groups"
        elif _storage_of(node) == "Workgroup":
            message = f"groupshared memory is unavailable in {stage.value} shaders"
        else:
            continue
        raise ShaderError(Diagnostic(UNAVAILABLE_IN_STAGE, node.place, message))


def _storage_of(node: Node) -> str:
    """That of the memory which it reads, writes or points into."""
    return node.argument().type.storage if node.op in ("OpLoad", "OpStore", "OpAccessChain") else ""
