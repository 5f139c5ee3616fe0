"""Errors that count only in code that runs.

A compiler finds some mistakes while it generates code, after it has inlined what the entry calls and dropped the
branches that constants rule out. In FXC a function that no entry calls may even lack a `return`. While a
body is checked, each construct that may be such a mistake is put in `Context.watched`. This module then judges those
that are not in dead code. The errors go in `Body.when_reached`, for the check of entries to report. The plainest are
also given at once as warnings, so that a header shows them by itself.

A local that is never assigned after its initializer counts as a constant, as it does once FXC has propagated values.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from hlsl_ls.builtins.records import Category
from hlsl_ls.builtins.tables.legacy import DIMENSION_OF_KIND, ONE, TWO, Dimension
from hlsl_ls.diagnostics import declarations as declaration_rules
from hlsl_ls.diagnostics import dialects as rules
from hlsl_ls.diagnostics.expressions import ATOMIC_ON_COPY, INDEX_OUT_OF_BOUNDS, NOT_ASSIGNABLE
from hlsl_ls.diagnostics.rule import Diagnostic, Need, Rule
from hlsl_ls.dialects import Vocabulary
from hlsl_ls.sema import tree, types
from hlsl_ls.sema.expressions import shapes
from hlsl_ls.sema.expressions.constants import evaluate_widely
from hlsl_ls.sema.expressions.reachability import live_nodes
from hlsl_ls.sema.flow import reaches_end
from hlsl_ls.sema.symbols import Parameter, Storage, Variable
from hlsl_ls.sema.types import ArrayType, MatrixType, NumericType, ObjectType, ScalarType, VectorType

if TYPE_CHECKING:
    from hlsl_ls.sema.context import Context

_INDEXABLE_RESOURCES_MODEL: Final = (5, 1)
_ALSO_WARNINGS: Final = (INDEX_OUT_OF_BOUNDS, declaration_rules.MISSING_RETURN, rules.MISSING_BREAK)


class _Problem(NamedTuple):
    rule: Rule
    node: tree.Node
    message: str
    needs: Need | None = None


def defer(context: Context, rule: Rule, start: int, end: int, message: str, needs: Need | None = None) -> None:
    """Makes it an error if an entry reaches the function that is being checked."""
    context.when_reached.append(Diagnostic(rule, context.place(start, end), message, needs=needs))
    if rule in _ALSO_WARNINGS:
        context.advise(rule, start, end, message)


def judge_watched(context: Context, block: tree.Block) -> None:
    judge = _Judge(context, block)
    live = set(live_nodes(block, judge.known))
    for node in context.watched:
        if node in live:
            for rule, at, message, needs in judge.problems(node):
                defer(context, rule, at.start, at.end, message, needs)


def _root(storage: tree.Node) -> tree.Node:
    while isinstance(storage, (tree.Member, tree.Swizzle, tree.Index, tree.Convert)):
        storage = storage.operand if isinstance(storage, tree.Convert) else storage.base
    return storage


def _unshared_variable(context: Context, atomic: tree.IntrinsicCall) -> Variable | None:
    """The variable that an atomic operation works on, if that is each thread's own."""
    root = _root(atomic.arguments[0])
    if not isinstance(root, tree.Reference):
        return None
    variable = root.variable
    if isinstance(variable, Parameter):
        # FXC passes the memory itself, and for DXIL an aggregate's copy may be optimized away.
        is_copied = context.dialect.model_6_builtins and (
            context.options.spirv or isinstance(variable.type, ScalarType)
        )
        is_reference = "groupshared" in variable.modifiers or variable.annotations.attribute("vk::ext_reference")
        return variable if is_copied and not is_reference else None
    return variable if variable.storage in (Storage.LOCAL, Storage.STATIC) else None


