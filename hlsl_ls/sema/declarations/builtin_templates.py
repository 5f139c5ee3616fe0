"""`vector<T, N>`, `matrix<T, R, C>` and objects such as `Texture2D<T>`: which arguments each takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from hlsl_ls.builtins.records import Category, ObjectRecord, TemplateParameter
from hlsl_ls.diagnostics import declarations as rules
from hlsl_ls.sema import types
from hlsl_ls.sema.declarations.builtin_symbols import IS_SAME, MATRIX, VECTOR, truth_type
from hlsl_ls.sema.declarations.elements import object_problem
from hlsl_ls.sema.symbols import BuiltinTemplate, Symbol
from hlsl_ls.sema.types import (
    ERROR,
    ArrayType,
    DependentType,
    EnumType,
    MatrixType,
    ScalarType,
    TemplateArgument,
    Type,
)
from hlsl_ls.syntax import nodes

if TYPE_CHECKING:
    from hlsl_ls.sema.declarations.checker import Checker

_LONGEST_VECTOR: Final = 1024
_LONG_VECTORS_MODEL: Final = (6, 9)

_ELEMENT: Final = TemplateParameter("T", default="float")
_PARAMETERS: Final[dict[Symbol, tuple[TemplateParameter, ...]]] = {
    VECTOR: (_ELEMENT, TemplateParameter("N", False, 4)),
    MATRIX: (_ELEMENT, TemplateParameter("R", False, 4), TemplateParameter("C", False, 4)),
    IS_SAME: (TemplateParameter("T"), TemplateParameter("U")),
}


def apply_builtin_template(checker: Checker, symbol: BuiltinTemplate, name: nodes.Name) -> Type:
    record = symbol.builtin if isinstance(symbol.builtin, ObjectRecord) else None
    arguments = _arguments(checker, record.parameters if record else _PARAMETERS[symbol], name)
    if arguments is None:
        return ERROR
    if any(isinstance(argument, DependentType) for argument in arguments):
        return DependentType(name.text + types.spell_arguments(arguments), record or symbol.name, arguments)
    if symbol is IS_SAME:
        return truth_type(types.same_type(*arguments))
    if record is None:
        return _numeric(checker, arguments, name)
    check_object_model(checker, record, name)
    arguments = tuple(_as_element(checker, each) if isinstance(each, Type) else each for each in arguments)
    if name.arguments and (problem := object_problem(checker, record, arguments[: len(name.arguments)])):
        written = name.arguments[0]
        if not _is_bare_template(checker, written):
            checker.report_at(rules.INVALID_ELEMENT_TYPE, written, problem)
            return ERROR
        checker.advise(rules.INVALID_ELEMENT_TYPE, written.start, written.end, problem)
    return types.object_of(record, arguments)


def _is_bare_template(checker: Checker, node: nodes.TemplateArgument) -> bool:
    """As in `RWBuffer<Texture2D>`, where DXC forgets to look at the element."""
    if not isinstance(node, nodes.Name) or node.arguments is not None or checker.dialect.legacy_declarations:
        return False
    return any(isinstance(symbol, BuiltinTemplate) for symbol in checker.find(node))


def _as_element(checker: Checker, type_: Type) -> Type:
    """Except under -spirv, DXC forgets the orientation of a matrix that is an object's element: only -Zpr decides."""
    if isinstance(type_, MatrixType) and (type_.row_major is None or not checker.options.spirv):
        return types.matrix_of(type_.scalar, type_.rows, type_.columns, checker.options.row_major or None)
    if isinstance(type_, ArrayType):
        return types.array_of(_as_element(checker, type_.element), type_.length)
    return checker.complete(type_)


def check_object_model(checker: Checker, record: ObjectRecord, name: nodes.Name) -> None:
    if record.category is Category.HIT_OBJECT and checker.options.shader_model < record.model:
        major, minor = record.model
        checker.report_at(rules.UNAVAILABLE_TYPE, name, f"'{record.qualified_name}' needs shader model {major}.{minor}")


def _arguments(
    checker: Checker, parameters: Sequence[TemplateParameter], name: nodes.Name
) -> tuple[TemplateArgument, ...] | None:
    written = name.arguments or ()
    arguments = [checker.template_argument(node) for node in written]
    if ERROR in arguments:
        return None
    if checker.dialect.legacy_declarations and name.text in ("vector", "matrix") and 0 < len(written) < len(parameters):
        message = f"'{name.text}' needs all {len(parameters)} of its arguments, or none"
        checker.report_at(rules.INVALID_TEMPLATE_ARGUMENTS, name, message)
        return None
    for index, (node, argument) in enumerate(zip(written, arguments, strict=True)):
        parameter = parameters[min(index, len(parameters) - 1)]
        if index >= len(parameters) and not parameter.variadic:
            problem = f"too many template arguments for '{name.text}'"
        elif isinstance(argument, DependentType) or parameter.is_type == isinstance(argument, Type):
            continue
        else:
            problem = f"argument {index + 1} of '{name.text}' must be {'a type' if parameter.is_type else 'an integer'}"
        checker.report_at(rules.INVALID_TEMPLATE_ARGUMENTS, node, problem)
        return None
    for parameter in parameters[len(arguments) :]:
        if parameter.default is not None:
            default = parameter.default
            arguments.append(checker.builtin_type(default) if isinstance(default, str) else default)
        elif not parameter.variadic:
            message = f"too few template arguments for '{name.text}': '{parameter.name}' is missing"
            checker.report_at(rules.INVALID_TEMPLATE_ARGUMENTS, name, message)
            return None
    return tuple(arguments)


def _numeric(checker: Checker, arguments: tuple[TemplateArgument, ...], name: nodes.Name) -> Type:
    scalar, written = arguments[0], name.arguments or ()
    sizes = [size for size in arguments if isinstance(size, int)]
    if isinstance(scalar, EnumType):
        scalar = scalar.underlying
    if not isinstance(scalar, ScalarType):
        checker.report_at(
            rules.INVALID_ELEMENT_TYPE, written[0], f"'{scalar}' cannot be used where a scalar is required"
        )
        return ERROR
    most = _LONGEST_VECTOR if len(sizes) == 1 and checker.options.shader_model >= _LONG_VECTORS_MODEL else 4
    for size, node in zip(sizes, written[1:], strict=False):
        if not 1 <= size <= most:
            hint = "; longer vectors need shader model 6.9" if len(sizes) == 1 and most == 4 < size else ""
            checker.report_at(rules.INVALID_DIMENSION, node, f"size {size} is not between 1 and {most}{hint}")
            return ERROR
    return types.vector_of(scalar, sizes[0]) if len(sizes) == 1 else types.matrix_of(scalar, sizes[0], sizes[1])
