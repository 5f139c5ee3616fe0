"""Adds instructions to a function, and takes vectors and matrices apart and puts them together."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from hlsl_ls.backends.spirv.model.code import NO_RESULT, Body, Effect, Function, Node, Operand, Scope, SpirvType
from hlsl_ls.backends.spirv.model.module import Module
from hlsl_ls.sema.types import FLOAT
from hlsl_ls.shader.ir import Operation
from hlsl_ls.source.places import Place

_MADE_OF_PARTS: Final = ("OpCompositeConstruct", "OpConstantComposite")


class Builder:
    """An instruction without effect is made once where an earlier one is sure to have run."""

    def __init__(self, module: Module, function: Function) -> None:
        self.module = module
        self.function = function
        self.body: Body = function.body
        self.place: Place | None = function.node.place
        self.origin: Operation | None = None
        # In order of making, so that those of a branch can be forgotten when it ends.
        self.known: dict[object, Node] = {}

    def pure(self, op: str, type_: SpirvType, *operands: Operand, decoration: str = "") -> Node:
        key = (op, type_, operands, decoration)
        found = self.known.get(key)
        if found is None:
            found = self.known[key] = Node(op, type_, operands, Effect.NONE, self.place, self.origin)
            self.body.append(found)
            if decoration:
                found.decorate(decoration)
        return found

    def read(self, op: str, type_: SpirvType, *operands: Operand) -> Node:
        """One whose result depends on when or where it runs."""
        node = Node(op, type_, operands, Effect.READS, self.place, self.origin)
        self.body.append(node)
        return node

    def write(self, op: str, *operands: Operand, result: SpirvType = NO_RESULT) -> Node:
        node = Node(op, result, operands, Effect.WRITES, self.place, self.origin)
        self.body.append(node)
        return node

    def atomically(self, op: str, address: Node, *operands: Node) -> Node:
        """It orders no other access."""
        is_in_group = address.type.storage in ("Workgroup", "TaskPayloadWorkgroupEXT")
        scope, relaxed = self.module.index(Scope.WORKGROUP if is_in_group else Scope.DEVICE), self.module.index(0)
        return self.write(op, address, scope, *(relaxed for _ in operands), *operands, result=address.type.part())

    def glsl(self, name: str, type_: SpirvType, *operands: Node) -> Node:
        return self.pure("OpExtInst", type_, self.module.text("OpExtInstImport", "GLSL.std.450"), name, *operands)

    def local(self, type_: SpirvType, name: str) -> Node:
        variable = self.module.variable("Function", type_, name, self.place)
        self.function.variables.append(variable)
        return variable

    def faulty(self, node: Node, fault: Exception) -> Node:
        """A copy of `node` that raises `fault`, unless it turns out to be dead."""
        copy = self.read("OpCopyObject", node.type, node)
        self.function.faults[copy] = fault
        return copy

    def refuse_if_live(self, node: Node, construct: str, place: Place | None = None) -> None:
        """For what we can lower and DXC cannot, since the validator rejects its module. Others still get a view."""
        target = self.module.target
        if target.is_validated:
            self.function.faults.setdefault(node, target.refusal(construct, place or self.place))

    def refused(self, value: Node, construct: str) -> Node:
        """Likewise, for one use of a value that may have others."""
        target = self.module.target
        return self.faulty(value, target.refusal(construct, self.place)) if target.is_validated else value

    def forget_since(self, count: int) -> None:
        while len(self.known) > count:
            self.known.popitem()

    def extract(self, whole: Node, index: int) -> Node:
        """A component, row, element or member."""
        if whole.op in _MADE_OF_PARTS:
            if whole.type.op != "OpTypeVector":
                return whole.argument(index)
            return self.leaf_among([whole.argument(at) for at in range(len(whole.operands))], index)
        if whole.op == "OpVectorShuffle":
            return self.leaf_among([whole.argument(0), whole.argument(1)], whole.literal(2 + index))
        if whole.op == "OpCompositeInsert":
            return whole.argument(0) if whole.operands[2] == index else self.extract(whole.argument(1), index)
        type_ = whole.type.part(index)
        if whole.op == "OpUndef":
            return self.module.undefined(type_)
        if whole.op == "OpConstantNull":
            return self.module.null(type_)
        return self.pure("OpCompositeExtract", type_, whole, index)

    def leaf(self, value: Node, index: int) -> Node:
        if value.type.rows > 1:
            row, index = divmod(index, value.type.columns)
            value = self.extract(value, row)
        return self.extract(value, index) if value.type.columns > 1 else value

    def leaf_among(self, parts: Sequence[Node], index: int) -> Node:
        for part in parts:
            if index < part.type.count:
                return self.leaf(part, index)
            index -= part.type.count
        raise IndexError(index)

    def leaves(self, value: Node) -> list[Node]:
        return [self.leaf(value, index) for index in range(value.type.count)]

    def rows(self, matrix: Node) -> list[Node]:
        return [self.extract(matrix, row) for row in range(matrix.type.rows)]

    def assemble(self, type_: SpirvType, leaves: Sequence[Node]) -> Node:
        """A scalar, vector or matrix."""
        if type_.count == 1:
            return leaves[0]
        if type_.rows == 1:
            return self.construct(type_, leaves)
        step = type_.columns
        return self.construct(
            type_, [self.construct(type_.part(), leaves[at : at + step]) for at in range(0, type_.count, step)]
        )

    def vector(self, leaves: Sequence[Node]) -> Node:
        return self.assemble(self.module.shaped(leaves[0].type.scalar, len(leaves)), leaves)

    def pick(self, value: Node, picks: Sequence[int]) -> Node:
        return self.vector([self.leaf(value, index) for index in picks])

    def spread(self, scalar: Node, shape: SpirvType) -> Node:
        """Anything but a scalar stays as it is."""
        if scalar.type.count > 1:
            return scalar
        return self.assemble(self.module.like(shape, scalar.type.scalar), [scalar] * shape.count)

    def construct(self, type_: SpirvType, parts: Sequence[Node]) -> Node:
        """From each of its components, rows, elements or members."""
        if all(part.is_constant for part in parts):
            return self.module.composite(type_, parts)
        if all(part.op == "OpUndef" for part in parts):
            return self.module.undefined(type_)
        sources = [part.argument() if part.op == "OpCompositeExtract" else None for part in parts]
        in_place = [
            source if source and source.type is type_ and part.operands[1] == index else None
            for index, (part, source) in enumerate(zip(parts, sources, strict=True))
        ]
        whole = next(filter(None, in_place), None)
        changed = [index for index, source in enumerate(in_place) if source is not whole]
        if whole and not changed:
            return whole
        if type_.op != "OpTypeVector":
            return self.pure("OpCompositeConstruct", type_, *parts)
        vectors = [source if source and source.type.op == "OpTypeVector" else None for source in sources]
        distinct = list(dict.fromkeys(filter(None, vectors)))
        if all(vectors) and len(distinct) <= 2:
            first, second = distinct[0], distinct[-1]
            picks = [part.literal(1) + (0 if part.operands[0] is first else first.type.count) for part in parts]
            return self.pure("OpVectorShuffle", type_, first, second, *picks)
        if whole and len(changed) == 1:
            return self.pure("OpCompositeInsert", type_, parts[changed[0]], whole, changed[0])
        return self.pure("OpCompositeConstruct", type_, *_with_whole_vectors(parts, vectors))

    def by_rows(self, compute: Callable[..., Node], *values: Node) -> Node:
        """Most instructions take no matrix."""
        if values[0].type.rows <= 1:
            return compute(*values)
        rows = [compute(*parts) for parts in zip(*map(self.rows, values), strict=True)]
        return self.construct(self.module.like(values[0].type, rows[0].type.scalar), rows)

    def by_leaves(self, compute: Callable[..., Node], *values: Node) -> Node:
        leaves = [compute(*parts) for parts in zip(*map(self.leaves, values), strict=True)]
        return self.assemble(self.module.like(values[0].type, leaves[0].type.scalar), leaves)

    def floats(self, count: int) -> SpirvType:
        return self.module.shaped(FLOAT, count)


def _with_whole_vectors(parts: Sequence[Node], sources: Sequence[Node | None]) -> list[Node]:
    """A vector in place of each run of all its components."""
    found: list[Node] = []
    at = 0
    while at < len(parts):
        source = sources[at]
        count = source.type.count if source else 0
        run = [tuple(part.operands) for part in parts[at : at + count] if part.op == "OpCompositeExtract"]
        if source and run == [(source, index) for index in range(count)]:
            found.append(source)
            at += count
        else:
            found.append(parts[at])
            at += 1
    return found
