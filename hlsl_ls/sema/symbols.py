"""What names refer to. A symbol is filled in by the piece that declares it, and never changed by a later one."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, Final
from weakref import WeakValueDictionary

from hlsl_ls.sema.annotations import NO_ANNOTATIONS
from hlsl_ls.sema.types import ERROR, DependentType, StructType, TemplateArgument, TemplateName, Type

if TYPE_CHECKING:
    from collections.abc import Sequence

    from hlsl_ls.builtins import records
    from hlsl_ls.sema.scope import Scope
    from hlsl_ls.sema.templates.cache import Family, Instantiation
    from hlsl_ls.sema.tree import Expression
    from hlsl_ls.source.places import Piece, Place
    from hlsl_ls.syntax import nodes

    BuiltinRecord = (
        tuple[records.Intrinsic, ...]
        | records.ObjectRecord
        | records.StructRecord
        | records.ConstantRecord
        | records.AliasRecord
        | records.VariableRecord
        | records.NamespaceRecord
    )

# The scalars of a constant, flattened; a matrix goes row by row.
Constant = tuple[bool | int | float, ...]

# The name under which every `using namespace` is entered in the table.
USING_DIRECTIVE: Final = "using namespace"


class Storage(Enum):
    LOCAL = "local"
    PARAMETER = "parameter"
    FIELD = "field"
    STATIC = "static"  # At namespace scope, in a struct or in a function.
    GROUPSHARED = "groupshared"
    UNIFORM = "uniform"  # Any other global: a resource, a member of a cbuffer, or one of $Globals.


class Symbol:
    """`place` covers the name, and is None for a built-in. `extent` covers the whole declaration.

    `namespace` is the path of the enclosing namespaces, and `owner` the struct or enum that it is a member of.
    `first` is the earliest declaration of the same thing (a prototype), or the symbol itself.
    `builtin` is the record that a built-in symbol was made from.
    """

    __slots__ = ("annotations", "builtin", "extent", "first", "instantiation", "name", "namespace", "owner", "place")

    def __init__(self, name: str, place: Place | None, namespace: tuple[str, ...] = ()) -> None:
        self.name = name
        self.place = place
        self.extent = place
        self.namespace = namespace
        self.owner: Type | None = None
        self.first: Symbol = self
        self.annotations = NO_ANNOTATIONS
        self.instantiation: Instantiation | None = None
        self.builtin: BuiltinRecord | None = None

    @property
    def qualified_name(self) -> str:
        if self.owner is not None:
            return f"{self.owner}::{self.name}"
        return "::".join((*self.namespace, self.name))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.qualified_name}>"


class Variable(Symbol):
    """A global, local or static member; the base of fields and parameters.

    `type` is plain. `declared_type` keeps matrix orientation (the default applied) and `unorm`: lay out from that one.
    `modifiers` are the keywords as written ("static", "nointerpolation", "precise", "triangle", "vertices", ...).
    `initializer` is converted to `type`; a parameter's is its default argument. Its offsets are in `place.piece`.
    `constant` is the value of a const variable whose initializer folds.
    `is_const` is also true of a uniform with no object in it. `type_place` covers the type as written.
    """

    __slots__ = (
        "buffer",
        "constant",
        "declared_type",
        "initializer",
        "is_const",
        "modifiers",
        "storage",
        "type",
        "type_place",
    )

    def __init__(
        self, name: str, place: Place | None, declared_type: Type, storage: Storage, namespace: tuple[str, ...] = ()
    ) -> None:
        super().__init__(name, place, namespace)
        self.declared_type = declared_type
        self.type = declared_type.plain
        self.type_place = place
        self.storage = storage
        self.modifiers: tuple[str, ...] = ()
        self.is_const = False
        self.initializer: Expression | None = None
        self.constant: Constant | None = None
        self.buffer: Buffer | None = None


class Field(Variable):
    """`index` is its position in `owner.fields`. `bit_width` is None unless it is a bit-field."""

    __slots__ = ("bit_width", "index", "starts_word")

    def __init__(self, name: str, place: Place | None, declared_type: Type, index: int) -> None:
        super().__init__(name, place, declared_type, Storage.FIELD)
        self.index = index
        self.bit_width: int | None = None
        # A bit-field that does not share a word with the one before it, even if there is room.
        self.starts_word = False


class Parameter(Variable):
    """`inout` sets both `is_in` and `is_out`."""

    __slots__ = ("index", "is_in", "is_out")

    def __init__(self, name: str, place: Place | None, declared_type: Type, index: int) -> None:
        super().__init__(name, place, declared_type, Storage.PARAMETER)
        self.index = index
        self.is_in = True
        self.is_out = False


class Buffer(Symbol):
    """A `cbuffer` or `tbuffer`. It is in the table, but no expression can name it. `members` are its uniforms."""

    __slots__ = ("keyword", "members")

    def __init__(self, name: str, place: Place | None, keyword: str, namespace: tuple[str, ...]) -> None:
        super().__init__(name, place, namespace)
        self.keyword = keyword
        self.members: list[Variable] = []


class Function(Symbol):
    """One declaration of a function or method. A prototype has no `block`: `definition_of` finds the one that has.

    A method has an `owner`, and a `this` unless `is_static`. `is_const` is the `const` after its parameters.
    `is_instance` marks what was instantiated, methods of class templates included. An instance or explicit
    specialization of a function template has its `template` and `template_arguments`. A pattern (`is_pattern`)
    has dependent types: it is checked for the editor's sake, and never lowered.
    `scope` is what its body sees around the parameters. Functions whose `overload_key` differs differ in signature.
    """

    __slots__ = (
        "block",
        "declared_return_type",
        "is_const",
        "is_instance",
        "is_pattern",
        "is_static",
        "modifiers",
        "overload_key",
        "parameters",
        "piece",
        "return_type",
        "row_major",
        "scope",
        "template",
        "template_arguments",
        "type_place",
    )

    def __init__(
        self, name: str, place: Place | None, declared_return_type: Type, namespace: tuple[str, ...] = ()
    ) -> None:
        super().__init__(name, place, namespace)
        self.declared_return_type = declared_return_type
        self.return_type = declared_return_type.plain
        self.type_place = place
        self.parameters: tuple[Parameter, ...] = ()
        self.overload_key = 0
        self.modifiers: tuple[str, ...] = ()
        self.is_static = False
        self.is_const = False
        self.is_pattern = False
        self.piece: Piece | None = None
        self.block: nodes.Block | None = None
        self.scope: Scope | None = None
        self.row_major = False
        self.template: Template | None = None
        self.template_arguments: tuple[TemplateArgument, ...] = ()
        self.is_instance = False

    @property
    def has_this(self) -> bool:
        return isinstance(self.owner, StructType) and not self.is_static


class Intrinsics(Symbol):
    """The signatures of a built-in function."""

    __slots__ = ("signatures",)

    def __init__(self, signatures: tuple[records.Intrinsic, ...]) -> None:
        super().__init__(signatures[0].name, None, signatures[0].namespace)
        self.signatures = self.builtin = signatures


class BuiltinTemplate(Symbol):
    """`vector`, `matrix`, or an object type such as `Texture2D`, whose record is then `builtin`."""

    __slots__ = ("as_argument",)

    def __init__(self, name: str, place: Place | None, namespace: tuple[str, ...] = ()) -> None:
        super().__init__(name, place, namespace)
        self.as_argument = TemplateName(self)


class TypeName(Symbol):
    """The name of a struct, class, interface or enum; the base of typedefs."""

    __slots__ = ("type",)

    def __init__(self, name: str, place: Place | None, namespace: tuple[str, ...] = (), type_: Type = ERROR) -> None:
        super().__init__(name, place, namespace)
        self.type = type_


class Typedef(TypeName):
    """A `typedef` or `using X = ...`. Its `type` may be decorated. Its `modifiers` pass to what it declares."""

    __slots__ = ("is_reference", "modifiers")

    def __init__(self, name: str, place: Place | None, namespace: tuple[str, ...], type_: Type) -> None:
        super().__init__(name, place, namespace, type_)
        self.modifiers: tuple[str, ...] = ()
        self.is_reference = False


class Enumerator(Symbol):
    """A named integer: a member of an enum, or a built-in constant."""

    __slots__ = ("type", "value")

    def __init__(self, name: str, place: Place | None, namespace: tuple[str, ...], type_: Type, value: int) -> None:
        super().__init__(name, place, namespace)
        self.type = type_
        self.value = value


class Namespace(Symbol):
    """`path` is the namespace that it names: its own, or an alias's target."""

    __slots__ = ("path",)

    def __init__(self, name: str, place: Place | None, namespace: tuple[str, ...]) -> None:
        super().__init__(name, place, namespace)
        self.path = (*namespace, name)


