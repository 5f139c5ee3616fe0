"""Ray tracing: the functions of its stages, ray queries and hit objects."""

from collections.abc import Iterator

from hlsl_ls.builtins.rows import Row

_HIT = "intersection anyhit closesthit"
_TRACED = f"{_HIT} miss"
_TRACERS = "raygeneration closesthit miss"
_ALL = f"{_TRACED} raygeneration callable"
_TRACE = (
    "RaytracingAccelerationStructure scene, uint rayFlags, uint instanceMask, uint hitGroupOffset, "
    "uint hitGroupStride, uint missShaderIndex, RayDesc ray, inout struct payload"
)

# What the shaders of a ray, a ray query and a hit object can all tell, by the name of its DXIL operation.
_RAY = (
    ("uint", "RayFlags", "The flags that the ray was traced with."),
    ("float", "RayTMin", "The distance at which the ray starts."),
    ("float3", "WorldRayOrigin", "The origin of the ray, in world space."),
    ("float3", "WorldRayDirection", "The direction of the ray, in world space."),
)
_INSTANCE = (
    ("uint", "InstanceIndex", "The position in the top-level structure of the instance of the {}."),
    ("uint", "InstanceID", "The number that the application gave to the instance of the {}."),
    ("uint", "GeometryIndex", "The position in the bottom-level structure of the geometry of the {}."),
    ("uint", "PrimitiveIndex", "The position in its geometry of the primitive of the {}."),
    ("float3", "ObjectRayOrigin", "The origin of the ray, in the object space of the {}."),
    ("float3", "ObjectRayDirection", "The direction of the ray, in the object space of the {}."),
    ("float3x4", "ObjectToWorld3x4", "The transform from the object space of the {} to world space."),
    ("float4x3", "ObjectToWorld4x3", "The transposed transform from the object space of the {} to world space."),
    ("float3x4", "WorldToObject3x4", "The transform from world space to the object space of the {}."),
    ("float4x3", "WorldToObject4x3", "The transposed transform from world space to the object space of the {}."),
)
_HIT_KIND = "The side of the triangle that was hit, or the kind that the intersection shader reported."
_CURRENT_DISTANCE = "The distance at which the ray now ends: that of the closest hit so far."


def _function(signature: str, doc: str, stages: str, dxil: str = "") -> Row:
    row = Row(signature, doc, stages=stages)
    return row._replace(dxil=dxil or row.name, model=(6, 5) if row.name == "GeometryIndex" else (6, 3))


def _instance_functions() -> Iterator[Row]:
    for result, name, doc in _INSTANCE:
        short = name.removesuffix("3x4").removesuffix("4x3")
        yield _function(f"{result} {name}()", doc.format("hit"), _HIT, short)
        if name.endswith("3x4"):
            yield _function(f"{result} {short}()", doc.format("hit"), _HIT)


ROWS = (
    _function(f"void TraceRay({_TRACE})", "Sends a ray into the scene, and runs its hit or miss shaders.", _TRACERS),
    _function(
        "bool ReportHit(float distance, uint hitKind, struct attributes)",
        "Offers an intersection, and tells whether it was accepted.",
        "intersection",
    ),
    _function(
        "void CallShader(uint index, inout struct parameter)",
        "Runs a callable shader of the shader table.",
        f"{_TRACERS} callable",
    ),
    _function("void IgnoreHit()", "Rejects this hit and ends the shader; the search goes on.", "anyhit"),
    _function("void AcceptHitAndEndSearch()", "Commits this hit, and ends both the shader and the search.", "anyhit"),
    _function("uint3 DispatchRaysIndex()", "The position of this thread in the grid of rays.", _ALL),
    _function("uint3 DispatchRaysDimensions()", "The size of the grid of rays.", _ALL),
    _function("float RayTCurrent()", _CURRENT_DISTANCE, _TRACED),
    _function("uint HitKind()", _HIT_KIND, _HIT),
    *(_function(f"{result} {name}()", doc, _TRACED) for result, name, doc in _RAY),
    *_instance_functions(),
)

DX_ROWS = tuple(
    Row(f"void MaybeReorderThread({parameters})", doc, model=(6, 9), stages="raygeneration", checked_early=True)
    for parameters, doc in (
        ("dx::HitObject hit", "Lets the GPU regroup threads so that those with similar hits run together."),
        ("uint hint, uint hintBits", "Lets the GPU regroup threads by the low bits of a hint."),
        ("dx::HitObject hit, uint hint, uint hintBits", "Lets the GPU regroup threads by their hits, then by a hint."),
    )
)


