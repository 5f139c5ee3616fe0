"""The types of HLSL. Each exists once, so compare with `is`, and build them only with `vector_of` and its kin.

`row_major`, `column_major`, `unorm` and `snorm` decorate a type without making it another one. They appear only in a
symbol's `declared_type` and in an object's arguments. `plain` drops them, and expressions have plain types.
`const` belongs to a variable, not to its type. Typedefs are resolved away.
"""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, Any, Final, TypeVar
from weakref import WeakValueDictionary
from zlib import crc32

if TYPE_CHECKING:
    from hlsl_ls.builtins.records import ObjectRecord
    from hlsl_ls.diagnostics.rule import Diagnostic
    from hlsl_ls.sema.expressions.shapes import Contents
    from hlsl_ls.sema.layout import Layout, Packing
    from hlsl_ls.sema.symbols import Field, Symbol, Template, TypeName

_LONGEST_SPELLING: Final = 1000
_Compound = TypeVar("_Compound", bound="Type")


class ScalarKind(Enum):
    BOOL = "bool"
    SIGNED = "signed"
    UNSIGNED = "unsigned"
    FLOAT = "float"


class Type:
    """`str(type)` is its spelling in HLSL."""

    __slots__ = ("__weakref__", "_compounds", "plain")

    # True of the error type and of dependent types, which every check accepts in silence.
    is_unknown = False

    def __init__(self) -> None:
        self.plain: Type = self
        self._compounds: WeakValueDictionary[object, Any] | None = None

    def __repr__(self) -> str:
        return f"<{self}>"


