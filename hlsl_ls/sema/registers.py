"""Checks and evaluates `register`, `packoffset` and payload access qualifiers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import isfinite

from hlsl_ls.builtins.attributes import Subject
from hlsl_ls.builtins.records import Category
from hlsl_ls.diagnostics import annotations as rules
from hlsl_ls.diagnostics.entries import INVALID_PAYLOAD_QUALIFIER
from hlsl_ls.diagnostics.rule import Fix
from hlsl_ls.sema.annotations import PackOffset, PayloadAccess, Register
from hlsl_ls.sema.availability import model_lack
from hlsl_ls.sema.context import Context
from hlsl_ls.sema.expressions import check_expression, evaluate
from hlsl_ls.sema.layout import ROW
from hlsl_ls.sema.types import ArrayType, MatrixType, NumericType, ObjectType, StructType, Type, innermost
from hlsl_ls.syntax import nodes

_PROFILE = re.compile(r"[vpgc]s|(?=.*_)(?=.*\d)(?=.*[a-z])[a-z\d_]+")
_CONSTANT_REGISTER = re.compile(r"([A-Za-z])(\d*)", re.ASCII)
_FIRST_MODEL_WITH_SPACES = (5, 1)
_KINDS = "bcistu"
_COMPONENTS = {name: index for names in ("xyzw", "rgba") for index, name in enumerate(names)}
# The stages that can read what each stage writes to a ray payload.
_READERS = {
    "caller": ("anyhit", "closesthit", "miss", "caller"),
    "anyhit": ("anyhit", "closesthit", "miss", "caller"),
    "closesthit": ("caller",),
    "miss": ("caller",),
}


def registers_of(
    written: Sequence[nodes.Annotation], subject: Subject, type_: Type | None, context: Context
) -> tuple[Register, ...]:
    """Those for a named profile count only if there is no other. FXC's depend on the entry, so they are left out."""
    is_legacy = context.dialect.legacy_layout
    seen: dict[tuple[str, str | None], Register] = {}
    for node in written:
        if not isinstance(node, nodes.Register) or not node.arguments:
            continue
        words = list(node.arguments)
        profile = words.pop(0).text if len(words) > 1 and _PROFILE.fullmatch(words[0].text) else ""
        is_constant = is_legacy and type_ is not None and isinstance(innermost(type_), NumericType)
        register = _read_constant(node, words, context) if is_constant else _read_register(node, words, context)
        if register is None:
            continue
        if is_legacy:
            _check_legacy_space(register, context)
        # FXC minds a variable's class only if a shader uses it.
        if not is_legacy or type_ is None:
            _check_kind(register, words[0], subject, type_, context)
        if profile and not is_legacy and subject in (Subject.CBUFFER, Subject.TBUFFER):
            context.report(rules.INVALID_REGISTER, node.start, node.end, "a buffer's register cannot name a profile")
        earlier = seen.get((profile, register.kind))
        if earlier and earlier.number != register.number:
            context.report(rules.INVALID_REGISTER, earlier.place.start, node.end, "conflicting registers")
        seen[profile, register.kind] = register
    if context.options.spirv:
        return tuple(seen.values())[:1]  # DXC then looks only at the first, whatever its profile.
    general = [register for (profile, _), register in seen.items() if not profile]
    return tuple(general if is_legacy else general or seen.values())


def _read_constant(node: nodes.Register, words: list[nodes.Name], context: Context) -> Register | None:
    """FXC reads a constant's register as far as it makes sense, and passes over the rest."""
    start = _CONSTANT_REGISTER.match(words[0].text)
    if start is None:
        return None
    leaves = evaluate(check_expression(context, node.offset)) if node.offset else None
    number = (_number(start[2] or "0") or 0) + (int(leaves[0]) if leaves and isfinite(leaves[0]) else 0)
    return Register(start[1].lower(), max(number, 0), None, context.place(node.start, node.end))


def _check_legacy_space(register: Register, context: Context) -> None:
    place = register.place
    if register.kind is None:
        context.report(rules.INVALID_REGISTER, place.start, place.end, "FXC needs a register before the space")
    elif register.space and (lack := model_lack(_FIRST_MODEL_WITH_SPACES, context.options)):
        context.report(lack.rule, place.start, place.end, f"a register space {lack.reason}")


def _read_register(node: nodes.Register, words: list[nodes.Name], context: Context) -> Register | None:
    kind = number = space = None
    if not all(word.text for word in words):
        return None
    word, *rest = words
    if word.text.startswith("space"):
        rest = words
    else:
        kind, number = word.text[0].lower(), _number(word.text[1:] or "0")
        if kind not in _KINDS:
            return _invalid(word, "a register starts with 'b', 'c', 'i', 's', 't' or 'u'", context)
        if number is None:
            return _invalid(word, f"expected a number after '{word.text[0]}' in the register", context)
        offset = _register_offset(node.offset, context) if node.offset else 0
        # DXC checks the `[2]` of `t0[2]`, and then forgets it.
        number += offset if context.dialect.legacy_layout else 0
    if rest:
        prefix = rest[0].text[: len("space")]
        prefix = prefix.lower() if context.dialect.legacy_layout else prefix
        space = _number(rest[0].text[len("space") :]) if prefix == "space" else None
        if space is None:
            return _invalid(rest[0], "expected a space, such as 'space1'", context)
    if len(rest) > 1:
        return _invalid(rest[1], "expected ')' after the space", context)
    return Register(kind, number, space, context.place(node.start, node.end))


