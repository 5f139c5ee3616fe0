"""Resources, constants and buffers, and any variable of a type that SPIR-V lacks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from hlsl_ls.builtins.attributes import IMAGE_FORMATS, SHADER_RECORDS
from hlsl_ls.builtins.records import Category
from hlsl_ls.diagnostics.entries import INVALID_VULKAN_DECLARATION, UNAVAILABLE_IN_VULKAN
from hlsl_ls.diagnostics.rule import Diagnostic, Note
from hlsl_ls.options.options import Options
from hlsl_ls.sema import tree
from hlsl_ls.sema.entries.buffers import loose_uniforms
from hlsl_ls.sema.entries.contents import contained_fields, contained_resources, contained_types
from hlsl_ls.sema.entries.wording import place_of
from hlsl_ls.sema.environment import Program
from hlsl_ls.sema.expressions import evaluate, is_undecided
from hlsl_ls.sema.expressions.shapes import is_object
from hlsl_ls.sema.register_counts import register_class
from hlsl_ls.sema.symbols import Buffer, Storage, Symbol, Variable
from hlsl_ls.sema.types import (
    ArrayType,
    MatrixType,
    NumericType,
    ObjectType,
    ScalarType,
    StructType,
    Type,
    VectorType,
    innermost,
    is_true_matrix,
)

_BLOCK_CATEGORIES = (Category.STRUCTURED_BUFFER, Category.RAW_BUFFER, Category.CONSTANT_BUFFER)
_WITHOUT_BINDING = ("vk::push_constant", *SHADER_RECORDS)
_IMAGE_CATEGORIES = (Category.TEXTURE, Category.TYPED_BUFFER)


def check_globals(program: Program) -> Iterator[Diagnostic]:
    for symbol in program.symbols:
        if isinstance(symbol, Buffer):
            for member in symbol.members:
                yield from _check_matrices(member, member.declared_type)
            yield from _check_order(symbol)
        elif isinstance(symbol, Variable) and symbol.buffer is None:
            problems = problems_of_variable(symbol, symbol.initializer, program.options)
            yield from (_invalid(symbol, problem) for problem in problems)
            yield from _check_attributes(symbol)
            if symbol.storage is Storage.GROUPSHARED:
                yield from _check_matrices(symbol, symbol.declared_type)
    uniforms = loose_uniforms(program)
    for variable in uniforms:
        yield from _check_uniform(variable)
        yield from _check_resource(variable)
    if program.options.bound_registers:
        buffers = [symbol for symbol in program.symbols if isinstance(symbol, Buffer)]
        yield from _check_bound_registers([*buffers, *uniforms], program.options)
    yield from _check_combined_samplers(uniforms)
    push_constants = [variable for variable in uniforms if variable.annotations.attribute("vk::push_constant")]
    for variable in push_constants[1:]:
        notes = (Note(place_of(push_constants[0]), "the first one is here"),)
        attribute = variable.annotations.attribute("vk::push_constant")
        assert attribute
        yield Diagnostic(
            INVALID_VULKAN_DECLARATION, attribute.place, "there may be only one push constant block", notes
        )


def _invalid(symbol: Symbol, message: str) -> Diagnostic:
    return Diagnostic(INVALID_VULKAN_DECLARATION, symbol.place, message)


def problems_of_variable(variable: Variable, initializer: tree.Expression | None, options: Options) -> Iterator[str]:
    """Of a global, or of a local in a function that an entry reaches."""
    type_, element = variable.type, innermost(variable.type)
    if isinstance(initializer, tree.Construct) and any(map(is_array_of_buffers, _with_fields(type_))):
        yield "an array of structured or byte address buffers cannot be initialized from a list"
    if not isinstance(element, ObjectType):
        return
    record = element.record
    if isinstance(type_, ArrayType):
        is_writable = record.category is Category.STRUCTURED_BUFFER and record.resource_class == "UAV"
        if is_writable and isinstance(type_.element, ArrayType):
            yield f"an array of '{element.name}' has only one dimension in Vulkan"
    elif record.category is Category.BUFFER_POINTER and initializer is None:
        yield "a 'vk::BufferPointer' needs an initializer"
    elif record.category in _IMAGE_CATEGORIES and isinstance(element.element, NumericType):
        scalar = element.element.scalar
        if scalar.is_float and scalar.size == 2 and options.targets_vulkan:
            yield f"Vulkan has no images of 16-bit floats; declare the texels of '{variable.name}' as 'float'"


def is_array_of_buffers(type_: Type) -> bool:
    """DXC can only make one as a whole copy of another."""
    element = innermost(type_)
    is_buffer = is_object(element, Category.STRUCTURED_BUFFER) or is_object(element, Category.RAW_BUFFER)
    return is_buffer and isinstance(type_, ArrayType)


def _with_fields(type_: Type) -> list[Type]:
    return [type_, *(field.type for field in contained_fields(type_))]


def _check_attributes(variable: Variable) -> Iterator[Diagnostic]:
    has, is_static = variable.annotations.attribute, "static" in variable.modifiers
    if has("vk::constant_id"):
        yield from _check_specialization_constant(variable)
    if has("vk::input_attachment_index") and is_static:
        yield _invalid(variable, "a subpass input cannot be static")
    if has("vk::ext_builtin_input") and not (is_static and "const" in variable.modifiers):
        yield _invalid(variable, "vk::ext_builtin_input is only for a 'static const' variable")
    if has("vk::ext_builtin_output") and not is_static:
        yield _invalid(variable, "vk::ext_builtin_output is only for a 'static' variable")
    if any(map(has, SHADER_RECORDS)) and not is_object(variable.type, Category.CONSTANT_BUFFER):
        yield _invalid(variable, "a shader record must be a 'cbuffer' or a 'ConstantBuffer'")


def _check_resource(variable: Variable) -> Iterator[Diagnostic]:
    type_, format_ = variable.type, variable.annotations.attribute("vk::image_format")
    if is_object(innermost(type_), Category.FEEDBACK_TEXTURE):
        yield Diagnostic(UNAVAILABLE_IN_VULKAN, variable.place, f"'{innermost(type_)}' is not available under -spirv")
    elif format_ and isinstance(type_, ObjectType) and isinstance(type_.element, NumericType):
        wanted = IMAGE_FORMATS.get(format_.text().lower())
        if wanted and str(type_.element.scalar.plain) != wanted:
            yield _invalid(variable, f"the format '{format_.text()}' needs texels of '{wanted}', not '{type_.element}'")


def _check_order(buffer: Buffer) -> Iterator[Diagnostic]:
    constants = (member for member in buffer.members if not contained_resources(member.type))
    placed = [(offset, member) for member in constants if (offset := member.annotations.packoffset)]
    for (earlier, before), (later, member) in pairwise(placed):
        if later.offset < earlier.offset:
            message = f"under -spirv, members go in the order of their packoffsets: declare this before '{before.name}'"
            yield _invalid(member, message)


def _check_bound_registers(symbols: list[Symbol], options: Options) -> Iterator[Diagnostic]:
    """Once `-fvk-bind-register` is given, it is the only source of bindings."""
    bound = {(each.register_class, each.number, each.space) for each in options.bound_registers}
    for symbol in symbols:
        register = symbol.annotations.register
        if not register_class(symbol) or any(map(symbol.annotations.attribute, _WITHOUT_BINDING)):
            continue
        if register is None:
            yield _invalid(symbol, f"'{symbol.name}' needs a register, since -fvk-bind-register is given")
            continue
        space = (options.auto_binding_space or 0) if register.space is None else register.space
        if (register.kind, register.number, space) not in bound:
            yield _invalid(
                symbol, f"no -fvk-bind-register is given for {register.kind}{register.number}, space {space}"
            )


def _check_combined_samplers(uniforms: list[Variable]) -> Iterator[Diagnostic]:
    combined = [variable for variable in uniforms if variable.annotations.attribute("vk::combinedimagesampler")]
    types = [innermost(variable.type) for variable in combined]
    if types and all(isinstance(each, ObjectType) and each.record.category is Category.SAMPLER for each in types):
        yield _invalid(combined[0], "a combined sampler needs a texture that is marked vk::combinedImageSampler too")


def _check_specialization_constant(variable: Variable) -> Iterator[Diagnostic]:
    initializer = variable.initializer
    if "static" in variable.modifiers:
        yield _invalid(variable, "a specialization constant cannot be static")
    elif isinstance(variable.type, ScalarType) and variable.type.size == 8:
        yield _invalid(variable, f"a specialization constant cannot be of type '{variable.type}'")
    elif initializer is None:
        yield _invalid(variable, "a specialization constant needs a default value")
    elif evaluate(initializer) is None and not is_undecided(initializer):
        yield _invalid(variable, "the default value of a specialization constant must be a constant")


def _check_uniform(variable: Variable) -> Iterator[Diagnostic]:
    type_, annotations = innermost(variable.type), variable.annotations
    parts = contained_types(type_)
    resources = contained_resources(type_)
    is_in_globals = not any(map(annotations.attribute, _WITHOUT_BINDING)) and bool(parts)
    if annotations.attribute("vk::binding") and is_in_globals and all(isinstance(part, NumericType) for part in parts):
        yield _invalid(variable, f"'{variable.name}' goes into $Globals, so it cannot have a vk::binding")
    if annotations.attribute("vk::combinedimagesampler") and not (
        annotations.attribute("vk::binding") or annotations.register
    ):
        yield _invalid(variable, "vk::combinedImageSampler needs a vk::binding or a register")
    if isinstance(type_, StructType) and resources:
        if any(isinstance(part, NumericType) for part in parts):
            yield _invalid(variable, "a global struct cannot hold both resources and other data")
        elif any(resource.record.category in _BLOCK_CATEGORIES for resource in resources):
            yield _invalid(variable, "a global struct cannot hold structured, byte address or constant buffers")
    elif isinstance(type_, ObjectType) and type_.element and not type_.element.is_unknown:
        if type_.record.category is Category.SUBPASS_INPUT and not isinstance(type_.element, ScalarType | VectorType):
            yield _invalid(variable, "a subpass input holds a scalar or a vector")
        elif type_.record.category in _BLOCK_CATEGORIES:
            yield from _check_matrices(variable, type_.element)
    elif not resources:
        yield from _check_matrices(variable, variable.declared_type)


def _check_matrices(variable: Variable, contents: Type) -> Iterator[Diagnostic]:
    """`variable` is a buffer, a member of one, or shared memory."""
    own = [variable] if contents is variable.declared_type else []
    for part in (*own, *contained_fields(contents)):
        type_ = innermost(part.declared_type)
        if isinstance(type_, MatrixType) and is_true_matrix(type_) and not (type_.scalar.is_float or type_.row_major):
            notes = () if part is variable else (Note(place_of(part), f"'{part.name}' is declared here"),)
            message = f"under -spirv, a matrix of integers or bools such as '{part.name}' must be 'row_major'"
            yield Diagnostic(INVALID_VULKAN_DECLARATION, variable.place, message, notes)
            return