class SpecialType(Type):
    """`void` or `string`."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def __str__(self) -> str:
        return self.name


class ErrorType(Type):
    __slots__ = ()
    is_unknown = True

    def __str__(self) -> str:
        return "<error>"


class NumericType(Type):
    """A scalar, vector or matrix: `count` elements of type `scalar`."""

    __slots__ = ("count", "scalar")
    scalar: ScalarType
    count: int


class ScalarType(NumericType):
    """`bits` is the precision of arithmetic, `size` the bytes in a buffer: 16 and 4 for `min16float`."""

    __slots__ = (
        "bits",
        "is_float",
        "is_integer",
        "is_literal",
        "is_min_precision",
        "is_packed",
        "kind",
        "name",
        "norm",
        "promoted_from",
        "size",
    )
    plain: ScalarType

    def __init__(self, name: str, kind: ScalarKind, bits: int, size: int, norm: str | None = None) -> None:
        super().__init__()
        self.scalar = self
        self.count = 1
        self.name = name
        self.kind = kind
        self.bits = bits
        self.size = size
        self.norm = norm
        self.promoted_from: ScalarType | None = None
        self.is_float = kind is ScalarKind.FLOAT
        self.is_integer = kind in (ScalarKind.SIGNED, ScalarKind.UNSIGNED)
        self.is_literal = name.startswith("literal")
        self.is_min_precision = name.startswith("min")
        self.is_packed = name.endswith("packed")

    def __str__(self) -> str:
        return f"{self.norm} {self.name}" if self.norm else self.name


class VectorType(NumericType):
    __slots__ = ()
    plain: VectorType

    def __init__(self, scalar: ScalarType, count: int) -> None:
        super().__init__()
        self.scalar = scalar
        self.count = count

    def __str__(self) -> str:
        if self.count > 4 or self.scalar.is_literal:
            return f"vector<{self.scalar}, {self.count}>"
        return f"{self.scalar}{self.count}"


class MatrixType(NumericType):
    """`row_major` is None where nothing says. In a `declared_type`, -Zpr and `#pragma pack_matrix` are applied."""

    __slots__ = ("columns", "row_major", "rows")
    plain: MatrixType

    def __init__(self, scalar: ScalarType, rows: int, columns: int, row_major: bool | None) -> None:
        super().__init__()
        self.scalar = scalar
        self.count = rows * columns
        self.rows = rows
        self.columns = columns
        self.row_major = row_major

    def __str__(self) -> str:
        prefix = {None: "", True: "row_major ", False: "column_major "}[self.row_major]
        if self.scalar.is_literal:
            return f"{prefix}matrix<{self.scalar}, {self.rows}, {self.columns}>"
        return f"{prefix}{self.scalar}{self.rows}x{self.columns}"


class ArrayType(Type):
    """`length` is None for `T[]`. `T a[2][3]` is an array of 2 arrays of 3."""

    __slots__ = ("element", "length")

    def __init__(self, element: Type, length: int | None) -> None:
        super().__init__()
        self.element = element
        self.length = length

    def __str__(self) -> str:
        suffix = ""
        inner: Type = self
        while isinstance(inner, ArrayType):
            suffix += "[]" if inner.length is None else f"[{inner.length}]"
            inner = inner.element
        return f"{inner}{suffix}"


class StructType(Type):
    """A struct, class or interface; also a built-in struct, or an instance of a class template.

    `fields` are its own non-static fields, which follow those of `base`. `members` holds everything it declares, by
    name: fields, methods (operators as `operator+`, `operator[]`, `operator()`), static variables, types, templates.
    An anonymous `struct {…};` is `embedded_in` a nameless field, and its fields are members of the outer struct too.
    One that is nested in an instance has its diagnostics `withheld` until something needs its members.
    """

    __slots__ = (
        "_spelt_arguments",
        "base",
        "contents",
        "embedded_in",
        "fields",
        "has_unknown_base",
        "interfaces",
        "is_complete",
        "keyword",
        "layouts",
        "members",
        "nested_fields",
        "symbol",
        "template",
        "template_arguments",
        "withheld",
    )

    def __init__(self, symbol: TypeName, keyword: str = "struct") -> None:
        super().__init__()
        self.symbol = symbol
        self.keyword = keyword
        self.base: StructType | None = None
        self.interfaces: tuple[StructType, ...] = ()
        self.has_unknown_base = False
        self.nested_fields = 0  # At any depth, with an array's element counted once.
        self.embedded_in: Field | None = None
        self.fields: list[Field] = []
        self.members: dict[str, list[Symbol]] = {}
        self.is_complete = False
        self.template: Template | None = None
        self.template_arguments: tuple[TemplateArgument, ...] = ()
        self.withheld: tuple[Diagnostic, ...] = ()
        self._spelt_arguments = ""
        # Worked out on demand once it is complete. Else structs that each hold two of the one before would take
        # exponential time.
        self.contents: Contents | None = None
        self.layouts: dict[Packing, Layout] = {}

    @property
    def name(self) -> str:
        return self.symbol.name

    def all_fields(self) -> list[Field]:
        """The fields in memory order, inherited ones first."""
        return self.base.all_fields() + self.fields if self.base else self.fields

    def find(self, name: str) -> list[Symbol]:
        """The members with this name, here or in the nearest base that has one."""
        found = self.members.get(name)
        if found:
            return found
        for parent in (self.base, *self.interfaces):
            if parent and (found := parent.find(name)):
                return found
        return []

    def derives_from(self, other: Type) -> bool:
        return any(parent is other or parent.derives_from(other) for parent in (self.base, *self.interfaces) if parent)

    def __str__(self) -> str:
        name = self.symbol.qualified_name if self.name else f"(anonymous {self.keyword})"
        if self.template_arguments and not self._spelt_arguments:
            self._spelt_arguments = spell_arguments(self.template_arguments)
        return name + self._spelt_arguments


class EnumType(Type):
    __slots__ = ("is_scoped", "members", "symbol", "underlying")

    def __init__(self, symbol: TypeName, underlying: ScalarType, is_scoped: bool) -> None:
        super().__init__()
        self.symbol = symbol
        self.underlying = underlying
        self.is_scoped = is_scoped
        self.members: dict[str, list[Symbol]] = {}

    def __str__(self) -> str:
        return self.symbol.qualified_name if self.symbol.name else "(anonymous enum)"


class ObjectType(Type):
    """A built-in object such as `Texture2D<float4>`, with default arguments filled in. Compare with `same_type`."""

    __slots__ = ("arguments", "record")

    def __init__(self, record: ObjectRecord, arguments: tuple[TemplateArgument, ...]) -> None:
        super().__init__()
        self.record = record
        self.arguments = arguments

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def element(self) -> Type | None:
        """The first argument, made plain, if it is a type."""
        first = self.arguments[0] if self.arguments else None
        return first.plain if isinstance(first, Type) else None

    def __str__(self) -> str:
        return self.record.qualified_name + spell_arguments(self.arguments)


class DependentType(Type):
    """A type or a value that waits for a template's arguments. It occurs only in patterns, never in instances.

    `shape` tells deduction how it was built from `arguments`: a TemplateParameter (no arguments), "vector", "matrix",
    "array", "const", "applied" (a template template parameter, then its arguments),
    an object's record, a class Template, or None where nothing can be deduced.
    """

    __slots__ = ("arguments", "shape", "spelling")
    is_unknown = True

    def __init__(self, spelling: str, shape: object = None, arguments: tuple[TemplateArgument, ...] = ()) -> None:
        super().__init__()
        self.spelling = spelling
        self.shape = shape
        self.arguments = arguments

    def __str__(self) -> str:
        return self.spelling


class TemplateName(Type):
    """A template itself, as the argument of a template template parameter. See `symbols.as_argument`."""

    __slots__ = ("template",)

    def __init__(self, template: Symbol) -> None:
        super().__init__()
        self.template = template

    def __str__(self) -> str:
        return self.template.qualified_name


class QualifiedType(Type):
    """`const T` or a reference, which exist only as the argument of a class, alias or variable template."""

    __slots__ = ("inner", "is_const", "is_reference")

    def __init__(self, inner: Type, is_const: bool, is_reference: bool) -> None:
        super().__init__()
        self.inner = inner
        self.is_const = is_const
        self.is_reference = is_reference

    @classmethod
    def of(cls, inner: Type, is_const: bool, is_reference: bool = False) -> Type:
        if inner is ERROR or not (is_const or is_reference):
            return inner
        if inner.is_unknown:
            return DependentType(f"const {inner}", "const", (inner,))
        parts = (inner.plain, is_const, is_reference)
        return interned(cls(*parts), cls, parts)

    def __str__(self) -> str:
        return f"{'const ' * self.is_const}{self.inner}{' &' * self.is_reference}"


TemplateArgument = Type | int

# The length of `T[]`, as an argument of a DependentType.
UNSIZED: Final = -1

ERROR: Final = ErrorType()
DEPENDENT: Final = DependentType("<dependent>")
VOID: Final = SpecialType("void")
STRING: Final = SpecialType("string")
SPECIAL_TYPES: Final = {"void": VOID, "string": STRING}

BOOL: Final = ScalarType("bool", ScalarKind.BOOL, 1, 4)
INT: Final = ScalarType("int", ScalarKind.SIGNED, 32, 4)
UINT: Final = ScalarType("uint", ScalarKind.UNSIGNED, 32, 4)
INT16: Final = ScalarType("int16_t", ScalarKind.SIGNED, 16, 2)
UINT16: Final = ScalarType("uint16_t", ScalarKind.UNSIGNED, 16, 2)
INT64: Final = ScalarType("int64_t", ScalarKind.SIGNED, 64, 8)
UINT64: Final = ScalarType("uint64_t", ScalarKind.UNSIGNED, 64, 8)
# Without -enable-16bit-types `half` is HALF: a 32-bit float that overloads apart from `float`. With it, FLOAT16.
HALF: Final = ScalarType("half", ScalarKind.FLOAT, 32, 4)
FLOAT16: Final = ScalarType("float16_t", ScalarKind.FLOAT, 16, 2)
FLOAT: Final = ScalarType("float", ScalarKind.FLOAT, 32, 4)
DOUBLE: Final = ScalarType("double", ScalarKind.FLOAT, 64, 8)
MIN10FLOAT: Final = ScalarType("min10float", ScalarKind.FLOAT, 16, 4)
MIN16FLOAT: Final = ScalarType("min16float", ScalarKind.FLOAT, 16, 4)
MIN12INT: Final = ScalarType("min12int", ScalarKind.SIGNED, 16, 4)
MIN16INT: Final = ScalarType("min16int", ScalarKind.SIGNED, 16, 4)
MIN16UINT: Final = ScalarType("min16uint", ScalarKind.UNSIGNED, 16, 4)
INT8_PACKED: Final = ScalarType("int8_t4_packed", ScalarKind.UNSIGNED, 32, 4)
UINT8_PACKED: Final = ScalarType("uint8_t4_packed", ScalarKind.UNSIGNED, 32, 4)
LITERAL_INT: Final = ScalarType("literal int", ScalarKind.SIGNED, 64, 8)
LITERAL_FLOAT: Final = ScalarType("literal float", ScalarKind.FLOAT, 64, 8)


def _promoted(scalar: ScalarType) -> ScalarType:
    promoted = ScalarType(scalar.name, scalar.kind, 16, 2)
    promoted.is_min_precision, promoted.promoted_from = False, scalar
    return promoted


# With -enable-16bit-types each min-precision type is exactly 16 bits wide, yet it still overloads as itself.
PROMOTED: Final = {scalar: _promoted(scalar) for scalar in (MIN10FLOAT, MIN16FLOAT, MIN12INT, MIN16INT, MIN16UINT)}

_ALWAYS: Final = (BOOL, INT, UINT, INT64, UINT64, FLOAT, DOUBLE, INT8_PACKED, UINT8_PACKED)
_COMMON_NAMES: Final = {scalar.name: scalar for scalar in _ALWAYS} | {
    "dword": UINT,
    "int32_t": INT,
    "uint32_t": UINT,
    "float32_t": FLOAT,
    "float64_t": DOUBLE,
}
_NAMES_WITHOUT_16BIT: Final = _COMMON_NAMES | {
    scalar.name: scalar for scalar in (HALF, MIN10FLOAT, MIN16FLOAT, MIN12INT, MIN16INT, MIN16UINT)
}
_NAMES_WITH_16BIT: Final = (
    _COMMON_NAMES | {scalar.name: scalar for scalar in (FLOAT16, INT16, UINT16, *PROMOTED.values())} | {"half": FLOAT16}
)

_normalized: dict[tuple[ScalarType, str], ScalarType] = {}
_vectors: dict[tuple[ScalarType, int], VectorType] = {}
_matrices: dict[tuple[ScalarType, int, int, bool | None], MatrixType] = {}


def scalar_names(native_16_bit: bool) -> dict[str, ScalarType]:
    """What each scalar type's name means, with or without -enable-16bit-types."""
    return _NAMES_WITH_16BIT if native_16_bit else _NAMES_WITHOUT_16BIT


