"""Rules about entry points, their signatures and what they call."""

from hlsl_ls.diagnostics.rule import Rule, Severity

_ERROR, _WARNING = Severity.ERROR, Severity.WARNING

MISSING_ENTRY = Rule(
    "missing-entry",
    _ERROR,
    "No function with a body has the name of the entry point: that of `-E`, or else `main`.",
    "void shade() {}",
    flags="-T ps_6_0",
    unknown_name=True,
)
AMBIGUOUS_ENTRY = Rule(
    "ambiguous-entry",
    _ERROR,
    "An entry point cannot be overloaded.",
    "void main() {}\nvoid main(float a : A) {}",
    flags="-T ps_6_0",
)
MISSING_ATTRIBUTE = Rule(
    "missing-attribute",
    _ERROR,
    "The stage needs an attribute that the entry point lacks, such as `[numthreads]` for a compute shader.",
    "void main() {}",
    flags="-T cs_6_0",
)
INVALID_ENTRY_PARAMETER = Rule(
    "invalid-entry-parameter",
    _ERROR,
    "The parameters or the result do not have the form that the stage requires.",
    '[shader("miss")] void miss(float4 colour) {}',
)
STAGE_LIMIT = Rule(
    "stage-limit-exceeded",
    _ERROR,
    "The entry point asks for more threads, vertices or output than its stage allows.",
    "[numthreads(1, 1, 128)] void main() {}",
    flags="-T cs_6_0",
)
INVALID_PATCH_CONSTANT_FUNCTION = Rule(
    "invalid-patch-constant-function",
    _ERROR,
    "A hull shader's patch constant function must exist, output the tessellation factors of the domain, and agree "
    "with the hull shader on the patches.",
    '[domain("tri")] [partitioning("integer")] [outputtopology("point")] [outputcontrolpoints(3)]\n'
    '[patchconstantfunc("factors")] void main() {}',
    flags="-T hs_6_0",
)
OVERLOADED_PATCH_CONSTANT_FUNCTION = Rule(
    "overloaded-patch-constant-function",
    _WARNING,
    "Several functions could be the patch constant function. The last one is used.",
    "void factors(out float f[2] : SV_TessFactor) { f[0] = f[1] = 1; }\n"
    "void factors(out float f[2] : SV_TessFactor, uint id : SV_PrimitiveID) { f[0] = f[1] = id; }\n"
    '[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]\n'
    '[patchconstantfunc("factors")] void main() {}',
    flags="-T hs_6_0",
)
RESOURCE_IN_EXPORT = Rule(
    "resource-in-export",
    _ERROR,
    "Resources cannot be passed to or from what a library exports or imports, except in the offline target `lib_6_x`.",
    "export float first(Buffer<float> values) { return values[0]; }",
    flags="-T lib_6_3",
)
INVALID_EXPORT = Rule(
    "invalid-export",
    _ERROR,
    "`-exports` lists functions that the library defines, as `name` or `alias=name`, and no alias twice.",
    "export float shade(float x) { return x; }",
    flags="-T lib_6_3 -exports shaed",
)
INVALID_NODE = Rule(
    "invalid-node",
    _ERROR,
    "The attributes, records or system values of a work graph node do not suit its launch mode.",
    '[shader("node")] [NodeLaunch("thread")] [NodeDispatchGrid(1, 1, 1)] void node() {}',
)
MISSING_SEMANTIC = Rule(
    "missing-semantic",
    _ERROR,
    "Each input and output of an entry point needs a semantic: its own, or one on what encloses it.",
    "float4 main(float2 uv) : SV_Target { return uv.xyxy; }",
    flags="-T ps_6_0",
)
SEMANTIC_UNSUPPORTED_IN_STAGE = Rule(
    "semantic-unsupported-in-stage",
    _ERROR,
    "The semantic means nothing in this stage. Where only Clang objects, this is a warning by default.",
    "void main(uint slot : SV_GroupIndex) {}",
    flags="-T ps_6_0",
)
SEMANTIC_WRONG_DIRECTION = Rule(
    "semantic-wrong-direction",
    _ERROR,
    "The stage has this semantic, but not here: it is an output and not an input, or belongs to another parameter.",
    "void main(float4 colour : SV_Target) {}",
    flags="-T ps_6_0",
)
UNKNOWN_SYSTEM_VALUE = Rule(
    "unknown-system-value",
    _ERROR,
    "Semantics that start with `SV_` are reserved for the system values.",
    "float4 main() : SV_Postion { return 0; }",
    flags="-T vs_6_0",
)
SEMANTIC_TYPE = Rule(
    "semantic-type",
    _ERROR,
    "The type does not suit the system value. No input or output may have 64 bits.",
    "float3 main() : SV_Position { return 0; }",
    flags="-T vs_6_0",
)
SEMANTIC_INDEX = Rule(
    "semantic-index",
    _ERROR,
    "The number after the semantic is out of range. Most system values allow only 0.",
    "float4 main() : SV_Target8 { return 0; }",
    flags="-T ps_6_0",
)
SEMANTIC_OVERLAP = Rule(
    "semantic-overlap",
    _ERROR,
    "Two inputs, or two outputs, have the same semantic, or ones that exclude each other. Arrays and matrices take "
    "one index for each row.",
    "void main(float4x4 world : TEXCOORD0, float2 uv : TEXCOORD1) {}",
    flags="-T vs_6_0",
)
INVALID_INTERPOLATION = Rule(
    "invalid-interpolation",
    _ERROR,
    "The interpolation mode does not suit the type or the semantic. Integers are never interpolated.",
    "void main(linear uint id : ID) {}",
    flags="-T ps_6_0",
)
LEGACY_SEMANTIC = Rule(
    "legacy-semantic",
    _WARNING,
    "Direct3D 9's `POSITION` is now a user semantic. The rasterizer reads `SV_Position`.",
    "float4 main() : POSITION { return 0; }",
    flags="-T vs_6_0",
    flag="dx9-deprecation",
)
UNDEFINED_FUNCTION = Rule(
    "undefined-function",
    _ERROR,
    "Outside a library, every function that the entry point reaches needs a body. Often the definition's parameters "
    "differ from the prototype's.",
    "float shade(float x);\nfloat shade(int x) { return x; }\nfloat main() : SV_Target { return shade(1.5); }",
    flags="-T ps_6_0",
)
RECURSION = Rule(
    "recursion",
    _ERROR,
    "No function that an entry point or an exported function reaches may call itself, even through others.",
    "export int f(int n) { return n ? f(n - 1) : 0; }",
)
UNAVAILABLE_IN_STAGE = Rule(
    "unavailable-in-stage",
    _ERROR,
    "The entry point reaches an operation that its stage lacks. Most are errors only if they survive optimization.",
    "float4 main(float x : X) : SV_Position { clip(x); return 0; }",
    flags="-T vs_6_0",
    late=True,
)
UNAVAILABLE_IN_SHADER_MODEL = Rule(
    "unavailable-in-shader-model",
    _ERROR,
    "The intrinsic, type, attribute or semantic needs a later shader model.",
    "void main(uint view : SV_ViewID) {}",
    flags="-T ps_6_0",
    flag="hlsl-availability",
)
INVALID_BARRIER = Rule(
    "invalid-barrier",
    _ERROR,
    "The flags of `Barrier` are unknown, or name memory or a scope that does not exist here.",
    "void main() { Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC); }",
    flags="-T ps_6_8",
    flag="hlsl-barrier",
)
INVALID_RAY_QUERY_FLAGS = Rule(
    "invalid-ray-query-flags",
    _ERROR,
    "A ray that forces opacity micromaps to two states needs a query that allows micromaps.",
    "RaytracingAccelerationStructure scene;\n"
    "void main() { RayQuery<0> query; query.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, 1, (RayDesc)0); }",
    flags="-T ps_6_9",
    flag="hlsl-rayquery-flags",
)
INVALID_PAYLOAD_QUALIFIER = Rule(
    "invalid-payload-qualifier",
    _ERROR,
    "From shader model 6.7 a ray payload is a `[raypayload]` struct, and each field says which stages `read` and "
    "`write` it. What is written must be read later, and what is read must be written earlier.",
    "struct [raypayload] Payload { float t : write(miss); };",
)
PAYLOAD_QUALIFIERS_IGNORED = Rule(
    "payload-qualifiers-ignored",
    _WARNING,
    "Payload access qualifiers need `lib_6_7`, or `lib_6_6` with `-enable-payload-qualifiers`.",
    "struct [raypayload] Payload { float t : write(miss) : read(caller); };\n"
    '[shader("miss")] void miss(inout Payload payload) { payload.t = 0; }',
    flags="-T lib_6_5",
    flag="payload-access-qualifier",
)
PAYLOAD_ACCESS = Rule(
    "payload-access",
    _WARNING,
    "The shader reads or writes a payload field that is not qualified for its stage, so the value is lost.",
    "struct [raypayload] Payload { float t : write(closesthit) : read(caller); };\n"
    '[shader("miss")] void miss(inout Payload payload) { payload.t = 0; }',
    flag="payload-access-shader",
)
UNREAD_PAYLOAD_FIELD = Rule(
    "unread-payload-field",
    _WARNING,
    "The field is qualified `read(caller)`, so it is carried back from the trace, but the caller never reads it.",
    "struct [raypayload] Payload { float t : write(miss) : read(caller); };\nRaytracingAccelerationStructure scene;\n"
    '[shader("raygeneration")] void trace() { Payload p; TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)0, p); }',
    flag="payload-access-perf",
)
UNAVAILABLE_IN_VULKAN = Rule(
    "unavailable-in-vulkan",
    _ERROR,
    "DXC has no SPIR-V for this, or none under the given `-fspv-target-env` and `-fspv-extension`.",
    "float main(float x : X) : SV_Target { return WaveActiveSum(x); }",
    flags="-T ps_6_0 -spirv",
)
IGNORED_IN_VULKAN = Rule(
    "ignored-in-vulkan",
    Severity.WARNING,
    "DXC drops this under `-spirv`: an attribute, or the semantic of a field whose struct has a semantic as a whole.",
    "struct S { float a : A; };\nvoid main(S s : B) {}",
    flags="-T ps_6_0 -spirv",
    flag="vk-ignored-features",
)
PARTIAL_IN_VULKAN = Rule(
    "partial-in-vulkan",
    Severity.WARNING,
    "SPIR-V has no such feature, so DXC emulates it with many instructions or calls its code for it experimental. "
    "`GetSamplePosition` then assumes the standard sample patterns.",
    "uint4 main(uint4 v : V) : SV_Target { return msad4(v.x, v.xy, v); }",
    flags="-T ps_6_0 -spirv",
    flag="vk-emulated-features",
)
INVALID_VULKAN_DECLARATION = Rule(
    "invalid-vulkan-declaration",
    _ERROR,
    "SPIR-V cannot express the declaration, or its `vk::` attributes do not go together.",
    "struct S { float a; };\n[[vk::push_constant]] S first;\n[[vk::push_constant]] S second;\nvoid main() {}",
    flags="-T ps_6_0 -spirv",
)
INVALID_VULKAN_LOCATION = Rule(
    "invalid-vulkan-location",
    _ERROR,
    "Either all of a stage's inputs have a `vk::location` or none, built-ins aside, and no two share one. "
    "The same goes for its outputs.",
    "void main([[vk::location(0)]] float a : A, float b : B) {}",
    flags="-T ps_6_0 -spirv",
)
UNSUPPORTED_IN_CLANG = Rule(
    "unsupported-in-clang",
    _ERROR,
    "DXC accepts this and Clang does not. It is an error under `--compiler clang`, silent under `--compiler dxc`, "
    "and otherwise a warning.",
    "ByteAddressBuffer data;\nexport float f() { return data.Load<float[2]>(0)[1]; }",
)
