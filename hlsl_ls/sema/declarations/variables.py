"""Globals, locals and static members."""

from __future__ import annotations

from operator import itemgetter
from typing import TYPE_CHECKING, Final

from hlsl_ls.builtins.attributes import Subject
from hlsl_ls.builtins.records import Category, ObjectRecord, StructRecord
from hlsl_ls.diagnostics import declarations as rules
from hlsl_ls.diagnostics.warnings import SUSPICIOUS_INITIAL_VALUE
from hlsl_ls.dialects import Needs
from hlsl_ls.sema import pitfalls, tree, types
from hlsl_ls.sema.declarations import legacy_rules as legacy
from hlsl_ls.sema.declarations.completeness import check_complete
from hlsl_ls.sema.declarations.elements import misplaced_part, parts
from hlsl_ls.sema.declarations.fields import check_static_member, declare_field, embed
from hlsl_ls.sema.declarations.lookup import search
from hlsl_ls.sema.declarations.modifiers import Role, check_modifiers, read_annotations
from hlsl_ls.sema.declarations.redeclarations import introduce, report_redefinition
from hlsl_ls.sema.declarations.type_names import oriented, warn_of_promotion, with_dimensions
from hlsl_ls.sema.effects.variables import claims_initializer
from hlsl_ls.sema.expressions import (
    check_coherence,
    check_expression,
    check_initializer,
    check_overflow,
    concrete_type,
    constant_value,
    convert,
)
from hlsl_ls.sema.symbols import Storage, Variable
from hlsl_ls.sema.templates.qualifiers import qualifiers_of
from hlsl_ls.sema.types import ERROR, ArrayType, ObjectType, StructType, Type
from hlsl_ls.syntax import nodes

if TYPE_CHECKING:
    from hlsl_ls.sema.declarations.checker import Checker

_SET_BY_SHADER: Final = (Storage.LOCAL, Storage.STATIC)
_USED_SYMBOL: Final = itemgetter(2)


def declare_variables(checker: Checker, node: nodes.Variables, in_for: bool = False) -> list[Variable]:
    """`in_for`: before HLSL 2021 a `for` declares into the block around it, where it may repeat a name."""
    specifier = node.type
    if not node.declarators:
        _declare_nothing(checker, specifier)
        return []
    role, base = _role(checker), _base_type(checker, specifier)
    modifiers = check_modifiers(checker, specifier, role, base or ERROR)
    is_member = role is Role.FIELD
    declared = []
    for declarator in node.declarators:
        if is_member and "static" not in modifiers:
            variable: Variable = declare_field(checker, node, declarator, base)
            _describe(checker, variable, node, modifiers)
        else:
            variable = make_variable(checker, node, declarator, base, modifiers)
            if base is ERROR and _is_effect_object(checker, specifier):
                _introduce(checker, variable, declarator.name, in_for)
            elif _sees_outer_name(checker, declarator):
                initialize(checker, variable, declarator, base is None)
                _introduce(checker, variable, declarator.name, in_for)
            else:
                _introduce(checker, variable, declarator.name, in_for)
                initialize(checker, variable, declarator, base is None)
            if checker.dialect.legacy_declarations and not is_member:
                legacy.check_variable(checker, variable, declarator)
            if is_member:
                check_static_member(checker, variable, declarator)
            elif not isinstance(variable.type, types.NumericType):
                check_complete(checker, variable.type, declarator.name, role)
        if variable.annotations.registers:
            pitfalls.check_register(checker, variable, node)
        warn_of_promotion(checker, specifier, variable.type)
        _check_placement(checker, variable, specifier, role)
        declared.append(variable)
    return declared


def _sees_outer_name(checker: Checker, declarator: nodes.Declarator) -> bool:
    """Whether the initializer sees what the local is about to hide, as in FXC's `float length = length(v);`."""
    is_legacy_local = checker.dialect.legacy_scopes and checker.function is not None
    return is_legacy_local and declarator.initializer is not None and bool(checker.find(declarator.name))


