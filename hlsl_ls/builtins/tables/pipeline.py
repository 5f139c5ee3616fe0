"""Functions that belong to a pipeline stage or to resources, those of Vulkan, and those left from older compilers."""

from collections.abc import Iterator

from hlsl_ls.builtins.rows import PIXEL, QUADS, Row


def _derivative(name: str, doc: str, dxil: str = "") -> Row:
    return Row(f"T<> {name}(T<> x)", doc, "float_like", dxil, stages=QUADS, derivative=True)


def _pixel(signature: str, doc: str, dxil: str = "") -> Row:
    return Row(signature, doc, "numeric", dxil, stages=PIXEL)


def _tessellation(patch: str, edges: int, scales: int, insides: int) -> Iterator[Row]:
    for suffix, noun in (("Avg", "average"), ("Max", "maximum"), ("Min", "minimum")):
        yield Row(
            f"void Process{patch}TessFactors{suffix}(float{edges} edges, float{scales} insideScale, "
            f"out float{edges} roundedEdges, out float{insides} roundedInside, out float{insides} unroundedInside)",
            f"Corrects the edge factors of a patch, and derives its inside factors from their {noun}.",
            stages="hull",
        )


def _legacy_sampling(shape: str, size: int) -> Iterator[Row]:
    doc = "Direct3D 9 sampling, which DXC does not compile: use the methods of a texture object."
    gradients = f"T{size} location, T{size} ddx, T{size} ddy"
    for suffix, parameters in (
        ("", f"T{size} location" if size > 1 else "T location"),
        ("", gradients),
        ("grad", gradients),
        ("bias", "T4 location"),
        ("lod", "T4 location"),
        ("proj", "T4 location"),
    ):
        yield Row(f"float4 tex{shape}{suffix}(SamplerState s, {parameters})", doc, "float_like")


ROWS = (
    _derivative("ddx", "How x changes to the next pixel on the right; the coarse form.", "DerivCoarseX"),
    _derivative("ddy", "How x changes to the next pixel down; the coarse form.", "DerivCoarseY"),
    _derivative("ddx_coarse", "The horizontal change of x, computed once for each quad.", "DerivCoarseX"),
    _derivative("ddy_coarse", "The vertical change of x, computed once for each quad.", "DerivCoarseY"),
    _derivative("ddx_fine", "The horizontal change of x, computed for each row of the quad.", "DerivFineX"),
    _derivative("ddy_fine", "The vertical change of x, computed for each column of the quad.", "DerivFineY"),
    _derivative("fwidth", "abs(ddx(x)) + abs(ddy(x)): how much x changes across a pixel."),
    _pixel("void clip(float<> x)", "Discards the pixel if any component is negative."),
    _pixel("T<> EvaluateAttributeAtSample(T<> input, uint index)", "Interpolates an input at one sample's position."),
    _pixel("T<> EvaluateAttributeCentroid(T<> input)", "Interpolates an input at the centre of the covered samples."),
    _pixel("T<> EvaluateAttributeSnapped(T<> input, int2 offset)", "Interpolates an input at an offset in 1/16 pixel."),
    Row(
        "T<> GetAttributeAtVertex(T<> input, uint vertex)",
        "The value of a `nointerpolation` input at one vertex of the primitive.",
        "numeric",
        model=(6, 1),
        stages=PIXEL,
    ),
    _pixel("uint GetRenderTargetSampleCount()", "The number of samples in a pixel.", "RenderTargetGetSampleCount"),
    _pixel("float2 GetRenderTargetSamplePosition(int index)", "Where a sample lies, from the centre of the pixel."),
    *_tessellation("2DQuad", 4, 2, 2),
    *_tessellation("Quad", 4, 1, 2),
    *_tessellation("Tri", 3, 1, 1),
    Row(
        "void ProcessIsolineTessFactors(float1 detail, float1 density, out float1 roundedDetail, "
        "out float1 roundedDensity)",
        "Corrects the two tessellation factors of an isoline patch.",
        stages="hull",
    ),
    Row(
        "void SetMeshOutputCounts(uint vertexCount, uint primitiveCount)",
        "Says how much the group outputs; call it once, before writing any output.",
        dxil="SetMeshOutputCounts",
        model=(6, 5),
        stages="mesh",
        convergent=True,
    ),
    Row(
        "void DispatchMesh(uint groupsX, uint groupsY, uint groupsZ, struct meshPayload)",
        "Launches a grid of mesh shader groups, and hands each the payload.",
        model=(6, 5),
        stages="amplification",
        convergent=True,
    ),
    Row(
        "uint GetRemainingRecursionLevels()",
        "How many more times this node may output to itself.",
        dxil="GetRemainingRecursionLevels",
        model=(6, 8),
        stages="node",
    ),
    Row(
        "bool CheckAccessFullyMapped(uint_only status)",
        "Whether the access that gave this status touched only mapped tiles.",
    ),
    Row("T<> NonUniformResourceIndex(T<> index)", "Marks a resource index that may differ between lanes.", "any"),
    Row("void printf(string format, ...)", "Writes a message to the debug output; only when targeting SPIR-V."),
    Row("void abort()", "Ends the draw or dispatch in FXC's debug builds; DXC does not compile it."),
    Row("void source_mark()", "Marks a source line for FXC's debugger; DXC does not compile it."),
    *_legacy_sampling("1D", 1),
    *_legacy_sampling("2D", 2),
    *_legacy_sampling("3D", 3),
    *_legacy_sampling("CUBE", 3),
)

VULKAN_ROWS = (
    Row("uint64_t ReadClock(uint scope)", "Reads the clock of the subgroup or of the device."),
    Row("template RawBufferLoad(uint64_t address, uint alignment?)", "Reads a value at a buffer device address."),
    Row(
        "void RawBufferStore(uint64_t address, template value, uint alignment?)",
        "Writes a value at a buffer device address.",
    ),
    Row("void ext_execution_mode(uint mode, ...)", "Adds an execution mode with literal operands to the entry."),
    Row("void ext_execution_mode_id(uint mode, ...)", "Adds an execution mode with constant operands to the entry."),
    Row("vk::BufferPointer static_pointer_cast(vk::BufferPointer pointer)", "Converts a pointer to one to its base."),
    Row("vk::BufferPointer reinterpret_pointer_cast(vk::BufferPointer pointer)", "The same address, as another type."),
)
