"""What a built-in needs, and whether the target has it, in words."""

from __future__ import annotations

from collections.abc import Sequence

from hlsl_ls.builtins.overloads import overloads
from hlsl_ls.builtins.records import Intrinsic
from hlsl_ls.dialects import dialect_of
from hlsl_ls.options.options import Options
from hlsl_ls.options.profiles import FIRST_DXIL_MODEL
from hlsl_ls.sema.availability import first_model, intrinsic_lack, model_lack


def requirements(intrinsic: Intrinsic, options: Options) -> str:
    stages = f" Stages: {', '.join(sorted(intrinsic.stages))}." if intrinsic.stages else ""
    return "Shader model {}.{}.".format(*first_model(intrinsic, options)) + stages


def why_model_lacks(model: tuple[int, int], options: Options) -> str | None:
    """For a model from the tables, where 6.0 stands for any."""
    is_in_every_model = model <= FIRST_DXIL_MODEL and not dialect_of(options).model_6_builtins
    lack = None if is_in_every_model else model_lack(model, options)
    return lack.reason if lack else None


def why_unavailable(intrinsic: Intrinsic, options: Options) -> str | None:
    """Words that follow "it", such as "requires shader model 6.5 or later"."""
    if lack := intrinsic_lack(intrinsic, options.stage, options):
        return lack.reason
    return "requires -enable-16bit-types" if not options.native_16_bit and _is_16_bit(intrinsic) else None


def first_available(signatures: Sequence[Intrinsic], options: Options) -> Intrinsic:
    """The one to show for them all. Where the target has none, the first."""
    return next((each for each in signatures if not why_unavailable(each, options)), signatures[0])


def _is_16_bit(intrinsic: Intrinsic) -> bool:
    patterns = (intrinsic.result, *(parameter.pattern for parameter in intrinsic.parameters))
    may_be = any(pattern.elements and "16" in pattern.elements.name for pattern in patterns)
    return may_be and not overloads(intrinsic)
