"""Ray tracing: the functions of its stages, ray queries and hit objects."""

from collections.abc import Iterator
from typing import NamedTuple, Unpack

from hlsl_ls.builtins.meanings import CostClass, Demand, Effect, Family, Intersection, UnderSpirv, Uniformity
from hlsl_ls.builtins.rows import Columns, Row, shorthand

_HIT = "intersection anyhit closesthit"
_TRACED = f"{_HIT} miss"
_TRACERS = "raygeneration closesthit miss"
_ALL = f"{_TRACED} raygeneration callable"
_TRACE = (
    "RaytracingAccelerationStructure scene, uint rayFlags, uint instanceMask, uint hitGroupOffset, "
    "uint hitGroupStride, uint missShaderIndex, RayDesc ray, inout struct payload"
)


class _Fact(NamedTuple):
    """What the shaders of a ray, a ray query and a hit object can all tell."""

    result: str
    name: str
    doc: str
    built_in: str
    spirv_query: str
    operation: str = ""  # How the names of DXIL's operations end, if not in `name`.


# fmt: off
_RAY = (
    _Fact("uint", "RayFlags", "The flags that the ray was traced with.",
          "IncomingRayFlagsKHR", "OpRayQueryGetRayFlagsKHR"),
    _Fact("float", "RayTMin", "The distance at which the ray starts.", "RayTminKHR", "OpRayQueryGetRayTMinKHR"),
    _Fact("float3", "WorldRayOrigin", "The origin of the ray, in world space.",
          "WorldRayOriginKHR", "OpRayQueryGetWorldRayOriginKHR"),
    _Fact("float3", "WorldRayDirection", "The direction of the ray, in world space.",
          "WorldRayDirectionKHR", "OpRayQueryGetWorldRayDirectionKHR"),
)
_INSTANCE = (
    _Fact("uint", "InstanceIndex", "The position in the top-level structure of the instance of the {}.",
          "InstanceId", "OpRayQueryGetIntersectionInstanceIdKHR"),
    _Fact("uint", "InstanceID", "The number that the application gave to the instance of the {}.",
          "InstanceCustomIndexKHR", "OpRayQueryGetIntersectionInstanceCustomIndexKHR"),
    _Fact("uint", "GeometryIndex", "The position in the bottom-level structure of the geometry of the {}.",
          "RayGeometryIndexKHR", "OpRayQueryGetIntersectionGeometryIndexKHR"),
    _Fact("uint", "PrimitiveIndex", "The position in its geometry of the primitive of the {}.",
          "PrimitiveId", "OpRayQueryGetIntersectionPrimitiveIndexKHR"),
    _Fact("float3", "ObjectRayOrigin", "The origin of the ray, in the object space of the {}.",
          "ObjectRayOriginKHR", "OpRayQueryGetIntersectionObjectRayOriginKHR"),
    _Fact("float3", "ObjectRayDirection", "The direction of the ray, in the object space of the {}.",
          "ObjectRayDirectionKHR", "OpRayQueryGetIntersectionObjectRayDirectionKHR"),
    _Fact("float3x4", "ObjectToWorld3x4", "The transform from the object space of the {} to world space.",
          "ObjectToWorldKHR", "OpRayQueryGetIntersectionObjectToWorldKHR"),
    _Fact("float4x3", "ObjectToWorld4x3", "The transposed transform from the object space of the {} to world space.",
          "ObjectToWorldKHR", "OpRayQueryGetIntersectionObjectToWorldKHR", "ObjectToWorld3x4"),
    _Fact("float3x4", "WorldToObject3x4", "The transform from world space to the object space of the {}.",
          "WorldToObjectKHR", "OpRayQueryGetIntersectionWorldToObjectKHR"),
    _Fact("float4x3", "WorldToObject4x3", "The transposed transform from world space to the object space of the {}.",
          "WorldToObjectKHR", "OpRayQueryGetIntersectionWorldToObjectKHR", "WorldToObject3x4"),
)
_ONLY_OF_QUERIES = (
    _Fact("bool", "TriangleFrontFace", "Whether the ray meets the front of the triangle of the {}.",
          "", "OpRayQueryGetIntersectionFrontFaceKHR"),
    _Fact("float2", "TriangleBarycentrics", "The weights of the second and third vertices at the {}.",
          "", "OpRayQueryGetIntersectionBarycentricsKHR"),
    _Fact("uint", "InstanceContributionToHitGroupIndex", "The hit group offset of the instance of the {}.",
          "", "OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR"),
)
# fmt: on
# A ray's shaders also have these transforms under shorter names, which are those of DXIL's operations.
_SHORT_NAMES = {"ObjectToWorld3x4": "ObjectToWorld", "WorldToObject3x4": "WorldToObject"}
_HIT_KIND = "The side of the triangle that was hit, or the kind that the intersection shader reported."
_CURRENT_DISTANCE = "The distance at which the ray now ends: that of the closest hit so far."