def _is_effect_object(checker: Checker, specifier: nodes.TypeSpecifier) -> bool:
    """Whether DXC skips the declaration, initializers and all."""
    found = checker.find(specifier.base) if isinstance(specifier.base, nodes.Name) else ()
    record = found[0].builtin if found else None
    return isinstance(record, ObjectRecord) and record.category is Category.EFFECT


def _base_type(checker: Checker, specifier: nodes.TypeSpecifier) -> Type | None:
    """The type that the declarators share, or None for `auto`."""
    if _is_auto(checker, specifier):
        return None
    base = oriented(checker, checker.resolve_type(specifier))
    if isinstance(base, ObjectType) and base.record.category is Category.EFFECT and not checker.dialect.effects:
        checker.report_at(rules.EFFECT_SYNTAX, specifier, "effect object ignored: effect syntax is deprecated")
        return ERROR
    is_decltype = isinstance(specifier.base, nodes.Decltype)
    if is_decltype and not checker.in_instance and qualifiers_of(checker, specifier).is_reference:
        checker.report_at(rules.NOT_A_TYPE, specifier, "this '__decltype' gives a reference, which no variable can be")
    return base


def _role(checker: Checker) -> Role:
    if checker.scope.owner is not None:
        return Role.FIELD
    return Role.LOCAL if checker.function is not None else Role.GLOBAL


def _declare_nothing(checker: Checker, specifier: nodes.TypeSpecifier) -> None:
    base = specifier.base
    if isinstance(base, nodes.Struct | nodes.Enum):
        type_ = checker.declare_tag(base, stands_alone=True)
        if base.name is not None or not isinstance(type_, StructType):
            for modifier in specifier.modifiers:
                checker.report_at(rules.EMPTY_DECLARATION, modifier, f"'{modifier.text}' has no variable to apply to")
        elif checker.scope.owner is not None:
            embed(checker, checker.scope.owner, type_, specifier)
        else:
            checker.report_at(rules.MISPLACED_DECLARATION, base, "a struct with no name must be a member of another")
    elif not checker.named_type(specifier).is_unknown:
        checker.report_at(rules.EMPTY_DECLARATION, specifier, "declaration does not declare anything")


def _is_auto(checker: Checker, specifier: nodes.TypeSpecifier) -> bool:
    if not isinstance(specifier.base, nodes.Name) or specifier.base.text != "auto":
        return False
    if not checker.dialect.auto:
        checker.report_extension(rules.AUTO_EXTENSION, specifier.base, "'auto' needs", Needs.HLSL_202X)
    return True


def _describe(checker: Checker, variable: Variable, node: nodes.Variables, modifiers: tuple[str, ...]) -> None:
    variable.modifiers = modifiers
    variable.extent = checker.place_of(node)
    variable.type_place = checker.place_of(node.type)


def _is_compile_time(type_: Type) -> bool:
    """Strings and subobjects are static and const without saying so."""
    record = type_.symbol.builtin if isinstance(type_, StructType) else None
    return type_ is types.STRING or (isinstance(record, StructRecord) and record.subobject)


def make_variable(
    checker: Checker, node: nodes.Variables, declarator: nodes.Declarator, base: Type | None, modifiers: tuple[str, ...]
) -> Variable:
    """A variable that is in no scope yet, without its initializer. `base` is None for `auto`."""
    name, role = declarator.name, _role(checker)
    type_ = with_dimensions(checker, base or ERROR, declarator.dimensions, name)
    is_compile_time = _is_compile_time(type_)
    is_global = role is Role.GLOBAL
    if is_global and "groupshared" in modifiers:
        storage = Storage.GROUPSHARED
    elif "static" in modifiers or name.qualifier is not None or is_compile_time:
        storage = Storage.STATIC
    else:
        storage = Storage.UNIFORM if is_global else Storage.LOCAL
    variable = Variable(name.text, checker.place_of(name), type_, storage, checker.scope.namespace)
    _describe(checker, variable, node, modifiers)
    is_read_only = storage is Storage.UNIFORM and not any(isinstance(part, ObjectType) for part in parts(type_))
    variable.is_const = (
        (is_read_only and not checker.dialect.writable_uniforms) or is_compile_time or "const" in modifiers
    )
    if node.attributes or declarator.annotations:
        subject = _subject(checker, role)
        variable.annotations = read_annotations(checker, node.attributes, declarator.annotations, subject, type_)
    if declarator.width is not None:
        checker.report_at(
            rules.INVALID_BIT_FIELD, name, f"only a non-static field can be a bit-field, not '{name.text}'"
        )
    return variable


