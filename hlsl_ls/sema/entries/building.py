"""Builds the Entry for a function that is known, or supposed, to be of some stage."""

from __future__ import annotations

from collections.abc import Iterator

from hlsl_ls.builtins.semantics import DISPATCH_GRID
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema.effects.model import CompiledShader
from hlsl_ls.sema.entries.flatten import signature_of
from hlsl_ls.sema.entries.model import UNBOUNDED, Entry, Node, NodePort, Role, Signature, attribute_of
from hlsl_ls.sema.environment import Program
from hlsl_ls.sema.symbols import Field, Function, Parameter, Symbol
from hlsl_ls.sema.types import ObjectType, StructType, Type


def build_entry(program: Program, function: Function, stage: Stage, shader: CompiledShader | None = None) -> Entry:
    options = shader.options(program.options) if shader else program.options
    signature = signature_of(function, stage, options)
    patch_constant = None
    if stage is Stage.HULL and (found := patch_constant_functions(program, function)):
        patch_constant = signature_of(found[-1], stage, options, patch_constant=True)
    node = _node_of(signature) if stage is Stage.NODE else None
    return Entry(function, stage, signature, patch_constant, node, shader=shader)


def functions_named(program: Program, name: str) -> list[Function]:
    """The definitions of the free functions with this name."""
    found = program.lookup(name)
    return [symbol for symbol in found if isinstance(symbol, Function) and symbol.block and symbol.owner is None]


def patch_constant_functions(program: Program, hull: Function) -> list[Function]:
    """The overloads that `[patchconstantfunc]` may mean: those that output SV_TessFactor. The last is used."""
    attribute = attribute_of(hull, "patchconstantfunc")
    named = functions_named(program, attribute.text()) if attribute else []
    return [function for function in named if outputs_tess_factor(program, function)]


def outputs_tess_factor(program: Program, function: Function) -> bool:
    signature = signature_of(function, Stage.HULL, program.options, patch_constant=True)
    return any(
        element.name.lower() == "sv_tessfactor"
        for element in signature.elements
        if element.parameter is None or element.parameter.is_out
    )


def dispatch_grids(record: Type | None) -> Iterator[tuple[Field, ...]]:
    """The path to each field of a node record that is marked SV_DispatchGrid."""
    if isinstance(record, StructType):
        for field in record.all_fields():
            semantic = field.annotations.semantic
            if semantic and semantic.name == DISPATCH_GRID.name:
                yield (field,)
            yield from ((field, *path) for path in dispatch_grids(field.type))


def record_of(parameter: Parameter) -> Type | None:
    return parameter.type.element if isinstance(parameter.type, ObjectType) else None


def _node_of(signature: Signature) -> Node:
    launch = attribute_of(signature.function, "nodelaunch")
    outputs = signature.parameters(Role.NODE_OUTPUT)
    names = [parameter.name for parameter in outputs]
    return Node(
        launch.text() if launch else "broadcasting",
        _node_id(signature.function),
        tuple(_port_of(parameter, names) for parameter in signature.parameters(Role.NODE_INPUT)),
        tuple(_port_of(parameter, names) for parameter in outputs),
    )


def _node_id(symbol: Symbol) -> tuple[str, int]:
    attribute = symbol.annotations.attribute("nodeid")
    return (attribute.text(0), attribute.integer(1)) if attribute else (symbol.name, 0)


def _port_of(parameter: Parameter, output_names: list[str]) -> NodePort:
    attribute = parameter.annotations.attribute
    records, shared, size = attribute("maxrecords"), attribute("maxrecordssharedwith"), attribute("nodearraysize")
    unbounded = attribute("unboundedsparsenodes") is not None
    return NodePort(
        parameter=parameter,
        node_id=_node_id(parameter),
        max_records=records.integer() if records else 0,
        shared_with=output_names.index(shared.text()) if shared and shared.text() in output_names else None,
        array_size=UNBOUNDED if unbounded else size.integer() & UNBOUNDED if size else 0,
        sparse=unbounded or attribute("allowsparsenodes") is not None,
        dispatch_grid=next(dispatch_grids(record_of(parameter)), ()),
    )
