"""The functions and globals of one module in LLVM's form, each made when it is first asked for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import partial

from hlsl_ls.backends.llvm_ir import types as ll
from hlsl_ls.backends.llvm_ir.translation.addresses import Address, Memory
from hlsl_ls.backends.llvm_ir.translation.constants import memory_constant
from hlsl_ls.backends.llvm_ir.translation.function import FunctionTranslator
from hlsl_ls.backends.llvm_ir.translation.types import GROUPSHARED_SPACE, Types
from hlsl_ls.backends.llvm_ir.values import Aggregate, Argument, Function, Global, Value, constant, undef
from hlsl_ls.sema import symbols
from hlsl_ls.sema.types import Type
from hlsl_ls.shader import ir
from hlsl_ls.shader.build.module import Module


class PointerArgument(Argument):
    """One whose attribute names the type that it points to."""

    __slots__ = ("pointee",)

    def __init__(self, name: str, attribute: str, pointee: ll.Type) -> None:
        super().__init__(ll.PTR, name, f"{attribute}({pointee})")
        self.pointee = pointee


class ModuleTranslator(ABC):
    """The `detail` of a function or global that it makes is the Sema symbol, if there is one."""

    def __init__(self, source: Module, types: Types, float_flags: str = "fast") -> None:
        self.source = source
        self.program = source.program
        self.options = source.options
        self.poll = source.poll
        self.types = types
        self.float_flags = "precise" if "-Gis" in self.options.switches else float_flags
        self.functions: dict[ir.Function, Function] = {}
        self._addresses: dict[ir.Global, Address] = {}
        self._strings: dict[str, Global] = {}
        self._declarations: dict[tuple[str, ll.Type, tuple[ll.Type, ...]], Function] = {}

    @abstractmethod
    def translator(self, function: Function) -> FunctionTranslator: ...

    @abstractmethod
    def function_name(self, function: symbols.Function) -> str: ...

    @abstractmethod
    def global_name(self, variable: ir.Global) -> str: ...

    def travels_in_memory(self, type_: Type) -> bool:
        """Whether a plain value of this type is passed and returned by pointer all the same."""
        return False

    def is_indirect(self, parameter: ir.Parameter) -> bool:
        return parameter.is_pointer or self.travels_in_memory(parameter.type)

    def returns_in_memory(self, function: ir.Function) -> bool:
        """Whether it gets a pointer for its result here, which it has not in the shader IR."""
        return function.lends or self.travels_in_memory(function.result)

    def function(self, function: symbols.Function) -> Function:
        """One that is never defined is a declaration."""
        return self.translated(self.source.function(function))

    def initializer(self, roots: Iterable[symbols.Function], constants_only: bool = False) -> Function | None:
        """See `Module.initializer`."""
        found = self.source.initializer(roots, constants_only)
        return self.translated(found) if found else None

    def translated(self, source: ir.Function) -> Function:
        found = self.functions.get(source)
        if found is None:
            arguments = [self._argument(parameter) for parameter in source.parameters]
            result = ll.VOID
            if self.returns_in_memory(source):
                arguments.insert(0, self._argument(ir.Parameter(source.result, "agg.result", ir.Passing.RESULT)))
            else:
                result = self.types.value(source.result)
            found = self.functions[source] = Function(
                self.types.unique_name(self.function_name(source.symbol)) if source.symbol else source.name,
                result,
                arguments,
                linkage="" if source.symbol else "internal",
                generate=partial(self._generate, source) if source.has_body else None,
                detail=source.symbol,
                place=source.place,
            )
        return found

    def _generate(self, source: ir.Function, function: Function) -> None:
        self.translator(function).translate(source)

    def _argument(self, parameter: ir.Parameter) -> Argument:
        name, passing = parameter.name, parameter.passing
        if not self.is_indirect(parameter):
            return Argument(self.types.value(parameter.type), name)
        if passing is ir.Passing.RESULT:
            return PointerArgument(name, "noalias sret", self.types.memory(parameter.type))
        if passing is ir.Passing.IN or passing is ir.Passing.VALUE:
            return PointerArgument(name, "byval", self.types.memory(parameter.type))
        if passing is ir.Passing.OUT or passing is ir.Passing.INOUT:
            return Argument(ll.PTR, name, "" if self.options.spirv else "noalias")
        is_shared = parameter.symbol is not None and "groupshared" in parameter.symbol.modifiers
        return Argument(ll.pointer_type(None, GROUPSHARED_SPACE if is_shared else 0), name)

    def address_of(self, variable: ir.Global) -> Address:
        found = self._addresses.get(variable)
        if found is None:
            found = self._addresses[variable] = self.locate(variable)
        return found

    def locate(self, variable: ir.Global) -> Address:
        stored, symbol = self.types.memory(variable.type), variable.symbol
        described = symbol or (variable.guards and variable.guards.symbol)
        found = Global(
            self.types.unique_name(self.global_name(variable) if described else variable.name),
            stored,
            GROUPSHARED_SPACE if variable.space is ir.Space.GROUPSHARED else 0,
            is_constant=variable.is_constant,
            linkage="internal" if described else "private",
            detail=symbol,
            place=described.place if described else None,
        )
        if variable.space is ir.Space.UNIFORM:
            found.linkage = "external"
        elif variable.space is ir.Space.GROUPSHARED:
            found.initializer = undef(stored)
        else:
            found.initializer = memory_constant(self.types, variable.type, variable.initializer or ())
        return Memory(variable.type, found, stored)

    def string(self, text: str) -> Value:
        if text not in self._strings:
            characters = [constant(ll.I8, byte) for byte in text.encode(errors="replace") + b"\0"]
            value = Aggregate(ll.array_type(ll.I8, len(characters)), characters)
            name = self.types.unique_name(".str")
            self._strings[text] = Global(name, value.type, initializer=value, is_constant=True, linkage="private")
        return self._strings[text]

    def declaration(self, name: str, result: ll.Type, parameters: tuple[ll.Type, ...]) -> Function:
        found = self._declarations.get((name, result, parameters))
        if found is None:
            found = Function(self.types.unique_name(name), result, [Argument(parameter) for parameter in parameters])
            self._declarations[name, result, parameters] = found
        return found