_state = shorthand(
    family=Family.RAY_STATE, effect=Effect.ASKS, uniformity=Uniformity.LANE, cost=CostClass.FREE, model=(6, 3)
)
_call = shorthand(family=Family.RAY_CALL, uniformity=Uniformity.LANE, cost=CostClass.RAY, model=(6, 3))
_asking = shorthand(family=Family.RAY_QUERY, effect=Effect.ASKS, cost=CostClass.FREE, model=(6, 5))
_searching = shorthand(family=Family.RAY_QUERY, cost=CostClass.RAY, model=(6, 5))


def _facts_of_stages(facts: tuple[_Fact, ...], stages: str) -> Iterator[Row]:
    for fact in facts:
        operation = fact.operation or fact.name
        for name in (fact.name, _SHORT_NAMES[fact.name]) if fact.name in _SHORT_NAMES else (fact.name,):
            yield _state(
                f"{fact.result} {name}()",
                fact.doc.format("hit"),
                stages=stages,
                model=(6, 5) if name == "GeometryIndex" else (6, 3),
                dxil=_SHORT_NAMES.get(operation, operation),
                built_in=fact.built_in,
            )


# fmt: off
ROWS = (
    _call(f"void TraceRay({_TRACE})", "Sends a ray into the scene, and runs its hit or miss shaders.", stages=_TRACERS,
          family=Family.TRACE_RAY, dxil="TraceRay", spirv="OpTraceRayKHR", demand=Demand.PLAIN_STRUCTS),
    _call("bool ReportHit(float distance, uint hitKind, struct attributes)",
          "Offers an intersection, and tells whether it was accepted.", stages="intersection",
          dxil="ReportHit", spirv="OpReportIntersectionKHR", demand=Demand.PLAIN_STRUCTS),
    _call("void CallShader(uint index, inout struct parameter)", "Runs a callable shader of the shader table.",
          stages=f"{_TRACERS} callable", dxil="CallShader", spirv="OpExecuteCallableKHR", demand=Demand.PLAIN_STRUCTS),
    _call("void IgnoreHit()", "Rejects this hit and ends the shader; the search goes on.", stages="anyhit",
          effect=Effect.ENDS, cost=CostClass.FREE, dxil="IgnoreHit", spirv="OpIgnoreIntersectionKHR"),
    _call("void AcceptHitAndEndSearch()", "Commits this hit, and ends both the shader and the search.", stages="anyhit",
          effect=Effect.ENDS, cost=CostClass.FREE, dxil="AcceptHitAndEndSearch", spirv="OpTerminateRayKHR"),
    _state("uint3 DispatchRaysIndex()", "The position of this thread in the grid of rays.", stages=_ALL,
           dxil="DispatchRaysIndex", built_in="LaunchIdKHR"),
    _state("uint3 DispatchRaysDimensions()", "The size of the grid of rays.", stages=_ALL,
           uniformity=Uniformity.ARGUMENTS, dxil="DispatchRaysDimensions", built_in="LaunchSizeKHR"),
    _state("float RayTCurrent()", _CURRENT_DISTANCE, stages=_TRACED, dxil="RayTCurrent", built_in="RayTmaxKHR"),
    _state("uint HitKind()", _HIT_KIND, stages=_HIT, dxil="HitKind", built_in="HitKindKHR"),
    *_facts_of_stages(_RAY, _TRACED),
    *_facts_of_stages(_INSTANCE, _HIT),
)

