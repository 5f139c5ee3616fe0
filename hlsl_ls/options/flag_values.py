"""What the value of each flag sets in `Options`, and the way back to the flag."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any, Final

from hlsl_ls.options.flag_table import CHOICES, LISTS, SETTINGS, SHIFTS, SLOTS, SWITCHES, TEXTS
from hlsl_ls.options.options import HLSL_202X, Options
from hlsl_ls.options.profiles import Version, parse_profile
from hlsl_ls.options.stages import Stage
from hlsl_ls.options.vulkan import SPIRV_EXTENSIONS, SPIRV_VERSIONS, BindingShift, BoundRegister, DescriptorSlot
from hlsl_ls.source.paths import joined

Fields = dict[str, Any]

_TRIPLE: Final = re.compile(r"(dxil|spirv)[\w.]*-\w*-(?:shadermodel(\d)\.(\d{1,2})|(vulkan[\d.]*))-(\w+)")
_LANGUAGE_VERSIONS: Final = {"2016": 2016, "2017": 2017, "2018": 2018, "2021": 2021, "202x": HLSL_202X}
_ROOT_SIGNATURE_VERSIONS: Final = {"rootsig_1_0": (1, 0), "rootsig_1_1": (1, 1)}
_NEWEST_VALIDATOR: Final = (1, 10)


class BadValue(Exception):
    """Its text is a whole sentence."""


def definition(macro: str) -> tuple[str, str]:
    """The name and the replacement that `-D macro` gives."""
    name, equals, replacement = macro.partition("=")
    return name, replacement if equals else "1"


def fields_of_flag(flag: str, values: Sequence[str], options: Options, directory: str) -> Fields:
    """`options` are those that the earlier flags gave. Raises `BadValue`."""
    if flag in SETTINGS:
        return dict([SETTINGS[flag]])
    if flag in SWITCHES:
        return {"switches": options.switches | {f"-{flag}"}}
    if flag in TEXTS:
        return {TEXTS[flag]: values[0]}
    if flag in LISTS:
        return _adding(options, LISTS[flag], values[0])
    if flag in CHOICES:
        field, choices = CHOICES[flag]
        return {field: _choice(flag, values[0].lower(), choices)}
    if flag in SLOTS:
        return {SLOTS[flag]: _slot(flag, values)}
    if flag in SHIFTS:
        space = None if values[1] == "all" else _number(flag, values[1])
        return _adding(options, "binding_shifts", BindingShift(SHIFTS[flag], _number(flag, values[0]), space))
    if flag == "fvk-bind-register":
        return _adding(options, "bound_registers", _bound_register(flag, values))
    return _fields_of_value(flag, values[0], options, directory) if values else {}


def _fields_of_value(flag: str, value: str, options: Options, directory: str) -> Fields:
    match flag:
        case "T":
            return _profile(value, options)
        case "triple":
            return _triple(value)
        case "D":
            return _adding(options, "defines", definition(value))
        case "U":
            return _adding(options, "defines", (value, None))
        case "I":
            return _adding(options, "include_folders", joined(directory, value))
        case "import-binding-table":
            return {"binding_table_file": joined(directory, value)}
        case "HV":
            if value.removeprefix("hlsl") not in _LANGUAGE_VERSIONS:
                raise BadValue(f"'{value}' is no HLSL version; there are {', '.join(_LANGUAGE_VERSIONS)}")
            return {"language_version": _LANGUAGE_VERSIONS[value.removeprefix("hlsl")]}
        case "auto-binding-space":
            return {"auto_binding_space": _number(flag, value)}
        case "force-rootsig-ver":
            return {"root_signature_version": _ROOT_SIGNATURE_VERSIONS[_choice(flag, value, _ROOT_SIGNATURE_VERSIONS)]}
        case "validator-version":
            return {"validator_version": _validator_version(value)}
        case "fspv-target-env":
            return {"vulkan_environment": _choice(flag, value, SPIRV_VERSIONS)}
        case "fspv-extension":
            if value != "KHR" and value not in SPIRV_EXTENSIONS:
                raise BadValue(f"'{value}' is no SPIR-V extension that DXC knows")
            return _adding(options, "spirv_extensions", value)
    return {}


def _adding(options: Options, field: str, item: object) -> Fields:
    return {field: (*getattr(options, field), item)}


def _choice(flag: str, value: str, choices: Iterable[str]) -> str:
    if value not in choices:
        raise BadValue(f"'{value}' is no choice for '{flag}'; there are {', '.join(choices)}")
    return value


def _number(flag: str, value: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", value):
        raise BadValue(f"-{flag} needs a number that is not negative, not '{value}'")
    return int(value)


def _slot(flag: str, values: Sequence[str]) -> DescriptorSlot:
    return DescriptorSlot(_number(flag, values[0]), _number(flag, values[1]))


def _bound_register(flag: str, values: Sequence[str]) -> BoundRegister:
    register = re.fullmatch(r"([btsu])([0-9]{1,10})", values[0])
    if register is None:
        raise BadValue(f"-{flag} needs a register such as t0, not '{values[0]}'")
    return BoundRegister(register[1], int(register[2]), _number(flag, values[1]), _slot(flag, values[2:]))


def _validator_version(text: str) -> Version:
    match = re.fullmatch(r"([0-9])\.([0-9]{1,2})", text)
    version = (int(match[1]), int(match[2])) if match else None
    if version is None or not (version == (0, 0) or (1, 0) <= version <= _NEWEST_VALIDATOR):
        raise BadValue(f"'{text}' is no validator version; there are 0.0, and 1.0 to {_dotted(_NEWEST_VALIDATOR)}")
    return version


def _profile(text: str, options: Options) -> Fields:
    profile = parse_profile(text)
    if profile is None:
        raise BadValue(f"'{text}' is no target profile, such as ps_6_6 or lib_6_8")
    fields: Fields = {"stage": profile.stage, "target": profile}
    if not profile.is_root_signature:
        fields["shader_model"] = profile.model
    if profile.is_offline_library:
        fields["switches"] = options.switches | {"-offline"}
    return fields


def _triple(text: str) -> Fields:
    match = _TRIPLE.fullmatch(text)
    if match is None or match[5] not in {stage.value for stage in Stage}:
        raise BadValue(f"'{text}' is no shader triple, such as dxil-pc-shadermodel6.6-compute")
    fields: Fields = {"stage": Stage(match[5]), "target": None, "compiler": "clang", "spirv": match[1] == "spirv"}
    if match[2]:
        fields["shader_model"] = (int(match[2]), int(match[3]))
    return fields


def _dotted(version: Version) -> str:
    return f"{version[0]}.{version[1]}"


def _with_value(flag: str, value: object) -> str:
    if flag == "W":
        return f"-W{value}"
    if flag == "compiler":
        return f"--compiler {value}"
    return f"-{flag}={value}" if flag.startswith(("fspv-", "fvk-stage")) else f"-{flag} {value}"


_FLAG_OF_FIELD: Final = {
    **{field: flag for flag, field in (TEXTS | LISTS | SLOTS).items()},
    **{field: flag for flag, (field, _) in CHOICES.items()},
    "include_folders": "I",
    "binding_table_file": "import-binding-table",
    "auto_binding_space": "auto-binding-space",
    "vulkan_environment": "fspv-target-env",
    "spirv_extensions": "fspv-extension",
}


def flags_of_field(field: str, value: Any) -> list[str]:
    """The flags that give a field of `Options` this value. None for the target and the macros, or if no flag does."""
    if value is None:
        return []
    if field in _FLAG_OF_FIELD:
        return [_with_value(_FLAG_OF_FIELD[field], item) for item in (value if type(value) is tuple else (value,))]
    match field:
        case "switches":
            return sorted(value)
        case "binding_shifts" | "bound_registers":
            return list(map(str, value))
        case "language_version":
            return [f"-HV {text}" for text, version in _LANGUAGE_VERSIONS.items() if version == value]
        case "root_signature_version":
            return [f"-force-rootsig-ver rootsig_{value[0]}_{value[1]}"]
        case "validator_version":
            return [f"-validator-version {_dotted(value)}"]
    return [f"-{flag}" for flag, setting in SETTINGS.items() if setting == (field, value)]
