"""Computes integers for all threads at once. Floats, and whatever comes from memory that others write, are unknown."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Final

from hlsl_ls.builtins.meanings import Family, Formula, LaneFact
from hlsl_ls.hazards.folding import OPERATORS
from hlsl_ls.hazards.group.threads import ASSUMED_WAVE_SIZE, Known, apply, blend, system_value
from hlsl_ls.hazards.paths import Path, Step, steps_to
from hlsl_ls.hazards.subject import Subject, is_own
from hlsl_ls.sema.types import BOOL, ArrayType, NumericType, Type
from hlsl_ls.shader import ir
from hlsl_ls.shader.origins import unnamed
from hlsl_ls.shader.types import as_numeric

# One for each leaf. None is the same as all of them unknown.
Leaves = tuple[Known, ...] | None
# The integers in a variable, by the steps to them.
Contents = dict[tuple[Step, ...], Leaves]

# For the rows that have no `compute`.
_FORMULAS: Final[dict[Formula | None, Callable[..., int]]] = {
    Formula.AND: operator.and_,
    Formula.OR: operator.or_,
    Formula.MAD: lambda a, b, c: a * b + c,
    Formula.SELECT: lambda condition, a, b: a if condition else b,
}
_REDUCTIONS: Final[dict[object, Callable[..., int]]] = {
    Formula.ALL: lambda *leaves: all(leaves),
    Formula.ANY: lambda *leaves: any(leaves),
}


class Values:
    """`active` are the threads that are running. A variable that was declared for just those is written whole."""

    def __init__(self, subject: Subject, knows_group: bool) -> None:
        self.count = subject.group_size
        self.wave_size = subject.entry.integer("wavesize") or ASSUMED_WAVE_SIZE
        self.active = list(range(self.count))
        self.variables: dict[ir.Value, Contents] = {}
        self.known: dict[ir.Value, Leaves] = {}
        self.written: list[ir.Value] = []
        self._paths = subject.paths
        self._declared_for: dict[ir.Value, int] = {}
        for parameter in subject.function.parameters:
            for element in subject.signature.elements:
                leaves = system_value(subject, element.meaning.name, knows_group) if element.meaning else None
                if leaves is None or element.parameter is not parameter.symbol or element.type.scalar.is_float:
                    continue
                if parameter.is_pointer:
                    steps = steps_to(parameter.type, element.path)
                    self.variables.setdefault(parameter, {})[steps] = leaves[: element.type.count]
                else:
                    self.known[parameter] = leaves[: element.type.count]

    def of(self, value: ir.Value) -> Leaves:
        if isinstance(value, ir.Constant):
            return tuple(map(int, value.leaves)) if _holds_integers(value.type) else None
        return self.known.get(value)

    def scalar(self, value: ir.Value) -> Known:
        leaves = self.of(value)
        return leaves[0] if leaves else None

    def run(self, operation: ir.Operation) -> None:
        """Of anything but control flow."""
        if isinstance(operation, ir.Variable):
            self.variables[operation], self._declared_for[operation] = {}, len(self.active)
        elif isinstance(operation, ir.Store):
            self._store(self._paths.of(operation), self.of(operation.value))
        elif isinstance(operation, ir.Copy):
            self._copy(self._paths[operation.destination], self._paths[operation.source])
        elif isinstance(operation, ir.IntrinsicCall | ir.Call):
            for argument in operation.arguments:
                if argument.is_pointer:
                    self.forget(self._paths[argument].root)
        if not operation.is_pointer and _holds_integers(operation.type):
            self.known[operation] = self._compute(operation)

    def forget(self, root: ir.Value) -> None:
        if is_own(root):
            self.variables[root] = {(): None}
            self.written.append(root)

    def _compute(self, operation: ir.Operation) -> Leaves:
        if isinstance(operation, ir.Let):
            return self.of(operation.value)
        if isinstance(operation, ir.Load):
            return self._load(operation)
        if isinstance(operation, ir.Compose):
            leaves = [
                leaf for part in operation.parts for leaf in self.of(part) or [None] * as_numeric(part.type).count
            ]
            return tuple(leaves if operation.picks is None else [leaves[pick] for pick in operation.picks])
        if isinstance(operation, ir.Binary):
            return self.leafwise(OPERATORS[operation.operator], operation.type, *operation.operands)
        if isinstance(operation, ir.Unary):
            inverse = operator.not_ if as_numeric(operation.type).scalar is BOOL else operator.invert
            is_not = operation.operator is ir.UnaryOperator.NOT
            return self.leafwise(inverse if is_not else operator.neg, operation.type, operation.value)
        if isinstance(operation, ir.Convert):
            return self.leafwise(
                bool if as_numeric(operation.type).scalar is BOOL else int, operation.type, operation.value
            )
        if isinstance(operation, ir.Select):
            return self.choice(operation.type, *operation.operands)
        return self._call(operation) if isinstance(operation, ir.IntrinsicCall) else None

    def choice(self, type_: Type, *operands: ir.Value) -> Leaves:
        """Between the second and the third, by the first."""
        condition = self.of(operands[0])
        if condition and len(condition) == 1 and isinstance(condition[0], int):
            return self.of(operands[1] if condition[0] else operands[2])
        return self.leafwise(_FORMULAS[Formula.SELECT], type_, *operands) if _holds_integers(type_) else None

    def leafwise(self, function: Callable[..., int], type_: Type, *operands: ir.Value) -> Leaves:
        known = [leaves for operand in operands if (leaves := self.of(operand))]
        if len(known) < len(operands):
            return None
        result = as_numeric(type_)
        return tuple(
            apply(function, result.scalar, *(leaves[leaf % len(leaves)] for leaves in known))
            for leaf in range(result.count)
        )

    def _call(self, call: ir.IntrinsicCall) -> Leaves:
        intrinsic = call.intrinsic
        if intrinsic.detail is LaneFact.COUNT:
            return (self.wave_size,)
        if intrinsic.detail is LaneFact.INDEX:
            return ([thread % self.wave_size for thread in range(self.count)],)
        if intrinsic.family is Family.REINTERPRET:
            return self.leafwise(int, call.type, *call.arguments)
        if function := intrinsic.compute or _FORMULAS.get(intrinsic.formula):
            return self.leafwise(function, call.type, *call.arguments)
        leaves = self.of(call.arguments[0]) if intrinsic.formula in _REDUCTIONS else None
        return (apply(_REDUCTIONS[intrinsic.formula], BOOL, *leaves),) if leaves else None

    def _load(self, load: ir.Load) -> Leaves:
        path = self._paths.of(load)
        if isinstance(path.root, ir.Global) and path.root.is_constant:
            return self._from_table(load, path)
        if not path.is_exact:
            return None
        leaves = self.variables.get(path.root, {}).get(path.steps)
        return leaves if leaves is None or path.leaves is None else tuple(leaves[leaf] for leaf in path.leaves)

    def _from_table(self, load: ir.Load, path: Path) -> Leaves:
        """Of an element of a constant array of integers or their vectors."""
        element, table = unnamed(load.pointer), path.root
        if (
            not isinstance(element, ir.Element)
            or not isinstance(table, ir.Global)
            or unnamed(element.base) is not table
        ):
            return None
        numbers, width = table.initializer, as_numeric(element.type).count
        if not numbers or not isinstance(table.type, ArrayType):
            return None

        def look_up(index: int, leaf: int) -> int:
            return int(numbers[(index * width + leaf) % len(numbers)])

        index, scalar = self.scalar(element.index), as_numeric(load.type).scalar
        return tuple(apply(look_up, scalar, index, leaf) for leaf in load.picks or range(width))

    def _store(self, path: Path, new: Leaves) -> None:
        if not is_own(path.root):
            return
        contents = self.variables.get(path.root, {})
        old = contents.get(path.steps)
        if not path.is_exact or (new is None and path.leaves is None):
            self._replace(path, {(): None})
            return
        # What has no value yet may as well get this one in every thread.
        is_fresh = not any(path.steps[: len(steps)] == steps for steps in contents) and path.root in self._declared_for
        is_whole = is_fresh or len(self.active) == self._declared_for.get(path.root, self.count)
        leaves = list(old or [None] * (path.width or len(new or ())))
        for number, leaf in enumerate(path.leaves or range(len(leaves))):
            value = new[number] if new else None
            leaves[leaf] = value if is_whole else blend(leaves[leaf], value, self.active, self.count)
        self._replace(path, {(): tuple(leaves)})

    def _copy(self, destination: Path, source: Path) -> None:
        if not is_own(destination.root):
            return
        copied: Contents = {(): None}
        is_whole = len(self.active) == self._declared_for.get(destination.root, self.count)
        if source.is_exact and destination.is_exact and is_whole:
            depth, known = len(source.steps), self.variables.get(source.root, {}).items()
            copied |= {steps[depth:]: leaves for steps, leaves in known if steps[:depth] == source.steps}
        self._replace(destination, copied)

    def _replace(self, path: Path, inner: Contents) -> None:
        """Contents are never changed, so that the two arms of a branch can start from the same."""
        depth, old = len(path.steps), self.variables.get(path.root, {})
        kept = {steps: leaves for steps, leaves in old.items() if steps[:depth] != path.steps}
        self.variables[path.root] = kept | {path.steps + steps: leaves for steps, leaves in inner.items()}
        self.written.append(path.root)


def _holds_integers(type_: Type) -> bool:
    return isinstance(type_, NumericType) and not type_.scalar.is_float
