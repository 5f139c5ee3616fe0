"""Explicit specializations of functions, and explicit instantiations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hlsl_ls.diagnostics import declarations as rules
from hlsl_ls.sema.declarations import functions, lookup
from hlsl_ls.sema.declarations.overloads import inherit, same_signature
from hlsl_ls.sema.declarations.redeclarations import report_redefinition
from hlsl_ls.sema.symbols import Function, Symbol, Template
from hlsl_ls.sema.templates.deduction import deduce_arguments, explicit_specialization, function_instance
from hlsl_ls.sema.templates.matching import equivalent
from hlsl_ls.sema.types import (
    ERROR,
    StructType,
)
from hlsl_ls.syntax import nodes

if TYPE_CHECKING:
    from hlsl_ls.sema.declarations.checker import Checker


def _matching_template(
    checker: Checker, function: Function, name: nodes.Name, candidates: Sequence[Symbol]
) -> Function | None:
    """The instance of one of `candidates` that has the signature of `function`."""
    explicit = [checker.template_argument(each) for each in name.arguments or ()]
    types = [parameter.type for parameter in function.parameters]
    if ERROR in (*explicit, *types, function.return_type):
        return None
    for candidate in candidates[::-1]:
        if isinstance(candidate, Template) and isinstance(candidate.pattern, Function):
            arguments = deduce_arguments(checker, candidate, explicit, types, function.return_type)
            instance = arguments if isinstance(arguments, str) else function_instance(checker, candidate, arguments)
            if (
                isinstance(instance, Function)
                and same_signature(instance, function)
                and equivalent(instance.return_type, function.return_type)
            ):
                return instance
    if not checker.in_pattern:
        checker.report_at(rules.NO_MATCHING_DECLARATION, name, f"no function template '{name.text}' matches this")
    return None


def specialize_function(checker: Checker, node: nodes.Function) -> None:
    name = node.name
    if checker.scope.owner is not None:
        checker.report_at(rules.MISPLACED_DECLARATION, name, "an explicit specialization belongs outside the struct")
    home = checker.scope if name.qualifier is None else lookup.home_of(checker, name.qualifier)
    if home is None:
        return
    with checker.within(home):
        function = functions.make_function(checker, node, home.owner)
    candidates = lookup.members_of(checker, home, name.text)
    functions.queue_body(checker, function)
    methods = (each for each in candidates if isinstance(each, Function) and each.is_instance)
    member = next((each for each in methods if same_signature(each, function)), None)
    if member is not None and name.arguments is None:
        # `template <> void S<int>::f()` replaces one method of an instance.
        function.first, function.is_static = member.first, member.is_static
        checker.use(name.start, name.end, function)
        checker.publish(function)
    elif (instance := _matching_template(checker, function, name, candidates)) and instance.template:
        _enter_specialization(checker, function, instance, instance.template, name)


def _enter_specialization(
    checker: Checker, function: Function, instance: Function, template: Template, name: nodes.Name
) -> None:
    checker.use(name.start, name.end, template)
    function.template, function.template_arguments = template, instance.template_arguments
    inherit(function, instance)
    earlier = explicit_specialization(checker, template, instance.template_arguments)
    if earlier is not None and earlier.block is not None and function.block is not None:
        report_redefinition(checker, function, name, earlier)
        return
    function.first = earlier.first if earlier else function
    if name.qualifier is None:
        checker.enter(function)
    else:
        checker.publish(function)


def instantiate_explicitly(checker: Checker, declaration: nodes.Declaration, name: nodes.Name) -> None:
    if isinstance(declaration, nodes.Function):
        function = functions.make_function(checker, declaration, None)
        candidates = checker.lookup(name)
        if any(map(lookup.is_template, candidates)) and (
            instance := _matching_template(checker, function, name, candidates)
        ):
            checker.use(name.start, name.end, instance)
            checker.functions[instance] = None
    elif isinstance(declaration, nodes.Variables) and not declaration.declarators:
        struct = checker.resolve_type(name)
        if isinstance(struct, StructType):
            members = (symbol for symbols in struct.members.values() for symbol in symbols)
            checker.functions.update({each: None for each in members if isinstance(each, Function) and each.block})
