"""Checks and evaluates the attributes of declarations and statements, and what follows a declaration's colons."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, repeat
from math import isfinite

from hlsl_ls.builtins.attributes import ATTRIBUTES, STATEMENTS, Argument, AttributeParameter, AttributeRecord, Subject
from hlsl_ls.builtins.semantics import split_semantic
from hlsl_ls.diagnostics import annotations as rules
from hlsl_ls.diagnostics.rule import Diagnostic, Need
from hlsl_ls.sema import tree
from hlsl_ls.sema.annotations import NO_ANNOTATIONS, Annotations, Attribute, Semantic
from hlsl_ls.sema.attribute_values import accept_values, check_combination
from hlsl_ls.sema.context import Context
from hlsl_ls.sema.effects.variables import check_effects
from hlsl_ls.sema.expressions import check_expression, evaluate, is_undecided, obstacle_to_constant
from hlsl_ls.sema.registers import packoffset_of, payload_access_of, registers_of
from hlsl_ls.sema.symbols import Variable
from hlsl_ls.sema.types import EnumType, ScalarType, Type
from hlsl_ls.syntax import nodes

__all__ = ["Subject", "annotate", "statement_attributes"]

_STATEMENT_SUBJECTS: dict[type, Subject] = {
    nodes.For: Subject.LOOP,
    nodes.While: Subject.LOOP,
    nodes.DoWhile: Subject.LOOP,
    nodes.If: Subject.IF,
    nodes.Switch: Subject.SWITCH,
}
_SUBJECT_WORDS = {
    Subject.FUNCTION: "functions",
    Subject.PARAMETER: "parameters",
    Subject.FIELD: "fields",
    Subject.GLOBAL: "global variables",
    Subject.LOCAL: "local variables",
    Subject.TYPEDEF: "typedefs",
    Subject.STRUCT: "structs",
    Subject.CBUFFER: "cbuffers",
    Subject.TBUFFER: "tbuffers",
    Subject.LOOP: "'for', 'while' and 'do' loops",
    Subject.IF: "'if' statements",
    Subject.SWITCH: "'switch' statements",
}
_CENTROID = "_centroid"
_ABOUT_VALUES = (rules.INVALID_ATTRIBUTE_ARGUMENT, rules.ATTRIBUTE_NOT_UNSIGNED)
# What an argument in error counts as, so that the attribute is not reported as missing too.
_STAND_INS: dict[Argument, object] = {Argument.INTEGER: 1, Argument.FLOAT: 1.0}


def annotate(
    attributes: Sequence[nodes.Attribute],
    after_colons: Sequence[nodes.Annotation],
    subject: Subject,
    type_: Type | None,
    context: Context,
) -> Annotations:
    """`type_` is the declared type, or a function's result."""
    if not attributes and not after_colons:
        return NO_ANNOTATIONS
    return Annotations(
        _evaluate_all(attributes, subject, type_, context),
        _semantic_of(after_colons, subject, context),
        registers_of(after_colons, subject, type_, context),
        packoffset_of(after_colons, subject, type_, context),
        payload_access_of(after_colons, subject, context),
        *check_effects(context, after_colons, subject, type_),
    )


def statement_attributes(
    attributes: Sequence[nodes.Attribute], statement: nodes.Statement, context: Context
) -> tuple[Attribute, ...]:
    """Those that apply to the statement."""
    while isinstance(statement, nodes.Attributed):
        statement = statement.statement
    return _evaluate_all(attributes, _STATEMENT_SUBJECTS.get(type(statement), Subject.OTHER_STATEMENT), None, context)


def _semantic_of(written: Sequence[nodes.Annotation], subject: Subject, context: Context) -> Semantic | None:
    semantics = [node for node in written if isinstance(node, nodes.Semantic) and node.text]
    if not semantics:
        return None
    # Of several, FXC takes the last. DXC does so only for a field, and only for DXIL.
    takes_last = context.dialect.legacy_declarations or (subject is Subject.FIELD and not context.options.spirv)
    node = semantics[-1 if takes_last else 0]
    if subject in (Subject.LOCAL, Subject.TYPEDEF):
        kind = "local variable" if subject is Subject.LOCAL else "typedef"
        context.report(rules.MISPLACED_SEMANTIC, node.start, node.end, f"a {kind} cannot have a semantic")
        return None
    knows_vface = not context.dialect.model_6_builtins or context.dialect.uniform_entry_parameters
    if node.text == "VFACE" and not knows_vface and (context.options.stage or not context.dialect.d3d9_semantics):
        context.report(rules.IGNORED_ATTRIBUTE, node.start, node.end, "'VFACE' is ignored; use 'SV_IsFrontFace'")
    elif subject is Subject.FIELD and context.dialect.model_6_builtins and _names_integer(node, context):
        message = f"'{node.text}' is read as a semantic; for a bit-field, write '({node.text})'"
        context.report(rules.SEMANTIC_NAMES_CONSTANT, node.start, node.end, message)
    is_centroid = context.dialect.legacy_declarations and node.text.lower().endswith(_CENTROID)
    spelling = node.text[: -len(_CENTROID)] if is_centroid else node.text
    return Semantic(*split_semantic(spelling), context.place(node.start, node.end), is_centroid)


