"""Rules of config files."""

from typing import Final

from hlsl_ls.diagnostics.rule import Rule, Severity

BAD_CONFIGURATION: Final = Rule(
    "bad-configuration",
    Severity.WARNING,
    "A config file, a build file, a setting or a `// hlsl-ls:` comment has a mistake. The rest of it still applies.",
    "",
)
