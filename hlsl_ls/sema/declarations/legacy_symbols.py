"""Which of DXC's built-in names FXC and ReShade lack, and symbols for those that only they have."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Final

from hlsl_ls.builtins import catalog
from hlsl_ls.builtins.records import AliasRecord, Category, Intrinsic, ObjectRecord
from hlsl_ls.builtins.rows import Row, expand
from hlsl_ls.builtins.tables import legacy
from hlsl_ls.dialects import Vocabulary
from hlsl_ls.options.profiles import FIRST_DXIL_MODEL
from hlsl_ls.sema import types
from hlsl_ls.sema.symbols import BuiltinTemplate, Enumerator, Intrinsics, Symbol, Typedef, TypeName
from hlsl_ls.sema.types import NumericType, ObjectType

_DXC_CATEGORIES: Final = (Category.ACCELERATION_STRUCTURE, Category.SUBPASS_INPUT)
_DIMENSIONS: Final = re.compile(r"[1-4](x[1-4])?$")


@cache
def own_symbols(vocabulary: Vocabulary) -> dict[str, Symbol]:
    """The global names that a vocabulary adds to DXC's, or gives another meaning."""
    if vocabulary is Vocabulary.DXC:
        return {}
    if vocabulary is Vocabulary.RESHADE:
        truths = {name: Enumerator(name, None, (), types.BOOL, name == "TRUE") for name in ("TRUE", "FALSE")}
        return {**_symbols(legacy.reshade_rows(), legacy.RESHADE_OBJECTS, legacy.RESHADE_SYNONYMS), **truths}
    if vocabulary is Vocabulary.FXC:
        return _symbols((*legacy.direct3d_9_rows(), *legacy.FXC_ROWS), legacy.DIRECT3D_9_OBJECTS, legacy.FXC_SYNONYMS)
    return _symbols(legacy.direct3d_9_rows(), legacy.DIRECT3D_9_OBJECTS, {})


def _symbols(rows: Iterable[Row], objects: Iterable[ObjectRecord], synonyms: dict[str, str]) -> dict[str, Symbol]:
    signatures: dict[str, list[Intrinsic]] = {}
    for row in rows:
        signatures.setdefault(row.name, []).extend(expand(row))
    symbols: dict[str, Symbol] = {name: Intrinsics(tuple(found)) for name, found in signatures.items()}
    records = {record.name: record for record in objects}
    symbols.update((name, object_symbol(name, record)) for name, record in records.items())
    for name, meaning in synonyms.items():
        if record := records.get(meaning) or catalog.find_object(meaning):
            symbols[name] = object_symbol(name, record)
        else:
            symbols[name] = Typedef(name, None, (), types.SPECIAL_TYPES[meaning])
    return symbols


def object_symbol(name: str, record: ObjectRecord) -> Symbol:
    symbol: Symbol
    if record.parameters:
        symbol = BuiltinTemplate(name, None, record.namespace)
    else:
        symbol = TypeName(name, None, record.namespace, types.object_of(record))
    symbol.builtin = record
    return symbol


def caseless_meaning(name: str, vocabulary: Vocabulary) -> str | None:
    """The usual spelling of an old type's name, such as `uint` for `DWORD`."""
    return legacy.FXC_CASELESS.get(name.lower()) if vocabulary is Vocabulary.FXC else None


def is_shared(symbol: Symbol, vocabulary: Vocabulary) -> bool:
    """Whether a vocabulary has this built-in of DXC's."""
    if vocabulary.has_model_6:
        return True
    if isinstance(symbol, Intrinsics):
        if vocabulary is Vocabulary.RESHADE:
            return any(signature.reshade for signature in symbol.signatures)
        return any(signature.fxc for signature in symbol.signatures)
    record = symbol.builtin
    if isinstance(record, ObjectRecord):
        is_old = record.model <= FIRST_DXIL_MODEL and record.category not in _DXC_CATEGORIES
        return is_old and vocabulary is Vocabulary.FXC
    if isinstance(symbol, Typedef):
        if isinstance(record, AliasRecord):
            return isinstance(symbol.type, ObjectType)
        return not isinstance(symbol.type, NumericType) or _DIMENSIONS.sub("", symbol.name) in legacy.FXC_SCALARS
    return isinstance(symbol, BuiltinTemplate) and not symbol.namespace


def is_telltale(name: str) -> bool:
    """Whether the name is one that a shader uses only if it was written for FXC or ReShade."""
    return name in legacy.SAMPLINGS or name in legacy.SAMPLER_DIMENSIONS or name in legacy.STORAGE_DIMENSIONS