def normalized(scalar: ScalarType, norm: str) -> ScalarType:
    """`unorm float` or `snorm float`."""
    scalar = scalar.plain
    found = _normalized.get((scalar, norm))
    if found is None:
        found = _normalized[scalar, norm] = ScalarType(scalar.name, scalar.kind, scalar.bits, scalar.size, norm)
        found.plain = scalar
    return found


def vector_of(scalar: ScalarType, count: int) -> VectorType:
    found = _vectors.get((scalar, count))
    if found is None:
        found = _vectors[scalar, count] = VectorType(scalar, count)
        found.plain = vector_of(scalar.plain, count)
    return found


def matrix_of(scalar: ScalarType, rows: int, columns: int, row_major: bool | None = None) -> MatrixType:
    key = (scalar, rows, columns, row_major)
    found = _matrices.get(key)
    if found is None:
        found = _matrices[key] = MatrixType(*key)
        found.plain = matrix_of(scalar.plain, rows, columns)
    return found


def _compounds_of(part: Type) -> WeakValueDictionary[object, Any]:
    """The types made of this one, for as long as something else has them."""
    if part._compounds is None:
        part._compounds = WeakValueDictionary()
    return part._compounds


def array_of(element: Type, length: int | None) -> ArrayType:
    known = _compounds_of(element)
    found: ArrayType | None = known.get(length)
    if found is None:
        found = known[length] = ArrayType(element, length)
        found.plain = array_of(element.plain, length)
    return found


