"""What a built-in needs, and whether the target has it."""

from __future__ import annotations

from hlsl_ls.builtins.overloads import overloads
from hlsl_ls.builtins.records import Intrinsic
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import Stage

_DERIVATIVES_EVERYWHERE = (6, 6)


def requirements(intrinsic: Intrinsic) -> str:
    stages = f" Stages: {', '.join(sorted(intrinsic.stages))}." if intrinsic.stages else ""
    return "Shader model {}.{}.".format(*intrinsic.model) + stages


def why_model_lacks(model: tuple[int, int], options: Options) -> str | None:
    return "needs shader model {}.{}".format(*model) if model > options.shader_model else None


def why_unavailable(intrinsic: Intrinsic, options: Options) -> str | None:
    """Words that follow "it", such as "needs shader model 6.5"."""
    if lacking := why_model_lacks(intrinsic.model, options):
        return lacking
    stage = options.stage
    if stage is not None and stage is not Stage.LIBRARY:
        if intrinsic.stages and stage.value not in intrinsic.stages:
            return f"is not allowed in {stage.value} shaders"
        if intrinsic.derivative and stage is not Stage.PIXEL:
            return why_model_lacks(_DERIVATIVES_EVERYWHERE, options)
    return "needs -enable-16bit-types" if not options.native_16_bit and _is_16_bit(intrinsic) else None


def _is_16_bit(intrinsic: Intrinsic) -> bool:
    patterns = (intrinsic.result, *(parameter.pattern for parameter in intrinsic.parameters))
    may_be = any(pattern.elements and "16" in pattern.elements.name for pattern in patterns)
    return may_be and not overloads(intrinsic)
