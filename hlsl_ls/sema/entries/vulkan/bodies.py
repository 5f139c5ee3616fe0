"""What DXC cannot turn into SPIR-V. It refuses these in any function that an entry reaches, before it optimizes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from hlsl_ls.builtins.meanings import Demand, Family, UnderSpirv
from hlsl_ls.builtins.records import Category, Intrinsic
from hlsl_ls.diagnostics import entries as rules
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema import tree
from hlsl_ls.sema.entries.availability import Problem
from hlsl_ls.sema.entries.vulkan.declarations import is_array_of_buffers, problems_of_variable
from hlsl_ls.sema.entries.vulkan.target import lacks_extension, lacks_version
from hlsl_ls.sema.expressions import evaluate, is_undecided
from hlsl_ls.sema.expressions.shapes import is_object
from hlsl_ls.sema.types import EnumType, NumericType, ObjectType, ScalarType, VectorType, is_true_matrix

_STAGES_WITH_IMPLICIT_LEVEL: Final = (Stage.PIXEL, Stage.COMPUTE, Stage.NODE)
_BUFFER_LOADS: Final = (Family.BYTES_LOAD, Family.ELEMENT_LOAD)
_OPERATORS_ON_MATRICES: Final = ("+", "-", "*", "/", "%")


def _has_implicit_level(intrinsic: Intrinsic) -> bool:
    return intrinsic.family is Family.SAMPLE and intrinsic.derivative


def _needs_pixels(intrinsic: Intrinsic) -> bool:
    return intrinsic.family is Family.SUBPASS_LOAD or intrinsic.demand is Demand.NO_INTERPOLATION


def suspects_among(nodes: Sequence[tree.Node], options: Options) -> tuple[tree.Node, ...]:
    """Those for which `problems_of` finds something in some stage.

    DXC takes `buffer.Load(i, status).member` for `buffer[i].member`, and never looks at the status.
    """
    bases = (node.base for node in nodes if isinstance(node, tree.Member | tree.Index))
    calls = (base for base in bases if isinstance(base, tree.IntrinsicCall))
    excused = {id(call) for call in calls if call.intrinsic.family is Family.ELEMENT_LOAD}
    # No stage has less than a vertex shader.
    return tuple(node for node in nodes if id(node) not in excused and any(problems_of(node, Stage.VERTEX, options)))


def problems_of(node: tree.Node, stage: Stage | None, options: Options) -> Iterator[Problem]:
    """`stage` is None where it is not known."""
    if isinstance(node, tree.Jump) and node.keyword == "discard" and stage not in (None, Stage.PIXEL):
        yield rules.UNAVAILABLE_IN_STAGE, "'discard' is only allowed in pixel shaders"
    elif isinstance(node, tree.IntrinsicCall):
        name = node.intrinsic.name
        if _has_implicit_level(node.intrinsic) and stage is not None and stage not in _STAGES_WITH_IMPLICIT_LEVEL:
            yield rules.UNAVAILABLE_IN_STAGE, f"'{name}' is unavailable in {stage.value} shaders under -spirv"
        elif _needs_pixels(node.intrinsic) and stage not in (None, Stage.PIXEL):
            yield rules.UNAVAILABLE_IN_STAGE, f"'{name}' is only allowed in pixel shaders"
        elif reason := _why_refused(node, options) or _wrong_argument(node):
            yield rules.UNAVAILABLE_IN_VULKAN, f"'{name}' {reason}"
        elif node.intrinsic.under_spirv is UnderSpirv.EMULATED:
            yield rules.PARTIAL_IN_VULKAN, f"SPIR-V has no '{name}', so DXC emulates it with many instructions"
    elif isinstance(node, tree.Declare):
        for problem in problems_of_variable(node.variable, node.initializer, options):
            yield rules.INVALID_VULKAN_DECLARATION, problem
    elif isinstance(node, tree.Loop):
        if "allow_uav_condition" in node.hints:
            yield rules.IGNORED_IN_VULKAN, "'allow_uav_condition' is ignored under -spirv"
    elif construct := _without_spirv(node):
        yield rules.UNAVAILABLE_IN_VULKAN, f"DXC has no SPIR-V for {construct}"


def _without_spirv(node: tree.Node) -> str | None:
    if isinstance(node, tree.Binary | tree.Update):
        is_on_matrices = node.operator not in _OPERATORS_ON_MATRICES and is_true_matrix(node.type)
        return f"'{node.operator}' on matrices; apply it to each row" if is_on_matrices else None
    if isinstance(node, tree.Conditional) and node.lazy and isinstance(node.type, ObjectType):
        return "a '?:' that gives a resource" if node.type.record.resource_class else None
    if isinstance(node, tree.Assign) and isinstance(node.target, tree.Index):
        return "a store into an array of buffers" if is_array_of_buffers(node.target.base.type) else None
    return None


def _wrong_argument(call: tree.IntrinsicCall) -> str | None:
    family = call.intrinsic.family
    if family is Family.TEXTURE_LOAD:
        pairs = zip(call.intrinsic.parameters, call.arguments, strict=False)
        offset = next((argument for parameter, argument in pairs if parameter.name == "offset"), None)
        if offset is not None and not is_undecided(offset) and not _is_immediate(offset):
            return "needs a literal offset under -spirv, even in an unrolled loop; add it to the location instead"
    elif family is Family.DISPATCH_MESH:
        payload = call.arguments[-1]
        if not isinstance(payload, tree.Reference) or "groupshared" not in payload.variable.modifiers:
            return "needs a whole 'groupshared' variable as its payload under -spirv"
    elif family is Family.ATOMIC and call.receiver is None and _is_part_of_texel(call.arguments[0]):
        return "needs a texture or buffer of scalars under -spirv"
    return None


def _is_immediate(offset: tree.Expression) -> bool:
    """Of the variables, DXC looks only into constant scalars."""
    variables = (node for node in tree.walk(offset) if isinstance(node, tree.Reference))
    return evaluate(offset) is not None and all(isinstance(each.type, ScalarType | EnumType) for each in variables)


def _is_part_of_texel(destination: tree.Expression) -> bool:
    texel = destination.base if isinstance(destination, tree.Swizzle | tree.Index) else None
    if not isinstance(texel, tree.ObjectIndex) or not isinstance(texel.type, VectorType) or texel.type.count == 1:
        return False
    return not is_object(texel.base.type, Category.STRUCTURED_BUFFER)


def _why_refused(call: tree.IntrinsicCall, options: Options) -> str | None:
    under_spirv, family = call.intrinsic.under_spirv, call.intrinsic.family
    receiver = call.receiver.type if call.receiver else None
    category = receiver.record.category if isinstance(receiver, ObjectType) else None
    first = call.arguments[0] if call.arguments else None
    if under_spirv is UnderSpirv.REFUSED:
        return "is not available under -spirv"
    if call.intrinsic.uses_subgroups and lacks_version((1, 3), options):
        return "needs -fspv-target-env=vulkan1.1 or later"
    if family is Family.RAY_QUERY_START and lacks_extension("SPV_KHR_ray_query", options):
        return "needs -fspv-extension=SPV_KHR_ray_query"
    is_other_size = first and isinstance(first.type, NumericType) and first.type.scalar.size != 4
    if under_spirv is UnderSpirv.ONLY_32_BITS and is_other_size:
        return "takes only 32-bit integers under -spirv"
    if (
        family in _BUFFER_LOADS
        and category in (Category.RAW_BUFFER, Category.STRUCTURED_BUFFER)
        and len(call.arguments) == 2
    ):
        return "of a byte address or structured buffer gives no status under -spirv"
    return None
