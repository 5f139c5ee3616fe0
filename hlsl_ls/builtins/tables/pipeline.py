"""Functions that belong to a pipeline stage or to resources, and those of Vulkan."""

from collections.abc import Iterator
from typing import Unpack

from hlsl_ls.builtins.legacy_models import MODEL_2_X
from hlsl_ls.builtins.meanings import CostClass, Demand, Effect, Family, Formula, Reduction, UnderSpirv, Uniformity
from hlsl_ls.builtins.rows import PIXEL, QUADS, Columns, Row, shorthand

_stage = shorthand(family=Family.STAGE, effect=Effect.ASKS, cost=CostClass.FREE)
_evaluation = shorthand(
    family=Family.EVALUATE_INPUT,
    over="numeric",
    effect=Effect.ASKS,
    uniformity=Uniformity.LANE,
    stages=PIXEL,
    fxc=(5, 0),
)
_differencing = shorthand(
    family=Family.ARITHMETIC,
    over="float_like",
    effect=Effect.ASKS,
    stages=QUADS,
    derivative=True,
    fxc=(5, 0),
    reshade=True,
)
_casting = shorthand(effect=Effect.ASKS, cost=CostClass.FREE, spirv="OpBitcast", demand=Demand.RELATED_POINTERS)
_factors = shorthand(family=Family.TESSELLATION, effect=Effect.ASKS, stages="hull", under_spirv=UnderSpirv.REFUSED)


def _derivative(name: str, doc: str, **columns: Unpack[Columns]) -> Row:
    return _differencing(f"T<> {name}(T<> x)", doc, **columns)


def _tessellation(name: str, edges: int, scales: int, insides: int) -> Iterator[Row]:
    for suffix, how, noun in (
        ("Avg", Reduction.ADD, "average"),
        ("Max", Reduction.MAX, "maximum"),
        ("Min", Reduction.MIN, "minimum"),
    ):
        yield _factors(
            f"void {name}{suffix}(float{edges} edges, float{scales} insideScale, "
            f"out float{edges} roundedEdges, out float{insides} roundedInside, out float{insides} unroundedInside)",
            f"Corrects the edge factors of a patch, and derives its inside factors from their {noun}.",
            detail=how,
        )


