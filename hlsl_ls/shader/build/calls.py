"""Calls of functions and intrinsics, with the order of their arguments and the copying in and out that DXC has."""

from __future__ import annotations

from hlsl_ls.diagnostics.expressions import NOT_ASSIGNABLE
from hlsl_ls.diagnostics.rule import Diagnostic
from hlsl_ls.sema import tree
from hlsl_ls.sema.symbols import Function, Variable
from hlsl_ls.sema.types import ObjectType, Type, is_unsized
from hlsl_ls.shader import ir
from hlsl_ls.shader.build.addresses import Address, Held, Memory
from hlsl_ls.shader.build.copying import copy, spill, transfer
from hlsl_ls.shader.build.function import FunctionBuilder
from hlsl_ls.shader.build.usage import (
    changes_object,
    is_private,
    references_of,
    root_of,
    variable_of,
)
from hlsl_ls.shader.convention import passing_of
from hlsl_ls.shader.errors import ShaderError, Unsupported
from hlsl_ls.shader.types import holds_objects, is_aggregate, stored_alike, value_type


def call(builder: FunctionBuilder, node: tree.Call, result: Memory | None = None) -> ir.Value:
    """`result` is for a struct or array that the callee does not lend."""
    function = builder.module.definition(node.function)
    callee = builder.module.function(function)
    arguments = _Arguments(builder, node)
    operands = arguments.of_function(function)
    builder.at(node)
    if is_aggregate(node.type) and not callee.lends:
        operands.insert(0, result.pointer if result else builder.temporary(function.declared_return_type, "call"))
    value = builder.emit(ir.Call(callee.result, callee, operands))
    arguments.copy_out()
    return value


def call_for_aggregate(builder: FunctionBuilder, node: tree.Call, destination: Address | None) -> Address:
    declared = builder.module.definition(node.function).declared_return_type
    if builder.module.function(node.function).lends:
        result = Memory(call(builder, node))
    else:
        result = _in_place(destination, declared) or Memory(builder.temporary(declared, "call"))
        call(builder, node, result)
    if destination is not None and result is not destination:
        copy(builder, destination, result)
    return result


def call_intrinsic(builder: FunctionBuilder, node: tree.IntrinsicCall) -> Address:
    """What it gives, which for `void` is a value of that type."""
    changed = builder.locate(node.receiver, True) if node.receiver and changes_object(node) else None
    receiver = None
    if node.receiver and not node.intrinsic.static:
        receiver = changed.load(builder) if changed else builder.value(node.receiver)
    arguments = _Arguments(builder, node)
    operands = arguments.of_intrinsic()
    builder.at(node)
    operation = ir.IntrinsicCall(value_type(changed.type if changed else node.type), node.intrinsic, receiver, operands)
    if node.access != tree.VALUE:
        operation.type, operation.gives = declared_element(node.receiver, node.type), ir.Gives.STORAGE
    elif is_aggregate(node.type):
        operation.gives = ir.Gives.TEMPORARY
    builder.emit(operation)
    if changed:
        changed.store(builder, operation)
    arguments.copy_out()
    return Memory(operation) if operation.is_pointer else Held(operation)


def declared_element(owner: tree.Expression | None, type_: Type) -> Type:
    """`type_` with the orientation that the object declares for it."""
    arguments = owner.type.arguments if owner and isinstance(owner.type, ObjectType) else ()
    declared = arguments[0] if arguments else None
    return declared if isinstance(declared, Type) and declared.plain is type_ else type_


def _in_place(address: Address | None, declared: Type) -> Memory | None:
    return address if isinstance(address, Memory) and stored_alike(address.type, declared) else None