def _unchanged_locals(block: tree.Block) -> dict[Variable, tree.Expression]:
    """Each with its initializer, in the order of the text."""
    found: dict[Variable, tree.Expression] = {}
    changed = []
    for node in tree.walk(block):
        if isinstance(node, tree.Declare) and node.initializer and node.variable.storage is Storage.LOCAL:
            found[node.variable] = node.initializer
        elif isinstance(node, (tree.Assign, tree.Update, tree.OutArgument)):
            changed.append(_root(node.target))
        elif isinstance(node, tree.Call) and node.receiver:
            changed.append(_root(node.receiver))
    for target in changed:
        if isinstance(target, tree.Reference):
            found.pop(target.variable, None)
    return found


class _Judge:
    def __init__(self, context: Context, block: tree.Block) -> None:
        self.context = context
        self.known: dict[Variable, tree.Leaves] = {}
        self.from_uniforms: set[Variable] = set()
        self.from_inputs: set[Variable] = set()
        self.dimensions: dict[Variable, Dimension] = {}
        for variable, initializer in _unchanged_locals(block).items():
            if leaves := evaluate_widely(initializer, self.known):
                self.known[variable] = leaves
            elif self._is_uniform(initializer):
                self.from_uniforms.add(variable)
            elif context.dialect.d3d9_target and self._has_input(initializer):
                self.from_inputs.add(variable)

    def _is_uniform(self, value: tree.Expression) -> bool:
        """Whether it is plainly a uniform, and so no literal however FXC inlines and unrolls."""
        root = _root(value)
        if not isinstance(root, tree.Reference):
            return False
        variable = root.variable
        is_input = variable.storage is Storage.UNIFORM and not self.context.dialect.writable_uniforms
        return is_input or variable in self.from_uniforms

    def _has_input(self, value: tree.Node) -> bool:
        """Whether it is computed from a uniform or from an input of the stage, and so is no constant."""
        return any(
            self._is_uniform(node) or node.variable in self.from_inputs or _is_stage_input(node.variable)
            for node in tree.walk(value)
            if isinstance(node, tree.Reference)
        )

    def problems(self, node: tree.Node) -> Iterator[_Problem]:
        if isinstance(node, tree.Index):
            yield from self._index(node)
        elif isinstance(node, tree.Binary) and node.operator in ("/", "%"):
            yield from self._division(node.right)
        elif isinstance(node, tree.Binary) and self._has_input(node):
            yield _Problem(rules.UNAVAILABLE_BITWISE, node, f"'{node.operator}' needs shader model 4")
        elif isinstance(node, (tree.Assign, tree.Update)):
            yield from self._write(node)
        elif isinstance(node, tree.IntrinsicCall) and node.intrinsic.texturing:
            yield from self._sampling(node, DIMENSION_OF_KIND[node.intrinsic.texturing.kind])
        elif isinstance(node, tree.IntrinsicCall):
            yield from self._atomic(node)
        elif isinstance(node, tree.Switch):
            yield from _open_cases(node)

    def _index(self, node: tree.Index) -> Iterator[_Problem]:
        indexed, value = node.base.type, evaluate_widely(node.index, self.known)
        length = _length(indexed)
        if value and (value[0] < 0 or (length is not None and value[0] >= length)):
            yield _Problem(INDEX_OUT_OF_BOUNDS, node.index, f"index {value[0]} is out of bounds for '{indexed}'")
        elif self.context.options.shader_model < _INDEXABLE_RESOURCES_MODEL and self._is_uniform(node.index):
            message = "an array of resources needs a literal index before shader model 5.1"
            yield _Problem(rules.NON_LITERAL_INDEX, node.index, message)

    def _division(self, divisor: tree.Expression) -> Iterator[_Problem]:
        if 0 in (evaluate_widely(divisor, self.known) or ()):
            yield _Problem(rules.DIVISION_BY_ZERO, divisor, "division by zero")

    def _write(self, node: tree.Assign | tree.Update) -> Iterator[_Problem]:
        target = node.target
        if (
            isinstance(target, tree.Index)
            and isinstance(target.base.type, VectorType)
            and self._is_uniform(target.index)
        ):
            message = "a component that is assigned needs a literal index"
            yield _Problem(rules.NON_LITERAL_INDEX, target.index, message)
        texel = _root(target)
        if isinstance(texel, tree.ObjectIndex) and shapes.leaf_count(target.type) < shapes.leaf_count(texel.type):
            holder = texel.base.type
            if shapes.is_object(holder, Category.TEXTURE) or shapes.is_object(holder, Category.TYPED_BUFFER):
                yield _Problem(NOT_ASSIGNABLE, target, f"a store to a '{holder}' must write all its components")

    def _atomic(self, call: tree.IntrinsicCall) -> Iterator[_Problem]:
        if variable := _unshared_variable(self.context, call):
            kind = (
                "copy of its argument"
                if variable.storage is Storage.PARAMETER
                else f"{variable.storage.value} variable"
            )
            message = f"'{call.intrinsic.name}' needs groupshared memory or a UAV, but '{variable.name}' is a {kind}"
            yield _Problem(ATOMIC_ON_COPY, call.arguments[0], message)
        elif self.context.options.spirv and isinstance(_root(call.arguments[0]), tree.This):
            message = f"under -spirv, '{call.intrinsic.name}' cannot work on a member of 'this', wherever that lies"
            yield _Problem(ATOMIC_ON_COPY, call.arguments[0], message)

    def _sampling(self, call: tree.IntrinsicCall, dimension: Dimension) -> Iterator[_Problem]:
        name = call.intrinsic.name
        if self.context.dialect.vocabulary is Vocabulary.DXC:
            message = f"'{name}' needs FXC, not {self.context.dialect.name}; use the methods of a texture object"
            yield _Problem(rules.NEEDS_FXC, call, message, Need.FXC)
            return
        if "-Ges" in self.context.options.switches and not self.context.dialect.d3d9_target:
            yield _Problem(rules.STRICT_SAMPLING, call, f"-Ges forbids Direct3D 9's '{name}'")
        # From model 4 on, an array of samplers gets one array of textures.
        sampler = call.arguments[0] if self.context.dialect.d3d9_target else _root(call.arguments[0])
        if isinstance(sampler, tree.Reference) and isinstance(types.innermost(sampler.type), ObjectType):
            earlier = self.dimensions.setdefault(sampler.variable, dimension)
            if earlier is not dimension and {earlier, dimension} != {ONE, TWO}:
                message = f"'{sampler.variable.name}' is used as a {earlier.noun} and as a {dimension.noun}"
                yield _Problem(rules.SAMPLER_DIMENSION, call.arguments[0], message)


def _is_stage_input(variable: Variable) -> bool:
    has_semantic = isinstance(variable, Parameter) and variable.annotations.semantic is not None
    return has_semantic and {"uniform", "out"}.isdisjoint(variable.modifiers)


def _length(indexed: types.Type) -> int | None:
    if isinstance(indexed, ArrayType):
        return indexed.length
    if isinstance(indexed, MatrixType):
        return indexed.rows
    return indexed.count if isinstance(indexed, NumericType) else None


def _open_cases(switch: tree.Switch) -> Iterator[_Problem]:
    """The labels whose statements run on into the next label, or off the end."""
    sections: list[tuple[tree.Case, list[tree.Statement]]] = []
    for statement in switch.body.statements if isinstance(switch.body, tree.Block) else ():
        if isinstance(statement, tree.Case):
            sections.append((statement, []))
        elif sections:
            sections[-1][1].append(statement)
    for label, statements in sections:
        block = tree.Block(label.start, label.end, statements)
        discards = any(isinstance(node, tree.Jump) and node.keyword == "discard" for node in tree.walk(block))
        if statements and not discards and reaches_end(block):
            yield _Problem(rules.MISSING_BREAK, label, "a case with statements must end in 'break' or 'return'")