DX_ROWS = tuple(
    _call(f"void MaybeReorderThread({parameters})", doc, model=(6, 9), stages="raygeneration", checked_early=True,
          family=Family.REORDER, dxil="MaybeReorderThread", under_spirv=UnderSpirv.REFUSED)
    for parameters, doc in (
        ("dx::HitObject hit", "Lets the GPU regroup threads so that those with similar hits run together."),
        ("uint hint, uint hintBits", "Lets the GPU regroup threads by the low bits of a hint."),
        ("dx::HitObject hit, uint hint, uint hintBits", "Lets the GPU regroup threads by their hits, then by a hint."),
    )
)

_QUERY_ROWS = (
    _searching(
        "void TraceRayInline(RaytracingAccelerationStructure scene, uint rayFlags, uint instanceMask, RayDesc ray)",
        "Sets up the search along a ray, which `Proceed` then runs.", family=Family.RAY_QUERY_START,
        dxil="RayQuery_TraceRayInline", spirv="OpRayQueryInitializeKHR"),
    _searching("bool Proceed()", "Searches on; true if it stopped at a candidate for the shader to judge.",
               dxil="RayQuery_Proceed", spirv="OpRayQueryProceedKHR"),
    _searching("void Abort()", "Ends the search, and keeps the hit committed so far.", cost=CostClass.ALU,
               dxil="RayQuery_Abort", spirv="OpRayQueryTerminateKHR"),
    _searching("void CommitNonOpaqueTriangleHit()", "Accepts the candidate triangle.", cost=CostClass.ALU,
               dxil="RayQuery_CommitNonOpaqueTriangleHit", spirv="OpRayQueryConfirmIntersectionKHR"),
    _searching("void CommitProceduralPrimitiveHit(float distance)", "Accepts the candidate at the given distance.",
               cost=CostClass.ALU,
               dxil="RayQuery_CommitProceduralPrimitiveHit", spirv="OpRayQueryGenerateIntersectionKHR"),
    _asking("uint CommittedStatus()", "What has been hit so far, as a COMMITTED_STATUS.", detail=Intersection.COMMITTED,
            dxil="RayQuery_CommittedStatus", spirv="OpRayQueryGetIntersectionTypeKHR"),
    _asking("uint CandidateType()", "What the search stopped at, as a CANDIDATE_TYPE.", detail=Intersection.CANDIDATE,
            dxil="RayQuery_CandidateType", spirv="OpRayQueryGetIntersectionTypeKHR"),
    # SPIR-V's operation says the opposite.
    _asking("bool CandidateProceduralPrimitiveNonOpaque()", "Whether the candidate box is not opaque.",
            dxil="RayQuery_CandidateProceduralPrimitiveNonOpaque",
            spirv="OpRayQueryGetIntersectionCandidateAABBOpaqueKHR"),
    _asking("float CandidateTriangleRayT()", "The distance to the candidate triangle.", detail=Intersection.CANDIDATE,
            dxil="RayQuery_CandidateTriangleRayT", spirv="OpRayQueryGetIntersectionTKHR"),
    _asking("float CommittedRayT()", _CURRENT_DISTANCE, detail=Intersection.COMMITTED,
            dxil="RayQuery_CommittedRayT", spirv="OpRayQueryGetIntersectionTKHR"),
)
# fmt: on


def ray_query_methods() -> Iterator[Row]:
    yield from _QUERY_ROWS
    for prefix, noun, which, facts in (
        ("", "", None, _RAY),
        ("Candidate", "candidate", Intersection.CANDIDATE, _INSTANCE + _ONLY_OF_QUERIES),
        ("Committed", "committed hit", Intersection.COMMITTED, _INSTANCE + _ONLY_OF_QUERIES),
    ):
        for fact in facts:
            signature, dxil = f"{fact.result} {prefix}{fact.name}()", f"RayQuery_{prefix}{fact.operation or fact.name}"
            yield _asking(signature, fact.doc.format(noun), detail=which, dxil=dxil, spirv=fact.spirv_query)


