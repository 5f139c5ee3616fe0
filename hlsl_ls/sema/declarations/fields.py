"""The non-static fields of a struct, bit-fields included."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hlsl_ls import limits
from hlsl_ls.builtins.attributes import Subject
from hlsl_ls.diagnostics import declarations as rules
from hlsl_ls.dialects import Needs
from hlsl_ls.sema.declarations.completeness import check_complete
from hlsl_ls.sema.declarations.modifiers import Role, read_annotations
from hlsl_ls.sema.declarations.redeclarations import introduce
from hlsl_ls.sema.declarations.type_names import with_dimensions
from hlsl_ls.sema.expressions import check_integer, is_undecided, shapes
from hlsl_ls.sema.symbols import Field, Variable
from hlsl_ls.sema.types import ERROR, ArrayType, EnumType, ScalarKind, ScalarType, StructType, Type, innermost

if TYPE_CHECKING:
    from hlsl_ls.sema.declarations.checker import Checker
    from hlsl_ls.syntax import nodes


def declare_field(checker: Checker, node: nodes.Variables, declarator: nodes.Declarator, base: Type | None) -> Field:
    """`base` is None for `auto`."""
    name, owner = declarator.name, checker.scope.owner
    assert owner is not None
    if base is None:
        checker.report_at(rules.INVALID_AUTO, node.type, "'auto' is not allowed for a field")
    type_ = _storable(checker, with_dimensions(checker, base or ERROR, declarator.dimensions, name), name)
    type_ = _counted(checker, owner, type_, name)
    field = Field(name.text, checker.place_of(name), type_, len(owner.fields))
    field.owner = owner
    field.annotations = read_annotations(checker, node.attributes, declarator.annotations, Subject.FIELD, type_)
    if declarator.width is not None:
        field.bit_width = _bit_width(checker, field, declarator, declarator.width)
        if checker.options.spirv and owner.fields:
            field.starts_word = _is_signed(field.type) != _is_signed(owner.fields[-1].type)
    if declarator.initializer is not None:
        checker.report_at(rules.INVALID_FIELD, declarator.initializer, "a field cannot have a default value")
    if owner.keyword == "interface":
        checker.report_at(rules.INVALID_FIELD, name, "an interface cannot have fields")
    if introduce(checker, field, name) or field.bit_width is not None:
        owner.fields.append(field)
    return field


def embed(checker: Checker, owner: StructType, anonymous: StructType, node: nodes.Node) -> None:
    if _counted(checker, owner, anonymous, node) is ERROR:
        owner.has_unknown_base = True
        return
    field = anonymous.embedded_in = Field("", checker.place(node.start, node.start), anonymous, len(owner.fields))
    field.owner = owner
    owner.fields.append(field)
    for name, members in anonymous.members.items():
        if owner.members.setdefault(name, members) is not members:
            checker.report_at(rules.REDEFINITION, node, f"duplicate member '{name}'", owner.members[name][0])


def _counted(checker: Checker, owner: StructType, type_: Type, node: nodes.Node) -> Type:
    """The error type past the limit. A few lines of nested structs could otherwise keep any walk busy for ever."""
    element = innermost(type_)
    before, added = owner.nested_fields, 1 + (element.nested_fields if isinstance(element, StructType) else 0)
    owner.nested_fields += added
    if owner.nested_fields <= limits.STRUCT_FIELDS:
        return type_
    if max(before, added - 1) <= limits.STRUCT_FIELDS:
        message = f"'{owner.name}' has more than {limits.STRUCT_FIELDS:,} nested fields"
        checker.report_at(rules.STRUCT_LIMIT, node, message)
    return ERROR


def _storable(checker: Checker, type_: Type, name: nodes.Name) -> Type:
    """The error type in place of one without a size, so that no struct ever contains itself."""
    if isinstance(type_, ArrayType) and type_.length is None:
        checker.report_at(rules.INVALID_ARRAY_SIZE, name, "array dimensions of struct members must be explicit")
        return ERROR
    return type_ if check_complete(checker, type_, name, Role.FIELD) else ERROR


def check_static_member(checker: Checker, member: Variable, declarator: nodes.Declarator) -> None:
    name, type_, value = declarator.name, member.type, member.initializer
    if checker.function is not None:
        problem = "a local struct cannot have static variables"
    elif None in declarator.dimensions:
        problem = "array dimensions of struct members must be explicit"
    elif value is None or type_.is_unknown:
        return
    elif not member.is_const or not isinstance(type_, ScalarType | EnumType):
        problem = f"'{name.text}' must be initialized outside its struct, since it is not a const scalar"
    elif member.constant is None and not is_undecided(value):
        problem = f"the initializer of '{name.text}' is not a constant expression"
    else:
        if isinstance(type_, ScalarType) and type_.is_float:
            checker.report_at(
                rules.STATIC_FLOAT_MEMBER, name, f"initializing a '{type_}' in its struct is an extension"
            )
        return
    checker.report_at(rules.INVALID_STATIC_MEMBER, name, problem)


def _is_signed(type_: Type) -> bool:
    number = shapes.as_numeric(type_)
    return number is not None and number.scalar.kind is ScalarKind.SIGNED


def _bit_width(checker: Checker, field: Field, declarator: nodes.Declarator, node: nodes.Expression) -> int | None:
    width = check_integer(checker, node, "bit-field width")
    scalar = field.type.underlying if isinstance(field.type, EnumType) else field.type
    if not checker.dialect.bit_fields:
        checker.report_lack(rules.INVALID_BIT_FIELD, node.start, node.end, "bit-fields need", Needs.HLSL_2021)
        return None
    if declarator.annotations:
        problem = "a bit-field cannot have a semantic or another annotation"
    elif width is None or scalar.is_unknown:
        return None
    elif not isinstance(scalar, ScalarType) or scalar.is_float:
        problem = f"bit-field has non-integral type '{field.type}'"
    elif width < 0 or (width == 0 and field.name):
        problem = f"bit-field '{field.name}' has {'negative' if width else 'zero'} width"
    elif width > scalar.size * 8:
        problem = f"bit-field of {width} bits exceeds the size of its type, {scalar.size * 8} bits"
    else:
        return width
    checker.report_at(rules.INVALID_BIT_FIELD, node, problem)
    return None
