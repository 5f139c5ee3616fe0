"""The rule of the parser."""

from typing import Final

from hlsl_ls.diagnostics.rule import Rule, Severity

SYNTAX_ERROR: Final = Rule(
    "syntax-error",
    Severity.ERROR,
    "The text is not HLSL. The smallest repair that makes it so is assumed, and the rest is still checked.",
    "float half_of(float x) { return x / 2 }",
)