def object_of(record: ObjectRecord, arguments: tuple[TemplateArgument, ...] = ()) -> ObjectType:
    return interned(ObjectType(record, arguments), record.qualified_name, arguments)


def interned(new: _Compound, kind: object, parts: tuple[TemplateArgument, ...]) -> _Compound:
    """The one type of this kind that is made of these parts, which is `new` if there is none yet.

    It is remembered by a part that users declared, and so goes with that. A table of our own would keep a struct for
    ever if one of its methods named the type.
    """
    declared = (part for part in parts if isinstance(part, Type) and not isinstance(part, NumericType | SpecialType))
    known: _Compound = _compounds_of(next(declared, VOID)).setdefault((kind, parts), new)
    return known


def with_scalar(shape: NumericType, scalar: ScalarType) -> NumericType:
    """A scalar, vector or matrix of the same dimensions as `shape`."""
    if isinstance(shape, VectorType):
        return vector_of(scalar, shape.count)
    if isinstance(shape, MatrixType):
        return matrix_of(scalar, shape.rows, shape.columns, shape.row_major)
    return scalar


def is_true_matrix(type_: Type) -> bool:
    """To SPIR-V, a matrix with one row or column is a vector."""
    return isinstance(type_, MatrixType) and 1 not in (type_.rows, type_.columns)


