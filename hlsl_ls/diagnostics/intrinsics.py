"""Rules about calls of intrinsics that only lowering can judge."""

from hlsl_ls.diagnostics.rule import Rule, Severity

UNSUPPORTED_INTRINSIC = Rule(
    "intrinsic-unsupported-in-dxil",
    Severity.ERROR,
    "HLSL still declares this function, but DXIL has nothing to compile it to. In place of `tex2D` and its kin, "
    "call a method of a texture object.",
    "SamplerState s;\nfloat4 main(float2 uv : UV) : SV_Target { return tex2D(s, uv); }",
    flags="-T ps_6_0",
    late=True,
)
INVALID_OPERAND = Rule(
    "invalid-intrinsic-operand",
    Severity.ERROR,
    "The call has the right types, but DXIL asks more of an argument: that it is a constant, lies in a range, or "
    "names a certain kind of memory.",
    "uint3 main(uint3 a : A) : SV_Target { return AddUint64(a, a); }",
    flags="-T ps_6_0",
    late=True,
)
