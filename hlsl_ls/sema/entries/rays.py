"""The rules for ray tracing shaders and their payloads."""

from __future__ import annotations

from collections.abc import Iterator

from hlsl_ls.diagnostics import entries as rules
from hlsl_ls.diagnostics.rule import Diagnostic
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema import tree
from hlsl_ls.sema.entries.contents import contained_types
from hlsl_ls.sema.entries.flatten import extent_of
from hlsl_ls.sema.entries.model import Entry
from hlsl_ls.sema.symbols import Parameter, Storage
from hlsl_ls.sema.types import VOID, ObjectType, StructType, Type
from hlsl_ls.source.places import Piece, Place

_PARAMETERS = {
    Stage.RAY_GENERATION: (),
    Stage.INTERSECTION: (),
    Stage.ANY_HIT: ("payload", "attributes"),
    Stage.CLOSEST_HIT: ("payload", "attributes"),
    Stage.MISS: ("payload",),
    Stage.CALLABLE: ("argument",),
}


def check_ray_shader(entry: Entry) -> Iterator[Diagnostic]:
    function, wanted = entry.function, _PARAMETERS[entry.stage]
    if function.return_type is not VOID and not function.return_type.is_unknown:
        yield Diagnostic(
            rules.INVALID_ENTRY_PARAMETER, function.place, f"a {entry.stage.value} shader must return void"
        )
    if len(function.parameters) != len(wanted):
        message = (
            f"a {entry.stage.value} shader takes {' and '.join(f'its {name}' for name in wanted) or 'no parameters'}"
        )
        yield Diagnostic(rules.INVALID_ENTRY_PARAMETER, function.place, message)
        return
    for parameter, purpose in zip(function.parameters, wanted, strict=True):
        direction = "in" if purpose == "attributes" else "inout"
        if not parameter.is_in or parameter.is_out != (direction == "inout"):
            yield Diagnostic(rules.INVALID_ENTRY_PARAMETER, parameter.place, f"the {purpose} must be '{direction}'")
        elif not _is_plain_struct(parameter.type):
            message = f"the {purpose} must be a struct of numbers, not '{parameter.type}'"
            yield Diagnostic(rules.INVALID_ENTRY_PARAMETER, parameter.place, message)


def check_dxil_ray_data(entry: Entry) -> Iterator[Diagnostic]:
    for parameter, purpose in zip(entry.function.parameters, _PARAMETERS[entry.stage], strict=True):
        if not extent_of(parameter.type).leaves:
            yield Diagnostic(rules.INVALID_ENTRY_PARAMETER, parameter.place, f"the {purpose} cannot be an empty struct")


def _is_plain_struct(type_: Type) -> bool:
    has_objects = any(isinstance(part, ObjectType) and not part.record.spirv_only for part in contained_types(type_))
    return type_.is_unknown or (isinstance(type_, StructType) and not has_objects)


def payload_of(entry: Entry) -> Parameter | None:
    has_payload = "payload" in _PARAMETERS.get(entry.stage, ()) and entry.function.parameters
    return entry.function.parameters[0] if has_payload else None


def qualifiers_apply(options: Options) -> bool:
    return options.shader_model >= (6, 7) if options.payload_qualifiers is None else options.payload_qualifiers


def check_payload(type_: Type, place: Place | None, options: Options) -> Iterator[Diagnostic]:
    """`place` is where the type is used as a payload."""
    if not isinstance(type_, StructType) or type_.symbol.place is None:
        return
    if not _is_marked(type_):
        # With no target the shader model is only a default, and older ones have no qualifiers.
        if qualifiers_apply(options) and options.stage is Stage.LIBRARY:
            message = f"'{type_}' is used as a payload, so it must be declared 'struct [raypayload]'"
            yield Diagnostic(rules.INVALID_PAYLOAD_QUALIFIER, place, message)
    elif options.spirv:
        return
    elif qualifiers_apply(options):
        yield from _check_fields(type_)
    else:
        message = "payload access qualifiers are ignored for this target"
        yield Diagnostic(rules.PAYLOAD_QUALIFIERS_IGNORED, type_.symbol.place, message)


