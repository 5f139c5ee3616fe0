"""Flags as their sources give them, before they are merged into options."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

from hlsl_ls.diagnostics.rule import Report
from hlsl_ls.options.flag_values import definition
from hlsl_ls.options.flags import Flags, parse_flags
from hlsl_ls.options.options import Options
from hlsl_ls.source.places import Location

# The name of a field of `Options`, and its value.
Field = tuple[str, Any]


@dataclass(frozen=True)
class Layer:
    """Flags that were given together. Their relative paths start at `folder`."""

    origin: Location | str
    arguments: tuple[str, ...] = ()
    folder: str = ""
    # For what nobody typed as a flag. A tuple adds to what weaker layers say.
    fields: tuple[Field, ...] = ()
    # Of the layers that fill one slot, only the strongest counts.
    slot: str | None = None
    # False of a lit test, whose flags may be those of any build of the compiler.
    has_known_flags: bool = True

    @cached_property
    def flags(self) -> Flags:
        return parse_flags(self.arguments, self.folder)

    @cached_property
    def all_fields(self) -> tuple[Field, ...]:
        """Those that the arguments set, and then `fields`."""
        if not self.arguments:
            return self.fields
        options, given = self.flags.options, self.flags.given
        return (*((field, getattr(options, field)) for field in Options._fields if field in given), *self.fields)

    @property
    def origin_text(self) -> str:
        if isinstance(self.origin, str):
            return self.origin
        return f"{self.origin.file.path}:{self.origin.file.line_of(self.origin.start) + 1}"


def without_replaced(layers: Sequence[Layer]) -> list[Layer]:
    strongest = {layer.slot: layer for layer in layers}
    return [layer for layer in layers if layer.slot is None or strongest[layer.slot] is layer]


class Selection(NamedTuple):
    """The switches that a user sets for one shader. Where two disagree, the later one wins."""

    # Names of variants, and choices of switch sets.
    variants: tuple[str, ...] = ()
    # (name, value), where None undefines.
    macros: tuple[tuple[str, str | None], ...] = ()

    @property
    def layers(self) -> list[Layer]:
        return [Layer("switches", fields=(("defines", self.macros),))] if self.macros else []

    @property
    def name(self) -> str:
        macros = (f"!{name}" if value is None else f"{name}={value}".removesuffix("=1") for name, value in self.macros)
        return " + ".join((*self.variants, *macros))

    def plus(self, other: Selection) -> Selection:
        variants = (*(name for name in self.variants if name not in other.variants), *other.variants)
        return Selection(variants, tuple(dict((*self.macros, *other.macros)).items()))


class SwitchSet(NamedTuple):
    """Macros that a project declares as alternatives, such as a set of keywords. One choice is in force at a time."""

    origin: Location | str
    # Each is `NAME`, `NAME=VALUE`, or "" for none of the others. The default comes first.
    choices: tuple[str, ...]


class Contribution(NamedTuple):
    """What one source says about one file. Layers go from the weakest to the strongest."""

    layers: Sequence[Layer] = ()
    # Each is laid over `layers`.
    variants: Mapping[str, Sequence[Layer]] = MappingProxyType({})
    default_variant: str | None = None
    problems: Sequence[Report] = ()
    # Only one variant can be in force, and the variants are the members of a product of macros.
    are_alternatives: bool = False
    is_product: bool = False
    # With a profile among them, these are all the flags that the compiler gets, so none is inferred.
    is_whole_command: bool = False


def alternatives(layers: Sequence[Layer], problems: Sequence[Report] = ()) -> Contribution:
    """Whole command lines for one file: with more than one, each is a variant, named by what sets it apart."""
    distinct = list({layer.arguments: layer for layer in layers}.values())
    if len(distinct) < 2:
        return Contribution(distinct, problems=problems, is_whole_command=True)
    shared = set.intersection(*(set(layer.arguments) for layer in distinct))
    variants: dict[str, Sequence[Layer]] = {}
    for number, layer in enumerate(distinct, 1):
        name = " ".join(word for word in _naming_words(layer.arguments) if word not in shared) or "default"
        variants[f"{name} ({number})" if name in variants else name] = (layer,)
    return Contribution((), variants, next(iter(variants)), problems, are_alternatives=True, is_whole_command=True)


def _naming_words(arguments: Sequence[str]) -> list[str]:
    """Without the paths of outputs, which say nothing about the compilation."""
    pairs = zip(("", *arguments), arguments, strict=False)
    return [
        word
        for before, word in pairs
        if not {before[:2], word[:2]} & {"-F", "/F", "-o"} and word not in ("-D", "-E", "-T", "/D", "/E", "/T")
    ]


def defining(origin: Location | str, macros: Iterable[str], *fields: Field) -> Layer:
    """Each macro is spelt as after `-D`. Engines make many of these for each key, so no flags are parsed."""
    defines = tuple(map(definition, macros))
    return Layer(origin, fields=(("defines", defines), *fields) if defines else fields)
