"""Finds the definition of an instance, or of one of its members, that is made apart from the declaration."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from hlsl_ls.sema.declarations.functions import make_function
from hlsl_ls.sema.declarations.overloads import inherit, same_signature
from hlsl_ls.sema.declarations.variables import initialize, make_variable
from hlsl_ls.sema.scope import Scope
from hlsl_ls.sema.symbols import Function, Symbol, Template, Variable
from hlsl_ls.sema.templates.arguments import bound_scope
from hlsl_ls.sema.templates.declaring import in_pattern_of, new_template
from hlsl_ls.sema.templates.deduction import function_instance
from hlsl_ls.sema.templates.instances import declared_name, is_definition
from hlsl_ls.sema.templates.matching import Bindings, unify
from hlsl_ls.sema.types import DependentType, StructType
from hlsl_ls.syntax import nodes

if TYPE_CHECKING:
    from hlsl_ls.sema.declarations.checker import Checker


def instantiate_definition(checker: Checker, function: Function) -> Function | None:
    for symbol in checker.table(function.name):
        if not isinstance(symbol, Template):
            continue
        if function.template is not None and symbol.first is function.template.first and is_definition(symbol):
            instance = function_instance(checker, symbol, function.template_arguments)
            return None if isinstance(instance, str) else instance
        if isinstance(definition := _out_of_line(checker, symbol, function), Function):
            return definition
    return None


def static_definition(checker: Checker, member: Variable) -> Variable:
    for symbol in checker.table(member.name)[::-1]:
        definition = _out_of_line(checker, symbol, member) if isinstance(symbol, Template) else symbol
        if isinstance(definition, Variable) and definition.first is member:
            return definition
    return member


def _out_of_line(checker: Checker, template: Template, member: Symbol) -> Symbol | None:
    """What `template <typename T> … S<T>::name …` gives for the `S` that owns `member`, if it defines that."""
    if member not in template.definitions and (home := _home(template, member)):
        visitor, node = checker.visiting(template, home), template.node.declaration
        template.definitions[member] = None  # An initializer may name its own variable.
        try:
            template.definitions[member] = (
                _method(visitor, node, member) if isinstance(member, Function) else _variable(visitor, node, member)
            )
        except BaseException:
            # The work was cancelled: the next attempt must start afresh.
            del template.definitions[member]
            raise
    return template.definitions.get(member)


def _variable(visitor: Checker, node: nodes.Declaration, member: Symbol) -> Variable | None:
    if not isinstance(node, nodes.Variables) or not node.declarators:
        return None
    variable = make_variable(visitor, node, node.declarators[0], visitor.resolve_type(node.type), ("static",))
    variable.first, variable.owner = member, member.owner
    variable.is_const = isinstance(member, Variable) and member.is_const
    initialize(visitor, variable, node.declarators[0], is_auto=False)
    return variable


def _home(template: Template, member: Symbol) -> Scope | None:
    """The inside of the member's struct, with the template's parameters bound to match it."""
    name = declared_name(template.node)
    qualifier, owner = name and name.qualifier, member.owner
    nested: list[StructType] = []
    while isinstance(owner, StructType) and qualifier is not None and isinstance(template.owner, DependentType):
        nested.append(owner)
        bindings: Bindings = {}
        if qualifier.arguments is not None and unify(template.owner, owner, bindings):
            scope = bound_scope(template, [bindings.get(each, each.argument) for each in template.parameters])
            return reduce(Scope.inside, reversed(nested), scope)
        if qualifier.text != owner.name:
            break
        qualifier, owner = qualifier.qualifier, owner.symbol.owner
    return None


def _method(visitor: Checker, node: nodes.Declaration, function: Function) -> Function | None:
    home = visitor.scope
    definition: Function | str = ""
    if isinstance(node, nodes.Function) and function.template is None:
        definition = make_function(visitor, node, home.owner)
    elif isinstance(node, nodes.Template) and isinstance(node.declaration, nodes.Function) and function.template:
        member = new_template(visitor, node, node.declaration.name, home)
        with in_pattern_of(visitor, member):
            member.pattern = make_function(visitor, node.declaration, home.owner)
        if len(member.parameters) == len(function.template_arguments):
            definition = function_instance(visitor, member, function.template_arguments)
    if not isinstance(definition, Function) or not same_signature(definition, function):
        return None
    definition.first = function.first
    inherit(definition, function)
    return definition
