"""`vector<T, N>`, `matrix<T, R, C>` and objects such as `Texture2D<T>`: which arguments each takes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Final

from hlsl_ls.builtins.records import Category, ObjectRecord, TemplateParameter
from hlsl_ls.diagnostics import declarations as rules
from hlsl_ls.sema import types
from hlsl_ls.sema.declarations.builtin_symbols import IS_SAME, MATRIX, VECTOR, truth_type
from hlsl_ls.sema.symbols import BuiltinTemplate, Symbol
from hlsl_ls.sema.types import (
    ERROR,
    ArrayType,
    DependentType,
    EnumType,
    MatrixType,
    NumericType,
    ObjectType,
    ScalarType,
    StructType,
    TemplateArgument,
    Type,
    VectorType,
)

if TYPE_CHECKING:
    from hlsl_ls.sema.declarations.checker import Checker
    from hlsl_ls.syntax import nodes

_LONGEST_VECTOR: Final = 1024
_LONG_VECTORS_MODEL: Final = (6, 9)
_TYPED_ELEMENT_BYTES: Final = 16
_FORCE_OMM_2_STATE: Final = 0x400
_ALLOW_OPACITY_MICROMAPS: Final = 0x1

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
    if name.arguments and (problem := _object_problem(checker, record, arguments[: len(name.arguments)])):
        checker.report_at(rules.INVALID_ELEMENT_TYPE, name.arguments[0], problem)
        return ERROR
    return types.object_of(record, arguments)


def _as_element(checker: Checker, type_: Type) -> Type:
    """DXC forgets the orientation of a matrix that is an object's element: only -Zpr decides."""
    if isinstance(type_, MatrixType):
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


def parts(type_: Type, with_bases: bool = True) -> Iterator[Type]:
    """The distinct types in a type, through arrays and fields."""
    pending, seen = [type_], set()
    while pending:
        part = types.innermost(pending.pop())
        if part not in seen:
            seen.add(part)
            yield part
            if isinstance(part, StructType):
                fields = part.all_fields() if with_bases else part.fields
                pending += dict.fromkeys([field.type for field in fields])


def _is_hit_object(type_: ObjectType) -> bool:
    return type_.record.category is Category.HIT_OBJECT


def _is_opaque(type_: ObjectType) -> bool:
    return type_.record.category not in (Category.BUFFER_POINTER, Category.INLINE_SPIRV)


def misplaced_part(
    type_: Type, where: str, long_vectors: bool = True, refuses: Callable[[ObjectType], bool] = _is_hit_object
) -> str | None:
    """Says what in `type_` may not be stored in `where`."""
    for part in parts(type_):
        if isinstance(part, ObjectType) and refuses(part):
            return f"object '{part}' is not allowed in {where}"
        if not long_vectors and isinstance(part, VectorType) and part.count > 4:
            return f"vectors of over 4 elements are not supported in {where}"
    return None


def _object_problem(checker: Checker, record: ObjectRecord, arguments: tuple[TemplateArgument, ...]) -> str | None:
    category, element = record.category, arguments[0]
    if category is Category.RAY_QUERY:
        return _ray_query_problem(checker, [flags for flags in arguments if isinstance(flags, int)])
    if not isinstance(element, Type) or category in (Category.INLINE_SPIRV, Category.BUFFER_POINTER):
        return None
    if isinstance(element, StructType) and not element.is_complete:
        return f"'{element}' is declared but not defined"
    if element in (types.VOID, types.STRING):
        return f"'{element}' cannot be used as a type parameter"
    if category is Category.CONSTANT_BUFFER:
        if not isinstance(element, StructType | ObjectType):
            return f"'{element}' cannot be used where a struct or class is required"
        return misplaced_part(element, "constant buffers", long_vectors=False)
    if category in (Category.NODE_INPUT, Category.NODE_OUTPUT, Category.NODE_OUTPUT_RECORDS):
        return _node_record_problem(record, element)
    long_vectors = category not in (Category.PATCH, Category.STREAM)
    # DXC does not look for resources in bases.
    for part in parts(element, with_bases=False):
        if isinstance(part, ObjectType) and _is_opaque(part):
            return f"object '{part}' is not allowed in '{record.name}'"
    if problem := misplaced_part(element, f"'{record.name}'", long_vectors):
        return problem
    if category is Category.PATCH and isinstance(arguments[-1], int) and arguments[-1] <= 0:
        return f"{record.name} element count must be greater than 0"
    if category in (Category.TEXTURE, Category.TYPED_BUFFER):
        return _typed_element_problem(element)
    if category is Category.SUBPASS_INPUT and not isinstance(element, ScalarType | VectorType):
        return f"the element of '{record.name}' must be a scalar or a vector"
    return None


def _typed_element_problem(element: Type) -> str | None:
    if not isinstance(element, ScalarType | VectorType | EnumType):
        return "elements of typed buffers and textures must be scalars or vectors"
    if isinstance(element, NumericType) and (
        element.count > 4 or element.count * element.scalar.size > _TYPED_ELEMENT_BYTES
    ):
        return "elements of typed buffers and textures must fit in four 32-bit quantities"
    return None


def _node_record_problem(record: ObjectRecord, element: Type) -> str | None:
    if not isinstance(element, StructType):
        return f"'{element}' is not valid as a node record type: a struct or class is required"
    if all(isinstance(part, StructType) for part in parts(element)):
        return f"record used in {record.name} may not have zero size"
    return misplaced_part(element, "node records", long_vectors=False, refuses=_is_opaque)


def _ray_query_problem(checker: Checker, flags: list[int]) -> str | None:
    ray_flags, query_flags = (*flags, 0)[:2]
    if query_flags and checker.options.shader_model < (6, 9):
        return "RayQuery flags need shader model 6.9"
    if ray_flags & _FORCE_OMM_2_STATE and not query_flags & _ALLOW_OPACITY_MICROMAPS:
        return "RAY_FLAG_FORCE_OMM_2_STATE needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS as the second argument"
    return None
