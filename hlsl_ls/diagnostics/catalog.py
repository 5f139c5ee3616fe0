"""Every rule, including those of stages that have not been loaded."""

from importlib import import_module
from pkgutil import iter_modules

from hlsl_ls import diagnostics
from hlsl_ls.diagnostics.rule import RULES, Rule


def all_rules() -> dict[str, Rule]:
    for module in iter_modules(diagnostics.__path__):
        import_module(f"{diagnostics.__name__}.{module.name}")
    return RULES
