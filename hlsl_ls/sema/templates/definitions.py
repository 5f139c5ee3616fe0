"""Finds the body of an instance whose pattern is only a prototype."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hlsl_ls.sema.declarations.functions import inherit, make_function, same_signature
from hlsl_ls.sema.symbols import Function, Template
from hlsl_ls.sema.templates.arguments import bound_scope
from hlsl_ls.sema.templates.declaring import in_pattern_of, new_template
from hlsl_ls.sema.templates.deduction import function_instance
from hlsl_ls.sema.templates.instances import is_definition
from hlsl_ls.sema.templates.matching import Bindings, unify_all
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
        if isinstance(symbol.owner, DependentType) and isinstance(function.owner, StructType):
            if function not in symbol.definitions:
                symbol.definitions[function] = next(_out_of_line(checker, symbol, function, function.owner), None)
            if definition := symbol.definitions[function]:
                return definition
    return None


def _out_of_line(checker: Checker, template: Template, function: Function, owner: StructType) -> Iterator[Function]:
    """What `template <typename T> … S<T>::f() {…}` gives for the `S` that owns `function`, if it is that method."""
    bindings: Bindings = {}
    if not isinstance(template.owner, DependentType) or not unify_all([template.owner], [owner], bindings):
        return
    home = bound_scope(template, [bindings.get(each, each.argument) for each in template.parameters]).inside(owner)
    visitor, node = checker.visiting(template, home), template.node.declaration
    definition: Function | str = ""
    if isinstance(node, nodes.Function) and function.template is None:
        definition = make_function(visitor, node, owner)
    elif isinstance(node, nodes.Template) and isinstance(node.declaration, nodes.Function) and function.template:
        member = new_template(visitor, node, node.declaration.name, home)
        with in_pattern_of(visitor, member):
            member.pattern = make_function(visitor, node.declaration, owner)
        if len(member.parameters) == len(function.template_arguments):
            definition = function_instance(visitor, member, function.template_arguments)
    if isinstance(definition, Function) and same_signature(definition, function):
        definition.first = function.first
        inherit(definition, function)
        yield definition