def _names_integer(node: nodes.Semantic, context: Context) -> bool:
    return any(
        isinstance(symbol, Variable) and isinstance(symbol.type, ScalarType) and symbol.type.is_integer
        for symbol in context.find(nodes.Name(node.start, node.end, node.text))
    )


def _evaluate_all(
    written: Sequence[nodes.Attribute], subject: Subject, type_: Type | None, context: Context
) -> tuple[Attribute, ...]:
    kept: list[Attribute] = []
    if context.dialect.legacy_declarations:
        _check_legacy_form(written, subject, context)
    for node in written:
        record = _record_of(node, context)
        if record is None or not _is_in_place(node, record, subject, context):
            continue
        reported = len(context.diagnostics)
        attribute = _evaluate(node, record, context)
        if attribute and accept_values(attribute, type_, context):
            check_combination(attribute, kept, context)
            is_deferred = record.stages and context.dialect.legacy_declarations
            kept.append(_deferring(attribute, reported, context) if is_deferred else attribute)
    return tuple(kept)


def _check_legacy_form(written: Sequence[nodes.Attribute], subject: Subject, context: Context) -> None:
    """What FXC refuses of any attribute, even one that it does not know."""
    seen = set()
    for node in written:
        name = node.name
        if subject is not Subject.FUNCTION and subject not in STATEMENTS and not node.has_double_brackets:
            context.report(rules.MISPLACED_ATTRIBUTE, *name.span(), "only functions and statements have attributes")
        elif name.text in seen:
            context.report(rules.CONFLICTING_ATTRIBUTES, *name.span(), f"attribute '{name.text}' is given twice")
        elif not node.arguments and node.end > name.end:
            context.report(rules.INVALID_ATTRIBUTE_ARGUMENT, name.end, node.end, "expected an argument")
        seen.add(name.text)


def _deferring(attribute: Attribute, reported: int, context: Context) -> Attribute:
    """Moves what was reported of its arguments' values into the attribute."""
    found = context.diagnostics[reported:]
    context.diagnostics[reported:] = [each for each in found if each.rule not in _ABOUT_VALUES]
    return attribute._replace(deferred=tuple(each for each in found if each.rule in _ABOUT_VALUES))


def _record_of(node: nodes.Attribute, context: Context) -> AttributeRecord | None:
    name = node.name
    scope = f"{name.qualifier.text}::" if name.qualifier else ""
    record = ATTRIBUTES.get((scope + name.text).lower())
    if record is None and name.text:
        known = [each.name.removeprefix(scope) for each in ATTRIBUTES.values() if each.is_vulkan == (scope == "vk::")]
        context.report_misspelt(rules.UNKNOWN_ATTRIBUTE, name, f"unknown attribute '{name.text}' ignored", known)
    elif record and record.is_vulkan and not context.options.spirv:
        place, message = context.place(*name.span()), f"'{name.text}' attribute ignored without -spirv"
        context.diagnostics.append(Diagnostic(rules.IGNORED_ATTRIBUTE, place, message, needs=Need.SPIRV))
        return None
    return record


def _is_in_place(node: nodes.Attribute, record: AttributeRecord, subject: Subject, context: Context) -> bool:
    if subject & record.subjects:
        return True
    if record.subjects in STATEMENTS:
        rule = rules.STATEMENT_ATTRIBUTE
    elif (
        subject in STATEMENTS or record.is_vulkan or (record.subjects is Subject.FUNCTION and record.name != "noinline")
    ):
        rule = rules.MISPLACED_ATTRIBUTE
    else:
        rule = rules.IGNORED_ATTRIBUTE
    places = ", ".join(words for kind, words in _SUBJECT_WORDS.items() if kind & record.subjects)
    context.report(rule, *node.name.span(), f"attribute '{record.name}' only applies to {places}")
    return False


