"""Declares templates, their members outside them, and the specializations of classes and variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING

from hlsl_ls.diagnostics import declarations as rules
from hlsl_ls.dialects import Needs
from hlsl_ls.sema.declarations import functions, lookup, structs, variables
from hlsl_ls.sema.declarations.aliases import make_typedef
from hlsl_ls.sema.declarations.overloads import same_signature
from hlsl_ls.sema.declarations.redeclarations import declared_here, introduce, report_redefinition
from hlsl_ls.sema.scope import Scope
from hlsl_ls.sema.symbols import Function, Template, TemplateParameter, Typedef, TypeName
from hlsl_ls.sema.templates.arguments import argument_for
from hlsl_ls.sema.templates.instances import declared_name, is_definition, primary_of, written_arguments
from hlsl_ls.sema.templates.matching import all_equivalent, equivalent, is_opaque
from hlsl_ls.sema.templates.resemblance import are_written_alike
from hlsl_ls.sema.templates.specializations import instantiate_explicitly, specialize_function
from hlsl_ls.sema.types import (
    ERROR,
    DependentType,
    EnumType,
    ScalarType,
    StructType,
    TemplateArgument,
    Type,
    spell_arguments,
)
from hlsl_ls.syntax import nodes

if TYPE_CHECKING:
    from hlsl_ls.sema.declarations.checker import Checker


def declare_template(checker: Checker, node: nodes.Template) -> None:
    name, declaration = declared_name(node), node.declaration
    if not checker.dialect.templates:
        keyword_end = node.start + len("template")
        checker.report_lack(rules.INVALID_TEMPLATE, node.start, keyword_end, "templates need", Needs.HLSL_2021)
    if name is None or not name.text:
        checker.report_at(
            rules.INVALID_TEMPLATE, declaration, "only a function, struct, alias or variable can be a template"
        )
    elif checker.function is not None:
        checker.report_at(rules.MISPLACED_DECLARATION, name, "a template cannot be declared in a function")
    elif isinstance(declaration, nodes.Typedef) and name.start > declaration.type.start:
        checker.report_at(rules.INVALID_TEMPLATE, name, "a typedef cannot be a template; write 'using name = type'")
    elif node.parameters is None:
        instantiate_explicitly(checker, declaration, name)
    elif not node.parameters and isinstance(declaration, nodes.Template):
        declare_template(checker, declaration)
    elif not node.parameters and isinstance(declaration, nodes.Function):
        specialize_function(checker, declaration)
    elif _depends_on_parameters(node, name):
        _declare_member_of_template(checker, node, name)
    elif name.qualifier is not None and not node.parameters and name.arguments is None:
        checker.declare(declaration)
    elif name.qualifier is None:
        _declare(checker, node, name, checker.scope)
    elif home := lookup.home_of(checker, name.qualifier):
        _declare(checker, node, name, home)
    if name is not None and node.parameters is not None and not node.parameters and name.arguments is not None:
        _check_in_full(checker, node, name)


def _check_in_full(checker: Checker, node: nodes.Template, name: nodes.Name) -> None:
    """An explicit specialization of a class is an ordinary struct, whose methods are checked even if never called."""
    entered = checker.entered[-1] if checker.entered else None
    if isinstance(entered, Template) and entered.node is node and _has_members(entered):
        used = len(checker.uses)
        instantiate_explicitly(checker, node.declaration, name)
        del checker.uses[used:]


def _has_members(template: Template) -> bool:
    struct = template.pattern.type if isinstance(template.pattern, TypeName) else None
    return isinstance(struct, StructType) and bool(struct.members)


def _depends_on_parameters(node: nodes.Template, name: nodes.Name) -> bool:
    """Whether it is `template <typename T> … S<T>::member`, with these parameters in the qualifier."""
    declared = {parameter.name.text for parameter in node.parameters or ()}
    pending: list[nodes.Node] = [name.qualifier] if name.qualifier else []
    while pending:
        part = pending.pop()
        if isinstance(part, nodes.Name) and part.text in declared:
            return True
        pending += nodes.children(part)
    return False


def new_template(checker: Checker, node: nodes.Template, name: nodes.Name, home: Scope) -> Template:
    template = Template(name.text, checker.place_of(name), node, home)
    template.extent = checker.place_of(node)
    template.owner, template.row_major, template.meanings = home.owner, checker.row_major, checker.meanings
    return template


@contextmanager
def in_pattern_of(checker: Checker, template: Template) -> Iterator[None]:
    """Declares the parameters. An explicit specialization has none, yet it too is only a pattern for its instance."""
    node = template.node
    was_in_pattern, checker.in_pattern = checker.in_pattern, True
    with checker.within(template.scope.nested(node.start, node.end)):
        template.parameters = tuple(
            _parameter(checker, each, index) for index, each in enumerate(node.parameters or ())
        )
        yield
    checker.in_pattern = was_in_pattern


def _parameter(checker: Checker, node: nodes.TemplateParameter, index: int) -> TemplateParameter:
    name = node.name
    value_type = None if node.type is None else checker.resolve_type(node.type).plain
    if value_type is not None and not _is_integral(value_type):
        checker.report_at(rules.INVALID_TEMPLATE, node, f"a template parameter cannot have the type '{value_type}'")
        value_type = ERROR
    parameter = TemplateParameter(name.text, checker.place_of(name), value_type, index)
    around = (
        symbols[0]
        for scope in checker.scope.outwards()
        if scope is not checker.scope
        for symbols in scope.symbols.values()
        if symbols
    )
    parameter.depth = max((each.depth + 1 for each in around if isinstance(each, TemplateParameter)), default=0)
    if node.default is not None:
        argument_for(checker, node, node.default)
    introduce(checker, parameter, name)
    return parameter


def _is_integral(type_: Type) -> bool:
    return type_.is_unknown or isinstance(type_, EnumType) or (isinstance(type_, ScalarType) and not type_.is_float)


def _declare(checker: Checker, node: nodes.Template, name: nodes.Name, home: Scope) -> None:
    template = new_template(checker, node, name, home)
    declaration = node.declaration
    with in_pattern_of(checker, template):
        if isinstance(declaration, nodes.Function):
            template.pattern = functions.make_function(checker, declaration, home.owner)
            functions.queue_body(checker, template.pattern)
            if name.arguments is not None:
                checker.report_at(rules.INVALID_TEMPLATE, name, "a function template cannot be partly specialized")
            _register(checker, template, name)
        elif isinstance(declaration, nodes.Typedef):
            type_ = checker.named_type(declaration.type)
            template.pattern = make_typedef(checker, declaration, declaration.declarators[0], type_)
            _register(checker, template, name)
        elif isinstance(declaration, nodes.Variables) and declaration.declarators:
            checker.report_at(rules.VARIABLE_TEMPLATE, name, "variable templates are an extension")
            declarator, type_ = declaration.declarators[0], checker.resolve_type(declaration.type)
            template.pattern = variables.make_variable(checker, declaration, declarator, type_, ("static",))
            _register(checker, template, name)
            variables.initialize(checker, template.pattern, declarator, is_auto=False)
        elif isinstance(declaration, nodes.Variables) and isinstance(declaration.type.base, nodes.Struct):
            _declare_class(checker, template, declaration.type.base, name)


def _declare_class(checker: Checker, template: Template, node: nodes.Struct, name: nodes.Name) -> None:
    for earlier, later in pairwise(template.node.parameters or ()):
        if earlier.default is not None and later.default is None and not checker.find(name):
            checker.report_at(rules.INVALID_TEMPLATE, later, "this parameter needs a default, like the one before it")
    struct = structs.new_struct(checker, node)
    template.pattern = struct.symbol
    struct.symbol.owner = template.owner
    _register(checker, template, name)
    struct.template = template.specializes or template
    struct.template_arguments = template.specialized_for or tuple(each.argument for each in template.parameters)
    if node.members is not None:
        structs.define_members(checker, struct, node)


def _register(checker: Checker, template: Template, name: nodes.Name) -> None:
    """Enters it in the scope around its parameters, as a specialization, a redeclaration, or something new."""
    if name.arguments is not None and not isinstance(template.pattern, Function):
        _register_specialization(checker, template, name)
        return
    with checker.within(template.scope):
        if name.qualifier is None:
            candidates = declared_here(checker, name.text)
        else:
            candidates = lookup.members_of(checker, template.scope, name.text)
        earlier = [each for each in candidates if isinstance(each, Template) and _is_same_template(each, template)]
        defined = next(filter(is_definition, earlier), None)
        if earlier:
            template.first = earlier[0].first
        if defined is not None and _repeats_alias(defined, template):
            checker.use(name.start, name.end, defined)
        elif defined is not None and is_definition(template):
            report_redefinition(checker, template, name, defined)
        elif name.qualifier is None:
            introduce(checker, template, name)
        else:
            checker.use(name.start, name.end, template)
            checker.publish(template)


def _repeats_alias(earlier: Template, later: Template) -> bool:
    first, second = earlier.pattern, later.pattern
    return isinstance(first, Typedef) and isinstance(second, Typedef) and equivalent(first.type, second.type)


def _is_same_template(earlier: Template, later: Template) -> bool:
    kinds = [[each.value_type is None for each in template.parameters] for template in (earlier, later)]
    if earlier.specializes is not None or kinds[0] != kinds[1] or type(earlier.pattern) is not type(later.pattern):
        return False
    if not isinstance(earlier.pattern, Function) or not isinstance(later.pattern, Function):
        return True
    types = [_head_types(earlier, earlier.pattern), _head_types(later, later.pattern)]
    return same_signature(earlier.pattern, later.pattern) and _are_same(earlier, later, *types)


def _head_types(template: Template, function: Function) -> list[Type]:
    value_types = [each.value_type for each in template.parameters if each.value_type]
    return [*value_types, function.return_type, *(each.type for each in function.parameters)]


def _are_same(
    earlier: Template, later: Template, left: Sequence[TemplateArgument], right: Sequence[TemplateArgument]
) -> bool:
    return all_equivalent(left, right) and (not any(map(is_opaque, left)) or are_written_alike(earlier, later))


def _register_specialization(checker: Checker, template: Template, name: nodes.Name) -> None:
    found = lookup.require(checker, name, lookup.is_template, rules.UNKNOWN_TYPE, "no template named")
    if not found or not isinstance(found[0], Template):
        return
    checker.use(name.start, name.end, found[0])
    arguments = written_arguments(checker, found[0], name)
    if arguments is None:
        return
    if arguments == tuple(parameter.argument for parameter in template.parameters):
        checker.report_at(rules.INVALID_TEMPLATE, name, "this specializes nothing; leave out the arguments")
        return
    template.specializes, template.specialized_for = primary_of(found[0]), arguments
    if not template.parameters:
        template.name += spell_arguments(arguments)
    for other in (*checker.table(template.name), *template.scope.symbols.get(template.name, ())):
        if (
            isinstance(other, Template)
            and other.specializes is template.specializes
            and is_definition(other)
            and is_definition(template)
            and _are_same(other, template, other.specialized_for, arguments)
        ):
            report_redefinition(checker, template, name, other)
            return
    if name.qualifier is None and template.scope.owner is not None:
        template.scope.symbols.setdefault(template.name, []).append(template)
    else:
        checker.publish(template)
    checker.activity.current.clear()
    checker.activity.refreshed.clear()


def _declare_member_of_template(checker: Checker, node: nodes.Template, name: nodes.Name) -> None:
    """Keeps `template <typename T> T S<T>::f() {…}` until the method of an instance is called."""
    assert name.qualifier is not None
    template = new_template(checker, node, name, checker.scope)
    with in_pattern_of(checker, template):
        qualifier = name.qualifier
        while qualifier.arguments is None and qualifier.qualifier is not None:
            qualifier = qualifier.qualifier
        owner = checker.named_type(qualifier)
        if not isinstance(owner, DependentType) or not isinstance(owner.shape, Template):
            if owner is not ERROR and not isinstance(node.declaration, nodes.Function):
                checker.report_at(
                    rules.INVALID_TEMPLATE, name, "the qualifier of a declaration must name a class template"
                )
            return
        template.owner, template.specialized_for = owner, owner.arguments
        checker.publish(template)
        pattern = _pattern_of(checker, owner.shape, owner)
        if pattern is not None and qualifier is name.qualifier:
            _check_member_pattern(checker, node.declaration, name, pattern)


def _pattern_of(checker: Checker, primary: Template, owner: DependentType) -> StructType | None:
    for symbol in checker.table(primary.name):
        if isinstance(symbol, Template) and primary in (symbol.first, symbol.specializes) and is_definition(symbol):
            struct = symbol.pattern.type if isinstance(symbol.pattern, TypeName) else None
            if isinstance(struct, StructType) and all_equivalent(struct.template_arguments, owner.arguments):
                return struct
    return None


def _check_member_pattern(checker: Checker, node: nodes.Declaration, name: nodes.Name, owner: StructType) -> None:
    members = owner.members.get(name.text)
    if not members:
        checker.report_at(rules.NO_MATCHING_DECLARATION, name, f"'{owner}' has no member named '{name.text}'")
        return
    checker.use(name.start, name.end, members[0])
    home = checker.scope.inside(owner)
    if isinstance(node, nodes.Function):
        with checker.within(home):
            functions.queue_body(checker, functions.make_function(checker, node, owner))
    elif isinstance(node, nodes.Template) and isinstance(node.declaration, nodes.Function):
        with in_pattern_of(checker, new_template(checker, node, name, home)):
            functions.queue_body(checker, functions.make_function(checker, node.declaration, owner))
