"""Parameters and local variables."""

from __future__ import annotations

from hlsl_ls.sema import tree
from hlsl_ls.sema.symbols import Parameter, Storage, Variable
from hlsl_ls.sema.types import BOOL, VOID, ObjectType
from hlsl_ls.shader import ir
from hlsl_ls.shader.build.addresses import Address, Held, Memory
from hlsl_ls.shader.build.copying import copy, parts_of
from hlsl_ls.shader.build.expressions import note_assignment
from hlsl_ls.shader.build.function import FunctionBuilder
from hlsl_ls.shader.build.usage import CONSTRUCTED, is_buffered_table, is_private, variable_of
from hlsl_ls.shader.types import holds_objects, is_aggregate, value_type


def bind_parameters(builder: FunctionBuilder, function: ir.Function) -> None:
    for parameter in function.parameters:
        if parameter.symbol is not None:
            builder.place = parameter.symbol.place
            builder.variables[parameter.symbol] = _bind(builder, parameter.symbol, parameter)
        elif parameter.passing is ir.Passing.THIS:
            builder.this = Memory(parameter)
        else:
            builder.result = Memory(parameter)


def _bind(builder: FunctionBuilder, symbol: Parameter, parameter: ir.Parameter) -> Address:
    if parameter.passing is ir.Passing.VALUE and not _needs_memory(builder, symbol):
        return _named(builder, symbol, parameter)
    given = Memory(parameter) if parameter.is_pointer else Held(parameter)
    if parameter.passing not in (ir.Passing.VALUE, ir.Passing.IN) or not _needs_memory(builder, symbol):
        return given
    own = _allocate(builder, symbol)
    copy(builder, own, given)
    return own


def _needs_memory(builder: FunctionBuilder, variable: Variable) -> bool:
    return variable in builder.written or "precise" in variable.modifiers


def _allocate(builder: FunctionBuilder, variable: Variable) -> Memory:
    return Memory(
        builder.emit(ir.Variable(variable.declared_type, variable.name, variable, "precise" in variable.modifiers))
    )


def _named(builder: FunctionBuilder, variable: Variable, value: ir.Value) -> Address:
    name = builder.emit(ir.Let(value.type, value, variable))
    return Memory(name) if name.is_pointer else Held(name)


def reserve(builder: FunctionBuilder, node: tree.Declare) -> None:
    """Gives a variable its memory ahead of a jump that may skip its declaration."""
    if node.variable.storage is Storage.LOCAL and node.variable not in builder.variables:
        builder.at(node)
        builder.variables[node.variable] = _allocate(builder, node.variable)


def declare(builder: FunctionBuilder, node: tree.Declare) -> None:
    variable, initializer = node.variable, node.initializer
    builder.at(node)
    if variable.storage is not Storage.LOCAL:
        _declare_static(builder, node)
        return
    address = builder.variables.get(variable)
    if address is None and initializer is not None and not _needs_memory(builder, variable):
        value = _without_memory(builder, variable, initializer)
        if value is not None:
            builder.at(node)
            note_assignment(value, variable)
            builder.variables[variable] = _named(builder, variable, value)
            return
    if address is None:
        address = builder.variables[variable] = _allocate(builder, variable)
    if initializer is not None:
        builder.initialize(address, initializer)
    else:
        construct_objects(builder, address)


def _without_memory(builder: FunctionBuilder, variable: Variable, initializer: tree.Expression) -> ir.Value | None:
    """A variable that is never written stands for its initializer."""
    if not is_aggregate(variable.type):
        # The initializer may name the variable itself, which is then undefined.
        builder.variables[variable] = Held(ir.Undefined(value_type(variable.type)))
        return builder.value(initializer)
    source = variable_of(initializer)
    is_fixed = is_buffered_table(initializer) or (source is not variable and _is_never_written(builder, source))
    if is_fixed or builder.module.is_constant_storage(initializer):
        return builder.locate(initializer).as_pointer(builder)
    return None


def _is_never_written(builder: FunctionBuilder, variable: Variable | None) -> bool:
    """A method's parameter may be a part of `this`, as in `s.merge(s)`."""
    method = builder.source if builder.this is not None and isinstance(variable, Parameter) else None
    is_exposed = method is not None and builder.module.changes_this(method)
    is_exposed |= builder.module.may_be_alias(variable)
    return is_private(variable) and variable not in builder.written and not is_exposed


def construct_objects(builder: FunctionBuilder, address: Address) -> None:
    """Some objects, such as a `RayQuery`, are made by declaring them."""
    if not holds_objects(address.type, CONSTRUCTED):
        return
    for part in parts_of(builder, address):
        if isinstance(part.type, ObjectType) and part.type.record.category in CONSTRUCTED:
            part.store(builder, builder.emit(ir.NewObject(part.type)))


def _declare_static(builder: FunctionBuilder, node: tree.Declare) -> None:
    """An initializer that is not constant runs the first time that control gets here."""
    static = builder.module.declare_global(node.variable, node.initializer, builder.source)
    if node.initializer is None:
        construct_objects(builder, Memory(static))
    if node.initializer is None or isinstance(node.initializer, tree.Constant):
        return
    guard = ir.Global(BOOL, f"{static.name}.initialized", ir.Space.PRIVATE, guards=static)
    first_time = builder.emit(ir.If(VOID, builder.load(guard), [], [], ir.IfForm.FIRST_TIME))
    with builder.inside(first_time.otherwise):
        builder.store(guard, ir.Constant(BOOL, (True,)))
        builder.initialize(Memory(static), node.initializer)