def _subject(checker: Checker, role: Role) -> Subject:
    if role is Role.GLOBAL:
        return Subject.GLOBAL if checker.buffer is None else Subject.BUFFER_MEMBER
    return Subject.LOCAL if role is Role.LOCAL else Subject.FIELD


def _introduce(checker: Checker, variable: Variable, name: nodes.Name, in_for: bool) -> None:
    if name.qualifier is not None:
        _link_definition(checker, variable, name)
        return
    if in_for and not checker.dialect.scoped_for and (earlier := checker.scope.symbols.pop(name.text, None)):
        message = f"redefinition of '{name.text}' shadows the earlier declaration, which a 'for' shares its scope with"
        checker.report_at(rules.FOR_REDEFINITION, name, message, earlier[-1])
    if introduce(checker, variable, name) and checker.buffer is not None and variable.storage is Storage.UNIFORM:
        variable.buffer = checker.buffer
        checker.buffer.members.append(variable)


def _link_definition(checker: Checker, variable: Variable, name: nodes.Name) -> None:
    """`const int S::count = 4;` defines a static member."""
    checker.use(name.start, name.end, variable)
    found = search(checker, name)
    if found is None:
        return
    member = found[0] if found else None
    if not isinstance(member, Variable) or member.storage is Storage.FIELD:
        checker.report_at(
            rules.NO_MATCHING_DECLARATION, name, f"no static member '{name.text}' is declared there", member
        )
    elif any(other.first is member for other in checker.table(name.text) if other is not member):
        report_redefinition(checker, variable, name, member)
    elif not member.type.is_unknown and not variable.type.is_unknown and not _has_same_type(member, variable):
        checker.report_at(rules.REDEFINITION, name, f"'{name.text}' is declared with another type", member)
    else:
        variable.first, variable.owner, variable.namespace = member, member.owner, member.namespace
        variable.initializer, variable.constant = member.initializer, member.constant
        checker.publish(variable)


def _has_same_type(left: Variable, right: Variable) -> bool:
    """The definition of an array may leave its length to the initializer."""
    return left.is_const == right.is_const and types.same_type(types.innermost(left.type), types.innermost(right.type))


def initialize(checker: Checker, variable: Variable, declarator: nodes.Declarator, is_auto: bool) -> None:
    node, name = declarator.initializer, declarator.name
    if node is not None and claims_initializer(checker, variable, node):
        return
    if is_auto:
        variable.initializer = _deduce(checker, variable, declarator)
    elif node is not None:
        if isinstance(node, nodes.InitializerList) and not node.elements:
            _set_missing_length(variable, 0)
        first_use = len(checker.uses)
        if isinstance(variable.owner, StructType):
            with checker.within(checker.scope.inside(variable.owner)):
                variable.initializer = check_initializer(checker, node, variable.type, (name.start, name.end))
        else:
            variable.initializer = check_initializer(checker, node, variable.type, (name.start, name.end))
        check_coherence(checker, variable.initializer, variable.modifiers)
        if variable in map(_USED_SYMBOL, checker.uses[first_use:]):
            pitfalls.check_self_initialization(checker, variable, variable.initializer)
    type_ = variable.declared_type
    if isinstance(type_, ArrayType) and type_.length is None:
        _complete_array(checker, variable, type_, name)
    if node is None or variable.initializer is None:
        return
    if variable.storage in _SET_BY_SHADER:
        if variable.is_const:
            variable.constant = constant_value(checker, variable.initializer)
        if variable.storage is Storage.STATIC or variable.constant is not None:
            check_overflow(checker, variable.initializer)
    elif checker.dialect.uniform_initial_values:
        legacy.check_initial_value(checker, variable, variable.initializer, name)
    else:
        _warn_of_ignored_initializer(checker, variable, variable.initializer, name)


