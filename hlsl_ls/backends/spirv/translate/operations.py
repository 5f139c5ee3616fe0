"""Translates the operations on values and memory."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from hlsl_ls.backends.spirv.intrinsics.dispatch import lower_intrinsic
from hlsl_ls.backends.spirv.intrinsics.inline import lower_instruction
from hlsl_ls.backends.spirv.intrinsics.site import Result, Site
from hlsl_ls.backends.spirv.memory.handles import Handle, as_handle
from hlsl_ls.backends.spirv.memory.locals import Declaration, Table, is_legalized, name_value
from hlsl_ls.backends.spirv.memory.pointers import Branched, Either, Pointer, Reference, Text, copy, under_branch
from hlsl_ls.backends.spirv.memory.texels import texel_at
from hlsl_ls.backends.spirv.memory.variables import Memory
from hlsl_ls.backends.spirv.model.code import Node
from hlsl_ls.backends.spirv.model.flow import UNDECIDED, UNSET, Value
from hlsl_ls.backends.spirv.translate.control import ControlTranslator
from hlsl_ls.backends.spirv.translate.globals import inline_variable, pointer_to_global
from hlsl_ls.builtins.records import Category
from hlsl_ls.sema.expressions.shapes import is_object
from hlsl_ls.sema.types import UINT64, NumericType, ObjectType, StructType, Type
from hlsl_ls.shader import ir
from hlsl_ls.shader.errors import Unsupported
from hlsl_ls.shader.types import as_numeric, is_aggregate


class Translator(ControlTranslator):
    def value(self, value: ir.Value) -> Value:
        found = self.results.get(value)
        if found is not None:
            assert not isinstance(found, Pointer)
            return found
        module = self.code.module
        if isinstance(value, ir.Constant):
            type_ = self.around.layouts.value(value.type)
            return module.constants(type_, value.leaves) if value.leaves else module.null(type_)
        if isinstance(value, ir.Text):
            return Text(value.text)
        return UNSET if is_legalized(value.type) else module.undefined(self.around.layouts.value(value.type))

    def pointer(self, value: ir.Value) -> Pointer:
        found = self.results.get(value)
        if found is None and isinstance(value, ir.Global):
            found = self.results[value] = pointer_to_global(self.around, self.survey, value)
        assert isinstance(found, Pointer)
        return found

    def either(self, value: ir.Value) -> Value | Pointer:
        return self.pointer(value) if value.is_pointer else self.value(value)

    def declare(self, variable: ir.Value, name: str, is_precise: bool = False) -> Pointer:
        addressed = self.survey.addressed.get(variable, ())
        declaration = Declaration(self.code, self.around.layouts, addressed, self.code.clock, is_precise=is_precise)
        return declaration.part(variable.type, name)

    def returning_to(self, result: Pointer | None) -> Callable[[ir.Value], None]:
        def take(value: ir.Value) -> None:
            if result and value.is_pointer:
                copy(result, self.pointer(value))
            elif result:
                result.store(self.value(value))

        return take

    def variable(self, operation: ir.Variable) -> Result:
        symbol = operation.symbol
        if symbol and symbol.annotations.attributes and (inline := inline_variable(self.around, symbol)):
            return inline
        return self.declare(operation, operation.name if symbol else "", operation.is_precise)

    def let(self, operation: ir.Let) -> Result:
        found = self.either(operation.value)
        if isinstance(found, Node):
            name_value(found, operation.symbol.name)
        elif isinstance(found, Handle):
            self.around.resources.note_alias(found)
        return found

    def member(self, operation: ir.Member) -> Result:
        return self.pointer(operation.base).member(operation.slot)

    def element(self, operation: ir.Element) -> Result:
        return self.pointer(operation.base).element(self.node(operation.index))

    def load(self, operation: ir.Load) -> Result:
        pointer = self.pointer(operation.pointer)
        if operation.picks is None:
            return pointer.load()
        return self.code.assemble(self.around.layouts.value(operation.type), pointer.load_leaves(operation.picks))

    def store(self, operation: ir.Store) -> Result:
        pointer, source = self.pointer(operation.pointer), operation.value
        if is_aggregate(source.type):
            if isinstance(source, ir.Constant):
                copy(pointer, Table(self.code, self.around.layouts, source.type, source.leaves, "table"))
        elif operation.picks is not None:
            pointer.store_leaves(operation.picks, self.code.leaves(self.node(source)))
        else:
            value = self.value(source)
            if isinstance(value, Handle):
                self.around.resources.note_alias(value)
            pointer.store(value)
        return None

    def copy(self, operation: ir.Copy) -> Result:
        copy(self.pointer(operation.destination), self.pointer(operation.source))
        return None

    def keep_precise(self, operation: ir.KeepPrecise) -> Result:
        self.code.function.precise.append(self.node(operation.value))
        return None

    def unary(self, operation: ir.Unary) -> Result:
        value = self.node(operation.value)
        if operation.operator is ir.UnaryOperator.NEGATE:
            return self.code.negate(value)
        return self.code.invert(self.code.refused(value, "'!' or '~' of a matrix") if value.type.rows > 1 else value)

    def binary(self, operation: ir.Binary) -> Result:
        decoration = "RelaxedPrecision" if as_numeric(operation.type).scalar.is_min_precision else ""
        left, right = self.node(operation.left), self.node(operation.right)
        return self.code.binary(operation.operator.value, left, right, decoration)

    def convert(self, operation: ir.Convert) -> Result:
        value, target = self.value(operation.value), operation.type
        if not isinstance(value, Node) or not value.type.count:
            return value
        if isinstance(target, NumericType):
            return self.code.convert(value, target.scalar)
        return self.code.convert(value, UINT64) if is_object(target, Category.BUFFER_POINTER) else value

    def compose(self, operation: ir.Compose) -> Result:
        code, type_ = self.code, self.around.layouts.value(operation.type)
        parts = [self.node(part) for part in operation.parts]
        picks = range(type_.count) if operation.picks is None else operation.picks
        return code.assemble(type_, [code.leaf_among(parts, pick) for pick in picks])

    def extract(self, operation: ir.Extract) -> Result:
        return self.code.extract_at(self.node(operation.vector), self.node(operation.index))

    def select(self, operation: ir.Select) -> Result:
        return self.code.select(*map(self.node, operation.operands))

    def subscript(self, operation: ir.Subscript) -> Result:
        index, level = self.node(operation.index), self.node(operation.level) if operation.level else None

        def locate(object_: Value) -> Pointer:
            if isinstance(object_, Reference):
                return object_.pointer.element(index)
            handle = as_handle(object_)
            if handle.type.record.category is Category.STRUCTURED_BUFFER:
                return handle.elements(self.code).element(index)
            return texel_at(self.code, operation.type, handle, index, level)

        return self._into(self._usable(operation.object), operation.type, locate)

    def contents(self, operation: ir.Contents) -> Result:
        def locate(object_: Value) -> Pointer:
            memory = as_handle(object_).memory(self.code, operation.type)
            if is_legalized(operation.type):
                fault = self.around.target.refusal("a resource inside a constant buffer's struct", operation.place)
                self.code.function.faults.setdefault(memory.root.node, fault)
            return memory if isinstance(operation.type, StructType) else memory.inner(operation.type, 0)

        return self._into(self._usable(operation.object), operation.type, locate)

    def _into(self, object_: Value, type_: Type, locate: Callable[[Value], Pointer]) -> Pointer:
        if not isinstance(object_, Either):
            return locate(object_)
        arms = {True: object_.if_true, False: object_.if_false}
        return Branched(self.code, type_, object_.condition, lambda arm: self._into(arms[arm], type_, locate))

    def _usable(self, source: ir.Value) -> Value:
        """A resource that is not known is a fault only if the code that uses it survives."""
        value, type_, place = self.value(source), source.type, self.code.place
        if value not in (UNSET, UNDECIDED) or not isinstance(type_, ObjectType) or not type_.record.resource_class:
            return value
        handle = self.around.resources.stand_in(type_)
        fault: Exception = Unsupported("a use of a resource that is never set", place)
        if value is UNDECIDED:
            fault = self.around.target.refusal("a choice between different resources at run time", place)
        self.code.function.faults[handle.descriptor.variable] = fault
        return handle

    def from_heap(self, operation: ir.FromHeap) -> Result:
        assert isinstance(operation.type, ObjectType)
        index = self.node(operation.index)
        return self.around.resources.from_heap(
            operation.type, index, operation.is_sampler, operation.assigned_to, operation.place
        )

    def new_object(self, operation: ir.NewObject) -> Result:
        if not is_object(operation.type, Category.RAY_QUERY):
            raise self.around.target.refusal(f"a '{operation.type}'", operation.place)
        return Reference(Memory.of(self.code, operation.type, self.code.local(self.around.layouts.ray_query, "query")))

    def intrinsic_call(self, operation: ir.IntrinsicCall) -> Result:
        result = self.declare(operation, "") if operation.gives is ir.Gives.TEMPORARY else None
        operands = [self.pointer(each) if each.is_pointer else self._usable(each) for each in operation.operands]
        return self._lower(operation, operands, result)

    def _lower(self, call: ir.IntrinsicCall, operands: list[Value | Pointer], result: Pointer | None) -> Result:
        for at, operand in enumerate(operands):
            if isinstance(operand, Either) and call.intrinsic.formula is None:

                def lower_with(choice: Value, at: int = at) -> Value | None:
                    found = self._lower(call, [*operands[:at], choice, *operands[at + 1 :]], result)
                    return None if isinstance(found, Pointer) else found

                arms = partial(lower_with, operand.if_true), partial(lower_with, operand.if_false)
                value = under_branch(self.code, operand.condition, *arms)
                return result or value
        receiver = operands[0] if call.receiver else None
        assert not isinstance(receiver, Pointer)
        return lower_intrinsic(Site(self.around, call, receiver, operands[1:] if call.receiver else operands, result))

    def call(self, operation: ir.Call) -> Result:
        symbol = operation.callee.symbol
        if symbol is None or not symbol.annotations.attributes:
            raise Unsupported(f"a call of '{operation.callee.name}', which has no body")
        return lower_instruction(self.around, operation.callee, [self.either(each) for each in operation.arguments])