# fmt: off
ROWS = (
    _derivative("ddx", "How x changes to the next pixel on the right; the coarse form.", fxc=MODEL_2_X,
                dxil="DerivCoarseX", llvm="llvm.dx.ddx.coarse", llvm_vulkan="llvm.spv.ddx", spirv="OpDPdx"),
    _derivative("ddy", "How x changes to the next pixel down; the coarse form.", fxc=MODEL_2_X,
                dxil="DerivCoarseY", llvm="llvm.dx.ddy.coarse", llvm_vulkan="llvm.spv.ddy", spirv="OpDPdy"),
    _derivative("ddx_coarse", "The horizontal change of x, computed once for each quad.",
                uniformity=Uniformity.QUAD_OR_ARGUMENTS,
                dxil="DerivCoarseX", llvm="llvm.dx.ddx.coarse", spirv="OpDPdxCoarse"),
    _derivative("ddy_coarse", "The vertical change of x, computed once for each quad.",
                uniformity=Uniformity.QUAD_OR_ARGUMENTS,
                dxil="DerivCoarseY", llvm="llvm.dx.ddy.coarse", spirv="OpDPdyCoarse"),
    _derivative("ddx_fine", "The horizontal change of x, computed for each row of the quad.",
                dxil="DerivFineX", llvm="llvm.dx.ddx.fine", spirv="OpDPdxFine"),
    _derivative("ddy_fine", "The vertical change of x, computed for each column of the quad.",
                dxil="DerivFineY", llvm="llvm.dx.ddy.fine", spirv="OpDPdyFine"),
    _derivative("fwidth", "abs(ddx(x)) + abs(ddy(x)): how much x changes across a pixel.", fxc=MODEL_2_X,
                formula=Formula.FWIDTH, llvm="-", llvm_vulkan="llvm.spv.fwidth", spirv="OpFwidth"),
    Row("void clip(float<> x)", "Discards the pixel if any component is negative.", stages=PIXEL,
        family=Family.CLIP, effect=Effect.DISCARDS, llvm="llvm.dx.discard"),
    _evaluation("T<> EvaluateAttributeAtSample(T<> input, uint index)",
                "Interpolates an input at one sample's position.", dxil="EvalSampleIndex", glsl="InterpolateAtSample"),
    _evaluation("T<> EvaluateAttributeCentroid(T<> input)",
                "Interpolates an input at the centre of the covered samples.",
                dxil="EvalCentroid", glsl="InterpolateAtCentroid"),
    _evaluation("T<> EvaluateAttributeSnapped(T<> input, int2 offset)",
                "Interpolates an input at an offset in 1/16 pixel.", dxil="EvalSnapped", glsl="InterpolateAtOffset"),
    _evaluation("T<> GetAttributeAtVertex(T<> input, uint vertex)",
                "The value of a `nointerpolation` input at one vertex of the primitive.", model=(6, 1),
                uniformity=Uniformity.ARGUMENTS, cost=CostClass.FREE, dxil="AttributeAtVertex",
                demand=Demand.NO_INTERPOLATION),
    _stage("uint GetRenderTargetSampleCount()", "The number of samples in a pixel.", stages=PIXEL,
           dxil="RenderTargetGetSampleCount", under_spirv=UnderSpirv.REFUSED, fxc=(4, 0)),
    _stage("float2 GetRenderTargetSamplePosition(int index)", "Where a sample lies, from the centre of the pixel.",
           stages=PIXEL, dxil="RenderTargetGetSamplePosition", under_spirv=UnderSpirv.REFUSED, fxc=(4, 0)),
    *_tessellation("Process2DQuadTessFactors", 4, 2, 2),
    *_tessellation("ProcessQuadTessFactors", 4, 1, 2),
    *_tessellation("ProcessTriTessFactors", 3, 1, 1),
    _factors("void ProcessIsolineTessFactors(float1 detail, float1 density, out float1 roundedDetail, "
             "out float1 roundedDensity)", "Corrects the two tessellation factors of an isoline patch.",
             family=Family.ISOLINE_TESSELLATION),
    _stage("void SetMeshOutputCounts(uint vertexCount, uint primitiveCount)",
           "Says how much the group outputs; call it once, before writing any output.", model=(6, 5), stages="mesh",
           convergent=True, effect=Effect.WRITES, dxil="SetMeshOutputCounts", spirv="OpSetMeshOutputsEXT"),
    Row("void DispatchMesh(uint groupsX, uint groupsY, uint groupsZ, struct meshPayload)",
        "Launches a grid of mesh shader groups, and hands each the payload.", model=(6, 5), stages="amplification",
        convergent=True, family=Family.DISPATCH_MESH, cost=CostClass.MEMORY, demand=Demand.PLAIN_STRUCTS,
        dxil="DispatchMesh", spirv="OpEmitMeshTasksEXT"),
    _stage("uint GetRemainingRecursionLevels()", "How many more times this node may output to itself.", model=(6, 8),
           stages="node", dxil="GetRemainingRecursionLevels"),
    Row("bool CheckAccessFullyMapped(uint_only status)",
        "Whether the access that gave this status touched only mapped tiles.",
        family=Family.CHECK_MAPPED, effect=Effect.ASKS, spirv="OpImageSparseTexelsResident", fxc=(5, 0)),
    Row("T<> NonUniformResourceIndex(T<> index)", "Marks a resource index that may differ between lanes.", "any",
        family=Family.NON_UNIFORM, effect=Effect.ASKS, cost=CostClass.FREE, llvm="llvm.dx.resource.nonuniformindex"),
    Row("void printf(string format, ...)", "Writes a message to the debug output; only when targeting SPIR-V.",
        family=Family.PRINT, cost=CostClass.MEMORY),
    Row("void abort()", "Ends the draw or dispatch in FXC's debug builds; DXC does not compile it.",
        under_spirv=UnderSpirv.REFUSED),
    Row("void source_mark()", "Marks a source line for FXC's debugger; DXC does not compile it."),
)

VULKAN_ROWS = (
    Row("uint64_t ReadClock(uint scope)", "Reads the clock of the subgroup or of the device.",
        family=Family.READ_CLOCK, uniformity=Uniformity.WAVE, spirv="OpReadClockKHR"),
    Row("template RawBufferLoad(uint64_t address, uint alignment?)", "Reads a value at a buffer device address.",
        family=Family.ADDRESS_LOAD, effect=Effect.READS, cost=CostClass.MEMORY),
    Row("void RawBufferStore(uint64_t address, template value, uint alignment?)",
        "Writes a value at a buffer device address.", family=Family.ADDRESS_STORE, cost=CostClass.MEMORY),
    Row("void ext_execution_mode(uint mode, ...)", "Adds an execution mode with literal operands to the entry.",
        family=Family.EXECUTION_MODE, cost=CostClass.FREE, spirv="OpExecutionMode"),
    Row("void ext_execution_mode_id(uint mode, ...)", "Adds an execution mode with constant operands to the entry.",
        family=Family.EXECUTION_MODE, cost=CostClass.FREE, spirv="OpExecutionModeId"),
    _casting("vk::BufferPointer static_pointer_cast(vk::BufferPointer pointer)",
             "Converts a pointer to one to its base.", family=Family.POINTER_UPCAST),
    _casting("vk::BufferPointer reinterpret_pointer_cast(vk::BufferPointer pointer)",
             "The same address, as another type.", family=Family.POINTER_CAST),
)
# fmt: on