def _warn_of_ignored_initializer(
    checker: Checker, variable: Variable, value: tree.Expression, name: nodes.Name
) -> None:
    if "extern" in variable.modifiers:
        checker.report_at(rules.IGNORED_INITIALIZER, name, "'extern' variable has an initializer")
    elif "static" in variable.modifiers or checker.in_pattern or value.type.is_unknown:
        return
    elif checker.buffer:
        message = f"'{name.text}' has the value that the application gives it; this initializer is dropped"
        rule = rules.IGNORED_INITIALIZER if checker.options.spirv else SUSPICIOUS_INITIAL_VALUE
        checker.advise(rule, name.start, name.end, message)
    elif not (checker.options.spirv and variable.annotations.attributes):  # Such as a specialization constant.
        # DXC gives this one while generating code, where -WX does not reach.
        message = "initializer of external global will be ignored"
        remedies = legacy.static_fix(checker, variable) if variable.storage is Storage.UNIFORM else ()
        checker.advise(rules.IGNORED_INITIALIZER, name.start, name.end, message, remedies)


def _set_missing_length(variable: Variable, length: int | None) -> None:
    type_ = variable.declared_type
    if isinstance(type_, ArrayType) and type_.length is None:
        variable.declared_type = types.array_of(type_.element, length)
        variable.type = variable.declared_type.plain


def _complete_array(checker: Checker, variable: Variable, type_: ArrayType, name: nodes.Name) -> None:
    if variable.initializer is None:
        if variable.owner is None and not isinstance(types.innermost(type_), ObjectType):
            message = f"array '{name.text}' needs an explicit size or an initializer"
            checker.report_at(rules.INVALID_ARRAY_SIZE, name, message)
    elif isinstance(given := variable.initializer.type, ArrayType):
        _set_missing_length(variable, given.length)
    else:
        variable.type = variable.declared_type = ERROR


def _deduce(checker: Checker, variable: Variable, declarator: nodes.Declarator) -> tree.Expression | None:
    node, name = declarator.initializer, declarator.name
    if node is None or isinstance(node, nodes.InitializerList) or declarator.dimensions:
        checker.report_at(rules.INVALID_AUTO, name, f"the type of '{name.text}' must come from a single expression")
        return None
    value = check_expression(checker, node)
    type_ = concrete_type(value.type)
    if type_ is types.STRING or (isinstance(type_, ObjectType) and type_.record.category is Category.HEAP):
        checker.report_at(rules.INVALID_AUTO, name, f"'auto' cannot deduce the type '{type_}'")
        return value
    variable.type = variable.declared_type = type_
    return value if type_ is types.VOID else convert(checker, value, type_)


def _check_placement(checker: Checker, variable: Variable, specifier: nodes.TypeSpecifier, role: Role) -> None:
    type_ = variable.type
    if isinstance(type_, types.NumericType) and type_.count <= 4:
        return
    if _is_compile_time(type_):
        if checker.dialect.legacy_declarations:
            return
        if role is not Role.GLOBAL or checker.scope.namespace or checker.buffer or "extern" in variable.modifiers:
            checker.report_at(rules.MISPLACED_STRING, specifier, f"a '{type_}' can only be a plain global")
    elif role is Role.GLOBAL:
        is_uniform = variable.storage is Storage.UNIFORM
        where = "constant buffers" if is_uniform else f"{variable.storage.value} variables"
        if problem := misplaced_part(type_, where, long_vectors=not is_uniform):
            checker.report_at(rules.INVALID_ELEMENT_TYPE, specifier, problem)