class UsingDirective(Symbol):
    __slots__ = ("path",)

    def __init__(self, place: Place | None, namespace: tuple[str, ...], path: tuple[str, ...]) -> None:
        super().__init__(USING_DIRECTIVE, place, namespace)
        self.path = path


class UsingDeclaration(Symbol):
    """`using N::f;`. Lookup gives the `targets`, never this."""

    __slots__ = ("targets",)

    def __init__(self, name: str, place: Place | None, namespace: tuple[str, ...], targets: list[Symbol]) -> None:
        super().__init__(name, place, namespace)
        self.targets = targets


class TemplateParameter(Symbol):
    """`typename T` (`value_type` is None) or `int N`.

    `argument` is a DependentType in the pattern, and the actual type or integer in an instance's own copy.
    """

    __slots__ = ("argument", "depth", "index", "value_type")

    def __init__(self, name: str, place: Place | None, value_type: Type | None, index: int) -> None:
        super().__init__(name, place)
        self.index = index
        self.depth = 0  # How many templates lie around its own.
        self.value_type = value_type
        self.argument: TemplateArgument = DependentType(name, self)


class Template(Symbol):
    """A function, class, alias or variable template, or a specialization of one (`specializes` is then set).

    `pattern` is its declaration with dependent types. Instances are declared afresh from `node`, inside `scope`.
    The `name` of an explicit specialization has its arguments, so that one among hundreds is found at once.
    """

    __slots__ = (
        "as_argument",
        "definitions",
        "instances",
        "meanings",
        "node",
        "parameters",
        "pattern",
        "piece",
        "row_major",
        "scope",
        "specialized_for",
        "specializes",
    )

    def __init__(self, name: str, place: Place, node: nodes.Template, scope: Scope) -> None:
        super().__init__(name, place, scope.namespace)
        self.as_argument = TemplateName(self)
        self.piece = place.piece
        self.node = node
        # What the names in its head meant where it stands. Later declarations must not change that for an instance.
        self.meanings: dict[object, Sequence[Symbol]] = {}
        self.scope = scope
        self.row_major = False
        self.parameters: tuple[TemplateParameter, ...] = ()
        self.pattern: Symbol | None = None
        self.specializes: Template | None = None
        self.specialized_for: tuple[TemplateArgument, ...] = ()
        self.instances: WeakValueDictionary[tuple[TemplateArgument, ...], Family] = WeakValueDictionary()
        # For a member that is defined outside its class template: the definition of each instance, if it is this one.
        self.definitions: dict[Symbol, Symbol | None] = {}


def as_argument(template: Symbol) -> TemplateName:
    """The one type that stands for a template, whichever of its declarations is given."""
    first = template.first
    assert isinstance(first, Template | BuiltinTemplate)
    return first.as_argument