def _query(signature: str, doc: str) -> Row:
    row = Row(signature, doc, model=(6, 5))
    return row._replace(dxil="RayQuery_" + row.name.replace("4x3", "3x4"))


def ray_query_methods() -> Iterator[Row]:
    yield _query(
        "void TraceRayInline(RaytracingAccelerationStructure scene, uint rayFlags, uint instanceMask, RayDesc ray)",
        "Sets up the search along a ray, which `Proceed` then runs.",
    )
    yield _query("bool Proceed()", "Searches on; true if it stopped at a candidate for the shader to judge.")
    yield _query("void Abort()", "Ends the search, and keeps the hit committed so far.")
    yield _query("void CommitNonOpaqueTriangleHit()", "Accepts the candidate triangle.")
    yield _query("void CommitProceduralPrimitiveHit(float distance)", "Accepts the candidate at the given distance.")
    yield _query("uint CommittedStatus()", "What has been hit so far, as a COMMITTED_STATUS.")
    yield _query("uint CandidateType()", "What the search stopped at, as a CANDIDATE_TYPE.")
    yield _query("bool CandidateProceduralPrimitiveNonOpaque()", "Whether the candidate box is not opaque.")
    yield _query("float CandidateTriangleRayT()", "The distance to the candidate triangle.")
    yield _query("float CommittedRayT()", _CURRENT_DISTANCE)
    yield from (_query(f"{result} {name}()", doc) for result, name, doc in _RAY)
    for prefix, noun in (("Candidate", "candidate"), ("Committed", "committed hit")):
        for result, name, doc in (
            *_INSTANCE,
            ("bool", "TriangleFrontFace", "Whether the ray meets the front of the triangle of the {}."),
            ("float2", "TriangleBarycentrics", "The weights of the second and third vertices at the {}."),
            ("uint", "InstanceContributionToHitGroupIndex", "The hit group offset of the instance of the {}."),
        ):
            yield _query(f"{result} {prefix}{name}()", doc.format(noun))


def _hit_object(signature: str, doc: str) -> Row:
    row = Row(signature, doc, model=(6, 9), stages=_TRACERS, checked_early=True)
    return row._replace(dxil="HitObject_" + row.name.removeprefix("Get").replace("4x3", "3x4"))


def hit_object_methods() -> Iterator[Row]:
    make = "static dx::HitObject"
    yield _hit_object(f"{make} MakeNop()", "A hit object that is neither a hit nor a miss, and runs no shader.")
    yield _hit_object(f"{make} MakeMiss(uint rayFlags, uint missShaderIndex, RayDesc ray)", "A miss, without tracing.")
    yield _hit_object(f"{make} FromRayQuery(RayQuery query)", "The committed hit of a ray query.")
    yield _hit_object(
        f"{make} FromRayQuery(RayQuery query, uint hitKind, struct attributes)",
        "The committed hit of a ray query, with the kind and attributes of a procedural primitive.",
    )._replace(dxil="HitObject_FromRayQueryWithAttrs")
    yield _hit_object(f"{make} TraceRay({_TRACE})", "Traces a ray without running its closest hit or miss shader.")
    yield _hit_object(
        "static void Invoke(dx::HitObject hit, inout struct payload)", "Runs the closest hit or miss shader."
    )
    yield _hit_object("bool IsHit()", "Whether it holds a hit.")
    yield _hit_object("bool IsMiss()", "Whether it holds a miss.")
    yield _hit_object("bool IsNop()", "Whether it holds neither a hit nor a miss.")
    yield _hit_object("float GetRayTCurrent()", _CURRENT_DISTANCE)
    yield _hit_object("uint GetHitKind()", _HIT_KIND)
    yield _hit_object("uint GetShaderTableIndex()", "The index of the shader record that `Invoke` would run.")
    yield _hit_object("void SetShaderTableIndex(uint index)", "Chooses the shader record that `Invoke` will run.")
    yield _hit_object("void GetAttributes(out struct attributes)", "Copies out the attributes of the intersection.")
    yield _hit_object("uint LoadLocalRootTableConstant(uint byteOffset)", "Reads a constant of the shader record.")
    yield from (_hit_object(f"{result} Get{name}()", doc.format("hit")) for result, name, doc in (*_RAY, *_INSTANCE))
