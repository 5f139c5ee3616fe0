"""The hints that only the editor shows. No compiler gives them, so they have no example to compile."""

from hlsl_ls.diagnostics.rule import Rule, Severity

UNUSED_VARIABLE = Rule(
    "unused-variable",
    Severity.HINT,
    "In the editor: a local variable is never named again. A name that starts with `_` is exempt.",
    "",
)
UNUSED_PARAMETER = Rule(
    "unused-parameter",
    Severity.HINT,
    "In the editor: a function never names a parameter. The inputs and outputs of entry points are exempt.",
    "",
)
UNUSED_INCLUDE = Rule(
    "unused-include",
    Severity.HINT,
    "In the editor: no other file of the shader mentions a name or macro that an included file declares.",
    "",
)