def is_unsized(type_: Type) -> bool:
    return isinstance(type_, ArrayType) and type_.length is None


def innermost(type_: Type) -> Type:
    """The type without its array dimensions."""
    while isinstance(type_, ArrayType):
        type_ = type_.element
    return type_


def same_type(left: TemplateArgument, right: TemplateArgument) -> bool:
    """Like `is`, but blind to decorations, even inside an object's arguments."""
    if isinstance(left, int) or isinstance(right, int):
        return left == right
    if left.plain is right.plain:
        return True
    if isinstance(left, ObjectType) and isinstance(right, ObjectType):
        return left.record is right.record and all(map(same_type, left.arguments, right.arguments))
    if isinstance(left, ArrayType) and isinstance(right, ArrayType):
        return left.length == right.length and same_type(left.element, right.element)
    return False


def spell_arguments(arguments: tuple[TemplateArgument, ...]) -> str:
    text = ", ".join(map(str, arguments))
    if len(text) > _LONGEST_SPELLING:
        # Nesting can double the length at each level. The checksum keeps the names of different types apart.
        text = f"{text[: _LONGEST_SPELLING // 2]}...{crc32(text.encode()):08x}"
    return f"<{text}>" if arguments else ""


def wrapped(value: int, type_: Type) -> int:
    """`value` converted to an integer type."""
    scalar = type_.underlying if isinstance(type_, EnumType) else type_
    if not isinstance(scalar, ScalarType):
        return value
    if scalar is BOOL:
        return int(value != 0)
    half = 1 << scalar.bits - 1 if scalar.kind is ScalarKind.SIGNED else 0
    return (value + half) % (1 << scalar.bits) - half
