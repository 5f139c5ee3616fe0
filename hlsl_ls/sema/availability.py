"""Which shader models and stages have an intrinsic. Diagnostics, hover and completion all ask here."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from hlsl_ls.builtins import legacy_models
from hlsl_ls.builtins.records import Intrinsic, ShaderModel
from hlsl_ls.diagnostics.entries import UNAVAILABLE_IN_SHADER_MODEL, UNAVAILABLE_IN_STAGE
from hlsl_ls.diagnostics.rule import Rule
from hlsl_ls.dialects import dialect_of
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import Stage

# From here on, stages with thread groups have derivatives too.
DERIVATIVES_IN_GROUPS: Final = (6, 6)


class Lack(NamedTuple):
    """Why something cannot be used. `reason` follows its name: "requires shader model 6.5 or later"."""

    rule: Rule
    reason: str


def first_model(intrinsic: Intrinsic, options: Options) -> ShaderModel:
    """The first model that has it, under the compiler in force."""
    if intrinsic.fxc is None or dialect_of(options).model_6_builtins:
        return intrinsic.model
    return legacy_models.EVERY_MODEL if options.feature_level and intrinsic.at_level_9 else intrinsic.fxc


def model_lack(model: ShaderModel, options: Options, where: str = "") -> Lack | None:
    level = options.feature_level
    if level and legacy_models.MODEL_OF_FEATURE_LEVEL.get(level, (2, 0)) < model:
        return Lack(UNAVAILABLE_IN_SHADER_MODEL, "{}is not available at feature level {}_{}".format(where, *level))
    if model <= options.shader_model:
        return None
    name = "2_a" if model == legacy_models.MODEL_2_X else "{}.{}".format(*model)
    return Lack(UNAVAILABLE_IN_SHADER_MODEL, f"{where}requires shader model {name} or later")


def intrinsic_lack(intrinsic: Intrinsic, stage: Stage | None, options: Options) -> Lack | None:
    """With no stage, as in an exported function, only the shader model counts."""
    lack = model_lack(first_model(intrinsic, options), options)
    if lack or stage is None or stage is Stage.LIBRARY:
        return lack
    has_model_6 = dialect_of(options).model_6_builtins
    stages = [each.value for each in Stage if each.value in intrinsic.stages]
    if intrinsic.derivative and not has_model_6:
        stages = [Stage.PIXEL.value]
    if stages and stage.value not in stages:
        return Lack(UNAVAILABLE_IN_STAGE, f"is unavailable in {stage.value} shaders, requires {either(stages)}")
    if intrinsic.derivative and stage is not Stage.PIXEL:
        return model_lack(DERIVATIVES_IN_GROUPS, options, f"in a {stage.value} shader ")
    if intrinsic.texturing and stage is Stage.VERTEX:
        return model_lack((3, 0), options, "in a vertex shader ")
    return None


def either(choices: Sequence[str]) -> str:
    """As in `a, b or c`."""
    return " or ".join(filter(None, (", ".join(choices[:-1]), *choices[-1:])))
