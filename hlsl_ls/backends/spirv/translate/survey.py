"""What must be known of inlined code before it is translated."""

from __future__ import annotations

from collections import defaultdict

from hlsl_ls.backends.spirv.memory.locals import Path, is_legalized
from hlsl_ls.builtins.meanings import Family
from hlsl_ls.builtins.records import Intrinsic
from hlsl_ls.options.options import Options
from hlsl_ls.sema.types import ArrayType
from hlsl_ls.shader import ir
from hlsl_ls.shader.origins import root_of, unnamed
from hlsl_ls.shader.types import is_aggregate, is_resource
from hlsl_ls.shader.vulkan.descriptors import is_flattened

_CONSTANT_OPERANDS = ((Family.SAMPLE, "offset"), (Family.QUAD_READ, "lane"))


class Survey:
    def __init__(self, options: Options, code: ir.Block) -> None:
        # By variable, the parts that need an address: arrays with an index that varies, and references.
        self.addressed: defaultdict[ir.Value, set[Path]] = defaultdict(set)
        # What each loop may write of the variables that were there before it.
        self.written: dict[ir.Loop, dict[tuple[ir.Value, Path], None]] = {}
        # The loops marked [unroll] in which a resource, an offset or a lane is known only once they are unrolled.
        self.unrolled: set[ir.Loop] = set()
        self.continued: set[ir.Loop] = set()
        # The intrinsics, even those in branches that are never taken.
        self.called: list[Intrinsic] = []
        self.mesh_payload: ir.Value | None = None
        self._flattens = options.flatten_resource_arrays
        self._loops: list[ir.Loop] = []
        self._depths: dict[ir.Value, int] = {}
        self._add(code)

    def _add(self, block: ir.Block) -> None:
        for operation in block:
            if type(operation) is ir.Store:
                self._write(operation.pointer)
                if is_resource(operation.value.type):
                    self._unroll()
            elif type(operation) is ir.Element:
                self._element(operation)
            elif type(operation) is ir.Variable:
                self._depths[operation] = len(self._loops)
            elif type(operation) is ir.Copy:
                self._write(operation.destination)
            elif type(operation) is ir.IntrinsicCall:
                self._intrinsic(operation)
            elif type(operation) is ir.Call:
                self._call(operation)
            elif type(operation) is ir.Continue:
                self.continued.add(operation.target)
            elif type(operation) is ir.Loop:
                self._loop(operation)
            else:
                if type(operation) is ir.If and is_resource(operation.type):
                    self._unroll()
                for inner in operation.blocks:
                    self._add(inner)

    def _loop(self, loop: ir.Loop) -> None:
        self.written[loop] = {}
        self._loops.append(loop)
        for inner in loop.blocks:
            self._add(inner)
        self._loops.pop()

    def _write(self, pointer: ir.Value) -> None:
        if self._loops:
            root, path = _path_of(pointer, keeps_indices=True)
            for loop in self._loops[self._depths.get(root, 0) :]:
                self.written[loop][root, path] = None

    def _element(self, element: ir.Element) -> None:
        array = element.base
        if not isinstance(array.type, ArrayType) or _is_known(element.index):
            return
        root = root_of(array)
        is_uniform = isinstance(root, ir.Global) and root.space is ir.Space.UNIFORM
        if not is_legalized(array.type):
            self._take_address(array)
        elif not is_uniform or is_flattened(array.type, self._flattens):
            self._unroll()

    def _take_address(self, pointer: ir.Value) -> None:
        root, path = _path_of(pointer, keeps_indices=False)
        self.addressed[root].add(path)

    def _unroll(self) -> None:
        self.unrolled.update(loop for loop in self._loops if loop.advice is ir.Advice.UNROLL)

    def _intrinsic(self, call: ir.IntrinsicCall) -> None:
        self.called.append(call.intrinsic)
        family = call.intrinsic.family
        for parameter, argument in zip(call.intrinsic.parameters, call.arguments, strict=False):
            if argument.is_pointer:
                self._write(argument)
            if (family, parameter.name) in _CONSTANT_OPERANDS and not _is_known(argument):
                self._unroll()
        if family is Family.DISPATCH_MESH:
            self.mesh_payload = unnamed(call.arguments[-1])

    def _call(self, call: ir.Call) -> None:
        for parameter, argument in zip(call.callee.parameters, call.arguments, strict=True):
            if argument.is_pointer:
                self._write(argument)
            if parameter.passing is ir.Passing.REFERENCE:
                self._take_address(argument)


def _is_known(value: ir.Value) -> bool:
    """Whether it is sure to fold to a constant."""
    value = unnamed(value)
    if isinstance(value, ir.Convert | ir.Binary | ir.Unary | ir.Compose):
        return len(value.operands) <= 4 and all(isinstance(unnamed(each), ir.Constant) for each in value.operands)
    return isinstance(value, ir.Constant)


def _path_of(pointer: ir.Value, *, keeps_indices: bool) -> tuple[ir.Value, Path]:
    """It goes no further than to a vector or matrix."""
    steps: list[int | None] = []
    pointer = unnamed(pointer)
    while isinstance(pointer, ir.Member | ir.Element):
        if isinstance(pointer, ir.Member):
            steps.append(pointer.slot)
        elif is_aggregate(pointer.base.type):
            index = unnamed(pointer.index)
            steps.append(int(index.leaves[0]) if keeps_indices and isinstance(index, ir.Constant) else None)
        pointer = unnamed(pointer.base)
    return pointer, tuple(reversed(steps))