def _register_offset(node: nodes.Expression, context: Context) -> int:
    expression = check_expression(context, node)
    leaves = evaluate(expression)
    if leaves and 0 <= leaves[0] < 2**32:
        return int(leaves[0])
    if not expression.type.is_unknown:
        _invalid(node, "a register's offset must be a constant that is not negative", context)
    return 0


def _number(digits: str) -> int | None:
    significant = digits.lstrip("0") or "0"
    return int(significant) if digits.isdecimal() and len(significant) <= 10 and int(significant) < 2**32 else None


def _invalid(node: nodes.Node, message: str, context: Context) -> Register | None:
    context.report(rules.INVALID_REGISTER, node.start, node.end, message)
    return None


def _check_kind(register: Register, word: nodes.Name, subject: Subject, type_: Type | None, context: Context) -> None:
    accepted = accepted_kinds(subject, type_)
    if register.kind is None or register.kind in accepted:
        return
    mended = accepted[0] + word.text[1:]
    fix = Fix(f"Change to '{mended}'", ((context.place(word.start, word.end), mended),))
    message = f"invalid register specification, expected '{accepted[0]}' binding"
    context.report(rules.INVALID_REGISTER, word.start, word.end, message, fixes=[fix])


def accepted_kinds(subject: Subject, type_: Type | None) -> str:
    """The letters of the registers that the compilers accept there. The proper one comes first."""
    if subject in (Subject.CBUFFER, Subject.TBUFFER):
        return "b" if subject is Subject.CBUFFER else "t"
    element = innermost(type_) if type_ else None
    if isinstance(element, NumericType):
        return "cbi"
    if not isinstance(element, ObjectType) or element.record.category is Category.ACCELERATION_STRUCTURE:
        return _KINDS
    record = element.record
    if record.category is Category.SAMPLER:
        return "st"
    if record.category is Category.TEXTURE and record.register_class == "t":
        return "ts"
    return record.register_class or _KINDS


def packoffset_of(
    written: Sequence[nodes.Annotation], subject: Subject, type_: Type | None, context: Context
) -> PackOffset | None:
    found: PackOffset | None = None
    for node in written:
        if not isinstance(node, nodes.PackOffset) or not node.register.text:
            continue
        offset = _offset_or_problem(node, subject, type_)
        if isinstance(offset, str):
            context.report(rules.INVALID_PACKOFFSET, node.start, node.end, offset)
            continue
        if found and found.offset != offset:
            message = "this packoffset is overridden by a later one"
            context.report(rules.PACKOFFSET_OVERRIDE, found.place.start, found.place.end, message)
        found = PackOffset(offset, context.place(node.start, node.end))
    return found


def _offset_or_problem(node: nodes.PackOffset, subject: Subject, type_: Type | None) -> int | str:
    if subject is not Subject.BUFFER_MEMBER:
        return "packoffset is only allowed on a member of a constant buffer"
    register = _number(node.register.text[1:] or "0")
    if node.register.text[0] not in "cC" or register is None:
        return "packoffset takes a register such as 'c0'"
    component = _COMPONENTS.get(node.component.text) if node.component else 0
    if component is None:
        return "a packoffset component is one of x, y, z, w, r, g, b or a"
    if component and isinstance(type_, MatrixType | ArrayType | StructType):
        return f"'{type_.plain}' must start at the first component of a register"
    if component and isinstance(type_, NumericType) and component + type_.count > 4:
        return f"'{type_}' does not fit in the rest of the register"
    return register * ROW + component * 4


def payload_access_of(written: Sequence[nodes.Annotation], subject: Subject, context: Context) -> PayloadAccess | None:
    qualifiers: dict[str, nodes.PayloadAccess] = {}
    for node in written:
        if not isinstance(node, nodes.PayloadAccess):
            continue
        problem = _qualifier_problem(node, subject, node.access in qualifiers)
        if problem:
            context.report(INVALID_PAYLOAD_QUALIFIER, node.start, node.end, problem)
            return PayloadAccess(frozenset(_READERS), frozenset(_READERS))
        qualifiers[node.access] = node
    if not qualifiers:
        return None
    stages = {access: frozenset(stage.text for stage in node.stages) for access, node in qualifiers.items()}
    access = PayloadAccess(stages.get("read", frozenset()), stages.get("write", frozenset()))
    for writer in sorted(access.write):
        if access.read.isdisjoint(_READERS[writer]):
            _unmatched(qualifiers["write"], f"'{writer}' writes this field, but no later stage reads it", context)
    for reader in sorted(access.read):
        if not any(reader in _READERS[writer] for writer in access.write):
            _unmatched(qualifiers["read"], f"'{reader}' reads this field, but no earlier stage writes it", context)
    return access


def _qualifier_problem(node: nodes.PayloadAccess, subject: Subject, is_repeated: bool) -> str | None:
    if subject is not Subject.FIELD:
        return "payload access qualifiers are only allowed on the fields of a ray payload"
    if is_repeated:
        return f"'{node.access}' is given twice"
    if any(stage.text not in _READERS for stage in node.stages):
        return f"'{node.access}' takes the stages caller, anyhit, closesthit and miss"
    return None


def _unmatched(node: nodes.PayloadAccess, message: str, context: Context) -> None:
    context.report(INVALID_PAYLOAD_QUALIFIER, node.start, node.end, message)