def _evaluate(node: nodes.Attribute, record: AttributeRecord, context: Context) -> Attribute | None:
    parameters = record.parameters
    given = len(node.arguments)
    # DXC passes over what a statement's attribute does not need.
    takes_more = record.variadic or record.subjects in STATEMENTS
    if given < record.required or (given > len(parameters) and not takes_more):
        message = f"attribute '{record.name}' takes {_count_in_words(record)}, as in {record.signature}"
        context.report(rules.INVALID_ATTRIBUTE_ARGUMENT, node.start, node.end, message)
    expected = chain(parameters, repeat(parameters[-1])) if record.variadic else parameters
    values = [
        _argument(argument, parameter, record, context)
        for argument, parameter in zip(node.arguments, expected, strict=False)
    ]
    if context.dialect.legacy_declarations and not record.variadic:
        for surplus in node.arguments[len(parameters) :]:
            check_expression(context, surplus)
    values += [None] * (record.required - given)
    if None in values and record.subjects in STATEMENTS:
        return None
    arguments = tuple(
        _STAND_INS.get(parameters[min(index, len(parameters) - 1)].kind, "") if value is None else value
        for index, value in enumerate(values)
    )
    return Attribute(record.name.lower(), arguments, context.place(node.start, node.end), None not in values)


def _count_in_words(record: AttributeRecord) -> str:
    most = len(record.parameters)
    if record.variadic:
        return f"at least {record.required} argument"
    count = str(most or "no") if most == record.required else f"{record.required} to {most}"
    return f"{count} argument{'' if count == '1' else 's'}"


def _argument(
    node: nodes.Expression, parameter: AttributeParameter, record: AttributeRecord, context: Context
) -> object | None:
    """None if it is wrong, which has been reported, or depends on a template's parameters."""
    if parameter.kind is Argument.NAME:
        return node.text if isinstance(node, nodes.Name) else _reject(node, record, "a parameter's name", context)
    if record.name == "unroll" and isinstance(node, nodes.Name) and not _names_other_than_variable(node, context):
        return _unroll_count(node, context)
    expression = check_expression(context, node)
    if expression.type.is_unknown:
        return None
    if parameter.kind is Argument.EXPRESSION:
        return expression
    if parameter.kind is Argument.STRING:
        return _string(expression, node, parameter, record, context)
    leaves = evaluate(expression) if isinstance(expression.type, ScalarType | EnumType) else None
    if leaves is None:
        if is_undecided(expression):
            return None
        return _reject(node, record, f"a constant {parameter.kind.value}", context)
    if obstacle := obstacle_to_constant(expression, allow_floats=parameter.kind is Argument.FLOAT):
        message = f"an argument of '{record.name}' {obstacle}"
        context.report(rules.INVALID_ATTRIBUTE_ARGUMENT, node.start, node.end, message)
        return None
    value = leaves[0]
    if parameter.kind is Argument.FLOAT:
        return float(value)
    if not isfinite(value) or value < 0 or value != int(value):
        message = f"attribute '{record.name}' should have a whole number that is not negative"
        context.report(rules.ATTRIBUTE_NOT_UNSIGNED, node.start, node.end, message)
    is_ignored = record.name == "unroll" and isinstance(value, float)
    return int(value) if isfinite(value) and not is_ignored else 0


def _names_other_than_variable(name: nodes.Name, context: Context) -> bool:
    found = context.find(name)
    return bool(found) and not isinstance(found[0], Variable)


def _unroll_count(name: nodes.Name, context: Context) -> object | None:
    """DXC takes the initializer of any variable, constant or not, and only warns if there is none."""
    variable = next((symbol for symbol in context.find(name) if isinstance(symbol, Variable)), None)
    if variable:
        context.use(name.start, name.end, variable)
    initializer = variable.initializer if variable else None
    if initializer is None:
        message = f"'{name.text}' has no constant value, so the count is ignored"
        context.report(rules.ATTRIBUTE_NOT_UNSIGNED, name.start, name.end, message)
        return 0
    leaves = evaluate(initializer)
    if leaves and isfinite(leaves[0]):
        return int(leaves[0])
    if is_undecided(initializer):
        return None
    return _reject(name, ATTRIBUTES["unroll"], "a constant", context)


def _string(
    expression: tree.Expression,
    node: nodes.Expression,
    parameter: AttributeParameter,
    record: AttributeRecord,
    context: Context,
) -> object | None:
    if not isinstance(expression, tree.String):
        return _reject(node, record, "a string literal", context)
    if not parameter.choices or expression.text in parameter.choices:
        return expression.text
    choices = f"one of these values: {', '.join(parameter.choices)}"
    if record.name == "vk::image_format":
        context.report(rules.IGNORED_ATTRIBUTE, node.start, node.end, f"attribute '{record.name}' needs {choices}")
        return "unknown"
    return _reject(node, record, choices, context)


def _reject(node: nodes.Expression, record: AttributeRecord, wanted: str, context: Context) -> object | None:
    context.report(rules.INVALID_ATTRIBUTE_ARGUMENT, node.start, node.end, f"attribute '{record.name}' needs {wanted}")
    return None
