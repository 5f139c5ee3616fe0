"""The functions and globals of one program, each made when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from hlsl_ls.dialects import dialect_of
from hlsl_ls.sema import tree
from hlsl_ls.sema.entries.model import Entry, Role
from hlsl_ls.sema.entries.reachability import initialized_declaration
from hlsl_ls.sema.environment import Program
from hlsl_ls.sema.symbols import Function, Parameter, Storage, Symbol, Variable
from hlsl_ls.sema.types import VOID
from hlsl_ls.shader import ir
from hlsl_ls.shader.build import statics, uniform_parameters, variables
from hlsl_ls.shader.build.addresses import Memory
from hlsl_ls.shader.build.copying import copy
from hlsl_ls.shader.build.expressions import ExpressionBuilder
from hlsl_ls.shader.build.statements import build_body
from hlsl_ls.shader.build.usage import root_of, variable_of, written_roots
from hlsl_ls.shader.convention import parameters_of, passing_of
from hlsl_ls.shader.errors import Unsupported
from hlsl_ls.shader.types import holds_objects, is_aggregate, value_type
from hlsl_ls.source.places import Place

_SPACES = {
    Storage.STATIC: ir.Space.PRIVATE,
    Storage.GROUPSHARED: ir.Space.GROUPSHARED,
    Storage.UNIFORM: ir.Space.UNIFORM,
}


class Module:
    """Nothing changes what it has built, so every view and analysis of a unit can share one.

    `reached` are all the functions that may be asked for: what they write decides which uniforms need a copy.
    """

    def __init__(
        self, program: Program, poll: Callable[[], None] | None = None, reached: Sequence[Function] = ()
    ) -> None:
        self._reached = reached
        self.program = program
        self.options = program.options
        self.poll = poll or (lambda: None)
        self._functions: dict[Symbol, ir.Function] = {}
        self._entries: dict[Function, ir.Function] = {}
        self._globals: dict[Symbol, ir.Global] = {}
        self._written: dict[Function, list[tree.Expression]] = {}
        self._definitions: dict[Function, Function] = {}
        self._initializers: dict[tuple[tuple[Function, ...], bool], ir.Function | None] = {}

    @cached_property
    def parameter_globals(self) -> dict[Parameter, Variable]:
        """What stands for each `uniform` parameter of an entry that the application sets."""
        return uniform_parameters.as_globals(self.program)

    @cached_property
    def symbols(self) -> Sequence[Symbol]:
        """The program's, with those globals. FXC binds `$Params` before every `cbuffer`, and their resources last."""
        added = self.parameter_globals.values()
        buffers = dict.fromkeys(variable.buffer for variable in added if variable.buffer)
        return [*buffers, *self.program.symbols, *added] if added else self.program.symbols

    @cached_property
    def copies(self) -> dict[Variable, Variable]:
        """The static that stands for each uniform that is written, where the dialect allows that."""
        return statics.copies_of_uniforms(self, self._reached) if dialect_of(self.options).writable_uniforms else {}

    def function(self, function: Function) -> ir.Function:
        """One that is never defined has no body."""
        found = self._functions.get(function.first)
        if found is None:
            source = self.definition(function)
            found = ir.Function(
                source.name,
                VOID if is_aggregate(source.return_type) else value_type(source.return_type),
                parameters_of(source),
                self._build if source.block is not None else None,
                symbol=source,
                place=source.place,
            )
            # It is entered first, so that a function which returns a call of itself is found not to lend.
            self._functions[source.first] = found
            if self._only_returns_constant_storage(source):
                found.lends, found.result = True, source.declared_return_type
                found.parameters = parameters_of(source, lends=True)
        return found

    def entry(self, entry: Entry) -> ir.Function:
        """What the pipeline runs: the entry's function, less its `uniform` parameters."""
        if entry.function not in self._entries:
            has_uniforms = Role.UNIFORM in entry.signature.roles
            bound = uniform_parameters.bound(self, entry) if has_uniforms else self.function(entry.function)
            self._entries[entry.function] = bound
        return self._entries[entry.function]

    def initializer(self, roots: Iterable[Function], constants_only: bool = False) -> ir.Function | None:
        """Gives their first values to the statics that `roots` reach. None if all of those start as constants.

        With `constants_only`, to those that are const or hold resources: a plain function must not reset the others.
        """
        key = (tuple(roots), constants_only)
        if key not in self._initializers:
            pending = statics.needing_code(self, key[0])
            if constants_only:
                pending = [variable for variable in pending if variable.is_const or holds_objects(variable.type)]
            self._initializers[key] = self._initializer_of(pending) if pending or self.copies else None
        return self._initializers[key]

    def expression(self, name: str, node: tree.Expression, place: Place) -> ir.Function:
        """A function that returns an argument of an attribute, which was checked in the piece of `place`."""

        def build(_: ir.Function) -> ir.Block:
            builder = ExpressionBuilder(self, place)
            builder.piece = place.piece
            builder.emit(ir.Return(VOID, builder.value(node)))
            return builder.block

        return ir.Function(name, value_type(node.type), [], build, place=place)

    def variable(self, variable: Variable) -> ir.Global:
        """Each member of a cbuffer is a global of its own."""
        found = self._globals.get(variable.first)
        if found is None:
            variable = initialized_declaration(self.program, variable)
            found = self.declare_global(variable, variable.initializer, None)
        return found

    def declare_global(
        self, variable: Variable, initializer: tree.Expression | None, inside: Function | None
    ) -> ir.Global:
        found = self._globals.get(variable.first)
        if found is not None:
            return found
        if variable.storage not in _SPACES:
            raise Unsupported(f"a use of '{variable.name}' outside its function")
        found = ir.Global(variable.declared_type, variable.name, _SPACES[variable.storage], variable, inside=inside)
        if found.space is ir.Space.PRIVATE and isinstance(initializer, tree.Constant):
            found.initializer, found.is_constant = initializer.leaves, variable.is_const
        self._globals[variable.first] = found
        return found

    def definition(self, function: Function) -> Function:
        """The declaration that has the body, or `function` if none has."""
        found = self._definitions.get(function)
        if found is None:
            found = self._definitions[function] = self.program.definition(function) or function
        return found

    def written_by(self, function: Function) -> list[tree.Expression]:
        """The roots of what its own body may write."""
        if function not in self._written:
            # A method that calls itself changes nothing by doing so.
            self._written[function] = []
            body = self.program.body(function)
            self._written[function] = written_roots(body.block, self.changes_this) if body else []
        return self._written[function]

    def changes_this(self, method: Function) -> bool:
        method = self.definition(method)
        return method.block is None or any(isinstance(root, tree.This) for root in self.written_by(method))

    def never_changes(self, node: tree.Expression) -> bool:
        """Whether it is part of a constant, or of a uniform that is not written."""
        root = root_of(node)
        if not isinstance(root, tree.Reference):
            return isinstance(root, tree.Contents | tree.Constant)
        variable = root.variable
        if variable.storage is Storage.UNIFORM:
            return variable not in self.copies
        return variable.storage is Storage.STATIC and variable.is_const

    def may_be_alias(self, variable: Variable | None) -> bool:
        """For SPIR-V, an `out` parameter is the caller's own memory, which may have other names too."""
        return self.options.spirv and isinstance(variable, Parameter) and variable.is_out

    def is_constant_storage(self, node: tree.Expression) -> bool:
        """Whether locating it gives memory that never changes, though perhaps through a function that lends it."""
        root = root_of(node)
        return self.never_changes(root) or (isinstance(root, tree.Call) and self.function(root.function).lends)

    def _only_returns_constant_storage(self, source: Function) -> bool:
        """As in `Camera Get() { return frame.camera; }`.

        Engines call these for every field that they read, and each call would copy the whole struct.
        """
        if not is_aggregate(source.return_type) or source.has_this or source.block is None:
            return False
        if any(passing_of(parameter) is not ir.Passing.VALUE for parameter in source.parameters):
            return False
        body = self.program.body(source)
        statement = body.block.statements[0] if body and body.block.statements else None
        if not isinstance(statement, tree.Return) or statement.value is None:
            return False
        return self.is_constant_storage(statement.value) and not written_roots(statement, self.changes_this)

    def _build(self, function: ir.Function) -> ir.Block:
        source = function.symbol
        assert source is not None
        body = self.program.body(source)
        if body is None or not self.program.is_sound(source):
            raise Unsupported(f"'{source.qualified_name}' until its errors are mended", source.place)
        builder = ExpressionBuilder(self, source.place, source)
        try:
            builder.written = set(map(variable_of, self.written_by(source)))
            variables.bind_parameters(builder, function)
            builder.piece = body.piece
            build_body(builder, function, body.block)
        except Unsupported as gap:
            gap.place = gap.place or builder.place
            raise
        return builder.block

    def _initializer_of(self, pending: list[Variable]) -> ir.Function:
        def build(function: ir.Function) -> ir.Block:
            builder = ExpressionBuilder(self, function.place)
            for uniform, own in self.copies.items():
                builder.place = uniform.place
                copy(builder, Memory(self.variable(own)), Memory(self.variable(uniform)))
            for variable in pending:
                builder.place = variable.place
                builder.piece = variable.place.piece if variable.place else None
                if variable.initializer is None:
                    variables.construct_objects(builder, Memory(self.variable(variable)))
                else:
                    builder.initialize(Memory(self.variable(variable)), variable.initializer)
            builder.emit(ir.Return(VOID, None))
            return builder.block

        return ir.Function("_GLOBAL__sub_I", VOID, [], build, place=[*self.copies, *pending][0].place)
