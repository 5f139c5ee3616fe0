"""Finds built-ins by name. Tables are read at the first question, and a row is expanded when its name is asked for."""

from collections.abc import Iterable
from functools import cache

from hlsl_ls.builtins.records import (
    AliasRecord,
    ConstantRecord,
    Intrinsic,
    NamespaceRecord,
    ObjectRecord,
    StructRecord,
    VariableRecord,
)
from hlsl_ls.builtins.rows import Row, expand
from hlsl_ls.builtins.tables import declarations, legacy, mathematics, objects, pipeline, rays, threads
from hlsl_ls.builtins.tables.methods import METHODS

Namespace = tuple[str, ...]
Declaration = ObjectRecord | StructRecord | ConstantRecord | AliasRecord | VariableRecord | NamespaceRecord


def _by_name(rows: Iterable[Row]) -> dict[str, list[Row]]:
    table: dict[str, list[Row]] = {}
    for row in rows:
        table.setdefault(row.name, []).append(row)
    return table


@cache
def _function_rows() -> dict[Namespace, dict[str, list[Row]]]:
    return {
        (): _by_name((*mathematics.ROWS, *threads.ROWS, *pipeline.ROWS, *legacy.uncompiled_rows(), *rays.ROWS)),
        ("vk",): _by_name(pipeline.VULKAN_ROWS),
        ("dx",): _by_name(rays.DX_ROWS),
    }


@cache
def _method_rows(record: ObjectRecord) -> dict[str, list[Row]]:
    rows = METHODS.get(record.category)
    return _by_name(rows(record)) if rows else {}


@cache
def _declarations() -> dict[tuple[Namespace, str], Declaration]:
    variables = list(objects.variables())
    scoped: list[ObjectRecord | ConstantRecord] = [*objects.objects(), *declarations.constants()]
    scoped += (variable.type for variable in variables)
    unscoped: list[Declaration] = [*declarations.STRUCTS, *declarations.ALIASES, *declarations.NAMESPACES, *variables]
    table: dict[tuple[Namespace, str], Declaration] = {(record.namespace, record.name): record for record in scoped}
    table.update({((), record.name): record for record in unscoped})
    return table


@cache
def _functions(name: str, namespace: Namespace) -> tuple[Intrinsic, ...]:
    return tuple(record for row in _function_rows()[namespace][name] for record in expand(row, namespace=namespace))


@cache
def _methods(owner: ObjectRecord, name: str) -> tuple[Intrinsic, ...]:
    return tuple(record for row in _method_rows(owner)[name] for record in expand(row, owner))


def find_functions(name: str, namespace: Namespace = ()) -> tuple[Intrinsic, ...]:
    return _functions(name, namespace) if name in _function_rows().get(namespace, ()) else ()


def find_methods(owner: ObjectRecord, name: str) -> tuple[Intrinsic, ...]:
    return _methods(owner, name) if name in _method_rows(owner) else ()


def method_names(owner: ObjectRecord) -> list[str]:
    return list(_method_rows(owner))


def find_declaration(name: str, namespace: Namespace = ()) -> Declaration | None:
    """Any built-in other than a function."""
    return _declarations().get((namespace, name))


def find_object(name: str, namespace: Namespace = ()) -> ObjectRecord | None:
    """The name may be qualified, as in a pattern."""
    *qualifiers, simple = name.split("::")
    record = find_declaration(simple, (*namespace, *qualifiers))
    return record if isinstance(record, ObjectRecord) else None


def find_struct(name: str, namespace: Namespace = ()) -> StructRecord | None:
    record = find_declaration(name, namespace)
    return record if isinstance(record, StructRecord) else None


def find_constant(name: str, namespace: Namespace = ()) -> ConstantRecord | None:
    record = find_declaration(name, namespace)
    return record if isinstance(record, ConstantRecord) else None


def find_alias(name: str, namespace: Namespace = ()) -> AliasRecord | None:
    record = find_declaration(name, namespace)
    return record if isinstance(record, AliasRecord) else None


def find_variable(name: str, namespace: Namespace = ()) -> VariableRecord | None:
    record = find_declaration(name, namespace)
    return record if isinstance(record, VariableRecord) else None


def find_namespace(name: str, namespace: Namespace = ()) -> NamespaceRecord | None:
    record = find_declaration(name, namespace)
    return record if isinstance(record, NamespaceRecord) else None


def names(namespace: Namespace = ()) -> list[str]:
    """Every name that a shader can write in this namespace."""
    declared = [name for scope, name in _declarations() if scope == namespace and name.isidentifier()]
    return [*_function_rows().get(namespace, ()), *declared]