def _hit_object(signature: str, doc: str, **columns: Unpack[Columns]) -> Row:
    usual: Columns = {"family": Family.HIT_OBJECT, "effect": Effect.ASKS, "cost": CostClass.FREE}
    row = Row(signature, doc, **(usual | columns))
    return row._replace(model=(6, 9), stages=_TRACERS, checked_early=True, under_spirv=UnderSpirv.REFUSED)


def hit_object_methods() -> Iterator[Row]:
    # fmt: off
    yield from (
        _hit_object("static dx::HitObject MakeNop()",
                    "A hit object that is neither a hit nor a miss, and runs no shader.", dxil="HitObject_MakeNop"),
        _hit_object("static dx::HitObject MakeMiss(uint rayFlags, uint missShaderIndex, RayDesc ray)",
                    "A miss, without tracing.", dxil="HitObject_MakeMiss"),
        _hit_object("static dx::HitObject FromRayQuery(RayQuery query)", "The committed hit of a ray query.",
                    dxil="HitObject_FromRayQuery"),
        _hit_object("static dx::HitObject FromRayQuery(RayQuery query, uint hitKind, struct attributes)",
                    "The committed hit of a ray query, with the kind and attributes of a procedural primitive.",
                    dxil="HitObject_FromRayQueryWithAttrs"),
        _hit_object(f"static dx::HitObject TraceRay({_TRACE})",
                    "Traces a ray without running its closest hit or miss shader.", family=Family.TRACE_RAY,
                    effect=Effect.WRITES, uniformity=Uniformity.LANE, cost=CostClass.RAY, dxil="HitObject_TraceRay",
                    demand=Demand.PLAIN_STRUCTS),
        _hit_object("static void Invoke(dx::HitObject hit, inout struct payload)",
                    "Runs the closest hit or miss shader.", family=Family.RAY_CALL,
                    effect=Effect.WRITES, uniformity=Uniformity.LANE, cost=CostClass.RAY, dxil="HitObject_Invoke"),
        _hit_object("bool IsHit()", "Whether it holds a hit.", dxil="HitObject_IsHit"),
        _hit_object("bool IsMiss()", "Whether it holds a miss.", dxil="HitObject_IsMiss"),
        _hit_object("bool IsNop()", "Whether it holds neither a hit nor a miss.", dxil="HitObject_IsNop"),
        _hit_object("float GetRayTCurrent()", _CURRENT_DISTANCE, dxil="HitObject_RayTCurrent"),
        _hit_object("uint GetHitKind()", _HIT_KIND, dxil="HitObject_HitKind"),
        _hit_object("uint GetShaderTableIndex()", "The index of the shader record that `Invoke` would run.",
                    dxil="HitObject_ShaderTableIndex"),
        _hit_object("void SetShaderTableIndex(uint index)", "Chooses the shader record that `Invoke` will run.",
                    family=Family.HIT_OBJECT_UPDATE, effect=Effect.WRITES, dxil="HitObject_SetShaderTableIndex"),
        _hit_object("void GetAttributes(out struct attributes)", "Copies out the attributes of the intersection.",
                    dxil="HitObject_Attributes", demand=Demand.PLAIN_STRUCTS),
        _hit_object("uint LoadLocalRootTableConstant(uint byteOffset)", "Reads a constant of the shader record.",
                    effect=Effect.READS, cost=CostClass.MEMORY, dxil="HitObject_LoadLocalRootTableConstant"),
    )
    # fmt: on
    for fact in (*_RAY, *_INSTANCE):
        dxil = f"HitObject_{fact.operation or fact.name}"
        yield _hit_object(f"{fact.result} Get{fact.name}()", fact.doc.format("hit"), dxil=dxil)