def check_payload_argument(argument: tree.Expression, call: Place, options: Options) -> Iterator[Diagnostic]:
    """Points at the payload's declaration, where there is one."""
    target = argument.target if isinstance(argument, tree.OutArgument) else argument
    return check_payload(argument.type, target.variable.place if isinstance(target, tree.Reference) else call, options)


def check_payload_access(entry: Entry, block: tree.Block, piece: Piece) -> Iterator[Diagnostic]:
    """The entry's own reads and writes of fields that are not qualified for its stage."""
    payload, stage = payload_of(entry), entry.stage.value
    written: set[object] = set()
    for node in tree.walk(block):
        target = _payload_field(node.target, payload) if isinstance(node, tree.Assign | tree.Update) else None
        member = target or (node if isinstance(node, tree.Member) and _payload_field(node, payload) is node else None)
        access = member.field.annotations.payload_access if member else None
        if member is None or access is None:
            continue
        place, name = Place(piece, member.start, member.end), member.field.name
        if target:
            written.add(member.field)
            if stage not in access.write:
                yield Diagnostic(rules.PAYLOAD_ACCESS, place, f"the write is dropped: '{name}' lacks 'write({stage})'")
        elif stage not in access.read and stage not in access.write and member.field not in written:
            yield Diagnostic(rules.PAYLOAD_ACCESS, place, f"the value is undefined: '{name}' lacks 'read({stage})'")


def check_unread_fields(block: tree.Block, piece: Piece) -> Iterator[Diagnostic]:
    """Fields that come back from a trace in a local payload, and that nothing in the function may read."""
    nodes = list(tree.walk(block))
    traced = {
        node.arguments[-1].target
        for node in nodes
        if isinstance(node, tree.IntrinsicCall)
        and node.intrinsic.takes_ray_payload
        and isinstance(node.arguments[-1], tree.OutArgument)
    }
    targets = {node.target for node in nodes if isinstance(node, tree.Assign)}
    members = [node for node in nodes if isinstance(node, tree.Member) and isinstance(node.base, tree.Reference)]
    partial = traced | targets | {member.base for member in members}
    used_whole = {node.variable for node in nodes if isinstance(node, tree.Reference) and node not in partial}
    last_read = {member.field: member.start for member in members if member not in targets}
    loops = [node for node in nodes if isinstance(node, tree.Loop)]
    for payload in sorted(traced, key=lambda node: node.start):
        if not isinstance(payload, tree.Reference) or not isinstance(payload.type, StructType):
            continue
        if payload.variable.storage is Storage.LOCAL and payload.variable not in used_whole:
            after = next((loop.start for loop in loops if loop.start <= payload.start < loop.end), payload.end)
            for field in payload.type.fields:
                access = field.annotations.payload_access
                if access and "caller" in access.read and last_read.get(field, -1) < after:
                    message = f"'{field.name}' is qualified 'read(caller)', but is never read after the trace"
                    yield Diagnostic(rules.UNREAD_PAYLOAD_FIELD, Place(piece, payload.start, payload.end), message)


def _payload_field(expression: tree.Expression, payload: Parameter | None) -> tree.Member | None:
    """The access to a field of the payload that `expression` is, or is a part of."""
    while isinstance(expression, tree.Member | tree.Swizzle | tree.Index):
        base = expression.base
        if isinstance(expression, tree.Member) and isinstance(base, tree.Reference) and base.variable is payload:
            return expression
        expression = base
    return None


def _is_marked(type_: Type) -> bool:
    return isinstance(type_, StructType) and type_.symbol.annotations.attribute("raypayload") is not None


def _check_fields(payload: StructType) -> Iterator[Diagnostic]:
    for field in payload.fields:
        is_qualified = field.annotations.payload_access is not None
        if is_qualified and _is_marked(field.type):
            message = f"'{field.name}' is itself a payload, so it takes no access qualifiers"
            yield Diagnostic(rules.INVALID_PAYLOAD_QUALIFIER, field.place, message)
        elif not is_qualified and not _is_marked(field.type) and not field.type.is_unknown:
            message = f"payload field '{field.name}' needs 'read' and 'write' qualifiers"
            yield Diagnostic(rules.INVALID_PAYLOAD_QUALIFIER, field.place, message)
