"""Rules that only the passes can judge."""

from typing import Final

from hlsl_ls.diagnostics.rule import Rule, Severity

CANNOT_UNROLL: Final = Rule(
    "cannot-unroll",
    Severity.ERROR,
    "A loop marked `[unroll]` has no bound that is known at compile time. Give one, as in `[unroll(8)]`.",
    "float main(uint count : COUNT) : SV_Target {\n"
    "    float sum = 0;\n"
    "    [unroll] for (uint i = 0; i < count; ++i) sum += sin(i);\n"
    "    return sum;\n"
    "}",
    flags="-T ps_6_0",
    late=True,
)
