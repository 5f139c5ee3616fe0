"""What a type is made of."""

from __future__ import annotations

from collections.abc import Iterator

from hlsl_ls.sema.symbols import Field
from hlsl_ls.sema.types import ObjectType, StructType, Type, innermost


def contained_fields(type_: Type) -> Iterator[Field]:
    """The fields at any depth. Each struct is entered once, however often it occurs."""
    pending = [innermost(type_)]
    seen: set[Type] = set()
    while pending:
        struct = pending.pop()
        if isinstance(struct, StructType) and struct not in seen:
            seen.add(struct)
            for field in struct.all_fields():
                yield field
                pending.append(innermost(field.type))


def contained_types(type_: Type) -> list[Type]:
    """The numbers, enums and objects inside a type, with arrays and structs opened."""
    parts = (innermost(type_), *(innermost(field.type) for field in contained_fields(type_)))
    return [part for part in parts if not isinstance(part, StructType)]


def contained_resources(type_: Type) -> list[ObjectType]:
    return [part for part in contained_types(type_) if isinstance(part, ObjectType) and part.record.resource_class]