class _Arguments:
    """An argument is copied only where DXC copies it."""

    __slots__ = ("builder", "copied", "node", "shared")

    def __init__(self, builder: FunctionBuilder, node: tree.Call | tree.IntrinsicCall) -> None:
        self.builder = builder
        self.node = node
        self.copied: list[tuple[Address, Memory, tree.OutArgument]] = []
        self.shared: list[Variable | None] = []

    def of_function(self, function: Function) -> list[ir.Value]:
        builder, receiver = self.builder, self.node.receiver
        this = [] if receiver is None else [self._receiver(receiver, function)]
        pointers: list[ir.Value | None] = []
        for parameter, argument in zip(function.parameters, self.node.arguments, strict=True):
            passing = passing_of(parameter)
            if is_unsized(parameter.type) and not holds_objects(parameter.type):
                builder.at(argument)  # DXC copies no element into such a parameter.
                raise Unsupported("an argument for an array parameter that has no size", builder.place)
            if passing is ir.Passing.VALUE or passing is ir.Passing.REFERENCE:
                pointers.append(self._in_turn(argument))
            elif isinstance(argument, tree.OutArgument):
                pointers.append(self._out(argument, parameter.declared_type, parameter.name))
            elif is_aggregate(argument.type):
                pointers.append(self._in(argument, parameter.declared_type, self._is_stable(argument)))
            else:
                pointers.append(spill(builder, Held(builder.value(argument)), parameter.declared_type).pointer)
        return this + self._with_values(pointers)

    def of_intrinsic(self) -> list[ir.Value]:
        pointers: list[ir.Value | None] = []
        for argument in self.node.arguments:
            if isinstance(argument, tree.OutArgument):
                pointers.append(self._out(argument, argument.type))
            elif is_aggregate(argument.type):
                pointers.append(self._in(argument, argument.type, True))
            else:
                pointers.append(self._in_turn(argument))
        return self._with_values(pointers)

    def _in_turn(self, argument: tree.Expression) -> ir.Value | None:
        """For SPIR-V, DXC evaluates all arguments from the left. None leaves this one to `_with_values`."""
        if not self.builder.module.options.spirv or argument in references_of(self.node):
            return None
        return self.builder.value(argument)

    def _with_values(self, pointers: list[ir.Value | None]) -> list[ir.Value]:
        """DXC evaluates what it may have to copy first, from the left, and then the rest, from the right."""
        references = list(references_of(self.node))
        if isinstance(self.node, tree.IntrinsicCall):
            # To an intrinsic a handle is as good as the object itself.
            references = [argument for argument in references if not isinstance(argument.type, ObjectType)]
        operands = []
        for pointer, argument in zip(reversed(pointers), reversed(self.node.arguments), strict=True):
            if pointer is None and argument in references:
                pointer = self._pointer_to(self.builder.locate(argument, True))
            operands.append(pointer or self.builder.value(argument))
        return operands[::-1]

    def _pointer_to(self, address: Address) -> ir.Value:
        return address.as_pointer(self.builder) or spill(self.builder, address).pointer

    def copy_out(self) -> None:
        for target, temporary, argument in self.copied:
            self.builder.at(argument)
            transfer(self.builder, target, temporary, argument.outward)
        self.builder.at(self.node)

    def _receiver(self, receiver: tree.Expression, function: Function) -> ir.Value:
        module, address = self.builder.module, self.builder.locate(receiver)
        # Constant memory may stand for a temporary, which a method is free to change.
        root = root_of(receiver)
        is_value = isinstance(root, tree.Constant | tree.Call) and module.is_constant_storage(root)
        return self._pointer_to(spill(self.builder, address) if is_value and module.changes_this(function) else address)

    def _in(self, argument: tree.Expression, declared: Type, is_stable: bool) -> ir.Value:
        address = self.builder.locate(argument)
        self.builder.at(argument)
        if not (is_unsized(declared) or (is_stable and _in_place(address, declared))):
            address = spill(self.builder, address, declared)
        return self._pointer_to(address)

    def _out(self, argument: tree.OutArgument, declared: Type, name: str = "") -> ir.Value:
        builder = self.builder
        if isinstance(argument.target, tree.Constant):
            builder.at(argument)
            message = "a constant cannot be the argument of an output parameter"
            raise ShaderError(Diagnostic(NOT_ASSIGNABLE, builder.place, message), is_early=True)
        if not argument.target.access:
            builder.evaluate(argument.target)
            return builder.temporary(declared, name or "tmp")
        target = builder.locate(argument.target, True)
        builder.at(argument)
        memory = _in_place(target, declared)
        if memory and (self._claim(variable_of(argument.target)) or self._passes_any_memory(argument)):
            return memory.pointer
        temporary = Memory(builder.temporary(declared, name or "tmp"))
        if argument.inward is not None:
            transfer(builder, temporary, target, argument.inward)
        # A global resource may be passed as `inout`, though it cannot change.
        if not (argument.inward and builder.module.never_changes(argument.target) and holds_objects(argument.type)):
            self.copied.append((target, temporary, argument))
        return temporary.pointer

    def _passes_any_memory(self, argument: tree.OutArgument) -> bool:
        """For SPIR-V, DXC hands a function the variable itself, even a global or one that it is given twice."""
        is_for_function = self.builder.module.options.spirv and isinstance(self.node, tree.Call)
        return is_for_function and not holds_objects(argument.type)

    def _is_stable(self, argument: tree.Expression) -> bool:
        """Whether the argument can do without a copy."""
        root = root_of(argument)
        if self.builder.module.never_changes(root):
            return True
        if isinstance(root, tree.Reference):
            return self._claim(root.variable) and not self._may_change_meanwhile(root.variable)
        return isinstance(root, tree.Call | tree.Construct | tree.Convert | tree.Conditional)

    def _may_change_meanwhile(self, variable: Variable) -> bool:
        outputs = (each for each in self.node.arguments if isinstance(each, tree.OutArgument))
        is_output_too = any(variable_of(each.target) is variable and self._passes_any_memory(each) for each in outputs)
        return is_output_too or self.builder.module.may_be_alias(variable)

    def _claim(self, variable: Variable | None) -> bool:
        """As in DXC, the first argument that lies in a local variable is passed in place, and any other is copied."""
        is_first = is_private(variable) and variable not in self.shared
        self.shared.append(variable)
        return is_first
