"""What there is to say about each kind of referent: for hover, and for the documentation of a completion."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from hlsl_ls.analysis.macro_index import MacroUse
from hlsl_ls.builtins import overloads, semantics
from hlsl_ls.builtins.attributes import AttributeRecord
from hlsl_ls.builtins.records import Intrinsic
from hlsl_ls.ide import layouts, referents, spelling, vocabulary, vulkan
from hlsl_ls.ide.availability import first_available, requirements, why_unavailable
from hlsl_ls.ide.comments import doc_comment, laid_out
from hlsl_ls.ide.markup import Block, Code, Prose, Text
from hlsl_ls.ide.referents import Referent
from hlsl_ls.ide.snapshot import Snapshot
from hlsl_ls.options.profiles import FIRST_DXIL_MODEL
from hlsl_ls.preprocess.events import Include
from hlsl_ls.preprocess.preprocessor import COMMAND_LINE
from hlsl_ls.sema import symbols, tree
from hlsl_ls.sema.effects.model import StateWord, has_byte_offsets
from hlsl_ls.sema.symbols import Function, Intrinsics, Symbol, Variable
from hlsl_ls.sema.types import MatrixType, NumericType, ObjectType, ScalarKind, StructType, Type, innermost

_MOST_OVERLOADS = 48
_MOST_CHARACTERS = 2000
_MATRIX = re.compile(r"\dx\d")
_SCALAR_KINDS = {
    ScalarKind.SIGNED: "a signed integer",
    ScalarKind.UNSIGNED: "an unsigned integer",
    ScalarKind.FLOAT: "a floating-point number",
}


def describe(snapshot: Snapshot, referent: Referent) -> list[Block]:
    return _DESCRIBERS[type(referent)](snapshot, referent)


def comment_of(snapshot: Snapshot, symbol: Symbol) -> list[Block]:
    """Its own doc comment, or its prototype's or its template's."""
    template = symbol.template if isinstance(symbol, Function) else None
    for declared in filter(None, (symbol, symbol.first, template)):
        name = snapshot.location_of(declared)
        extent = name and snapshot.extent_of_symbol(declared, name)
        if extent and (comment := doc_comment(extent.file.text, extent.start, extent.end)):
            return laid_out(comment)
    return []


def about_intrinsic(snapshot: Snapshot, intrinsic: Intrinsic) -> list[Block]:
    lacking = why_unavailable(intrinsic, snapshot.options)
    warning: list[Block] = [Text(f"Not available here: it {lacking}.")] if lacking else []
    return [Prose(intrinsic.doc), Text(requirements(intrinsic, snapshot.options)), *warning]


def about_builtin_type(type_: Type) -> list[Block]:
    if not isinstance(type_, NumericType):
        return [Prose(vocabulary.KEYWORDS.get(str(type_), "Text, which only attributes and `printf` take."))]
    scalar = type_.scalar
    precision = f"{'at least ' * scalar.is_min_precision}{scalar.bits} bits"
    element = "true or false" if scalar.kind is ScalarKind.BOOL else f"{_SCALAR_KINDS[scalar.kind]} of {precision}"
    if isinstance(type_, MatrixType):
        return [Text(f"{type_.rows} rows by {type_.columns} columns. Each element is {element}.")]
    return [Text(f"{element.capitalize()}." if type_ is scalar else f"{type_.count} components, each {element}.")]


def _named(snapshot: Snapshot, named: referents.Named) -> list[Block]:
    symbol = named.symbol
    if isinstance(symbol, Intrinsics):
        return _intrinsics(snapshot, named, symbol.signatures)
    blocks: list[Block] = [Code(_cut(spelling.declaration(snapshot, symbol))), *comment_of(snapshot, symbol)]
    if doc := symbol.doc if isinstance(symbol, StateWord) else getattr(symbol.builtin, "doc", None):
        blocks.append(Prose(doc))
    elif isinstance(symbol, symbols.Typedef) and symbol.place is None:
        blocks += about_builtin_type(symbol.type)
    if isinstance(symbol, Variable):
        blocks += _resolved_type(snapshot, symbol)
    if isinstance(symbol, Variable | symbols.Buffer | Function):
        blocks += vulkan.about_place(snapshot, symbol)
    return blocks + layout_blocks(snapshot, symbol)


def layout_blocks(snapshot: Snapshot, symbol: Symbol) -> list[Block]:
    if not has_byte_offsets(snapshot.unit):
        return []
    options = snapshot.options
    if isinstance(symbol, symbols.Buffer):
        return layouts.buffer_table(symbol, options)
    struct = symbol.type if isinstance(symbol, symbols.TypeName) else symbol.owner
    if isinstance(struct, StructType) and layouts.is_stage_data(struct, snapshot.unit.symbols):
        return []
    if isinstance(symbol, symbols.TypeName) and isinstance(struct, StructType):
        return layouts.struct_tables(struct, options)
    if not isinstance(symbol, Variable):
        return []
    blocks, element = layouts.member_position(symbol, options), innermost(symbol.type)
    if isinstance(element, ObjectType) and isinstance(element.element, StructType):
        blocks += layouts.contents_table(element, element.element, options)
    return blocks


def _resolved_type(snapshot: Snapshot, variable: Variable) -> list[Block]:
    """If it is written under another name."""
    element = innermost(variable.type)
    written = snapshot.written(variable.type_place).replace(" ", "")
    if written and not element.is_unknown and str(element).partition("<")[0].rpartition("::")[2] not in written:
        return [Text(f"Type: {variable.type}")]
    return []


def _intrinsics(snapshot: Snapshot, named: referents.Named, signatures: Sequence[Intrinsic]) -> list[Block]:
    call = named.intrinsic_call
    if call is not None and call.intrinsic in signatures:
        return [Code(chosen_overload(call).wrapped()), *about_intrinsic(snapshot, call.intrinsic)]
    generated = [str(each) for one in signatures for each in overloads.overloads(one, snapshot.options.native_16_bit)]
    listed = [each for each in generated if not _MATRIX.search(each)] if len(generated) > _MOST_OVERLOADS else generated
    listed = listed[:_MOST_OVERLOADS] or [str(overloads.generic(one)) for one in signatures]
    if len(generated) > len(listed):
        listed.append(f"// and {len(generated) - len(listed)} more")
    return [*about_intrinsic(snapshot, first_available(signatures, snapshot.options)), Code("\n".join(listed))]


def chosen_overload(call: tree.IntrinsicCall) -> spelling.Signature:
    generic = overloads.generic(call.intrinsic).parameters
    typed = zip(generic, call.arguments, strict=False)
    parameters = [str(parameter._replace(type=str(argument.type))) for parameter, argument in typed if parameter.name]
    name = f"{call.receiver.type}::{call.intrinsic.name}" if call.receiver else call.intrinsic.qualified_name
    return spelling.Signature(f"{call.type} {name}(", parameters + ["..."] * call.intrinsic.variadic)


def _macro(snapshot: Snapshot, use: MacroUse) -> list[Block]:
    macro, (file, start, _) = use.macro, use.definition
    blocks: list[Block] = [Code(_cut(f"{spelling.macro_signature(macro)} {macro.replacement}".rstrip()))]
    if file.path == COMMAND_LINE:
        blocks.append(Text("Defined by the compiler or by the configuration."))
    elif comment := doc_comment(file.text, file.text.rfind("#", 0, start), start + len(macro.definition.rstrip())):
        blocks += laid_out(comment)
    expansion = " ".join((use.expansion or "").split())
    if use.expansion is not None and expansion != macro.replacement:
        blocks += [Text("Expands to:"), Code(_cut(expansion))] if expansion else [Text("Expands to nothing.")]
    return blocks


def _cut(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]} ..."


def _macro_parameter(_: Snapshot, parameter: referents.MacroParameter) -> list[Block]:
    return [Code(parameter.name), Text(f"A parameter of the macro {parameter.definition.name}.")]


def _components(_: Snapshot, components: referents.Components) -> list[Block]:
    return [Code(f"{components.type} {components.text}"), Text(f"A swizzle of {components.base}.")]


def _semantic(_: Snapshot, semantic: referents.Semantic) -> list[Block]:
    name, number = semantics.split_semantic(semantic.spelling)
    meaning = semantics.meaning_of(name)
    if meaning is None:
        return [Code(semantic.spelling), Text("There is no such system value.")]
    index: list[Block] = [Text(f"Index {number}.")] if name != semantic.spelling else []
    if meaning is semantics.ARBITRARY:
        return [Code(semantic.spelling), Prose(semantics.CUSTOMARY_SEMANTICS.get(name.upper(), meaning.doc)), *index]
    points = [point.description for point in semantics.Point if meaning in semantics.system_values_at(point)]
    usage = "Shader model {}.{}.".format(*meaning.shader_model) + f" Allowed as: {', '.join(points)}." * bool(points)
    title = f"{meaning.type} : {meaning.name}{semantic.spelling[len(name) :]}"
    return [Code(title), Prose(meaning.doc), *index, Text(usage)]


def _attribute(_: Snapshot, record: AttributeRecord) -> list[Block]:
    blocks: list[Block] = [Code(record.signature), Prose(record.doc)]
    if choices := next((parameter.choices for parameter in record.parameters if parameter.choices), ()):
        blocks.append(Text(f"One of: {', '.join(choices)}."))
    if record.stages:
        blocks.append(Text(f"Stages: {', '.join(stage.value for stage in record.stages)}."))
    return blocks


def _annotation_argument(snapshot: Snapshot, argument: referents.AnnotationArgument) -> list[Block]:
    name, number = semantics.split_semantic(argument.word.lower())
    if argument.annotation == "packoffset" and name in ("x", "y", "z", "w"):
        meaning = f"{4 * 'xyzw'.index(name)} bytes into the row."
    elif argument.annotation == "packoffset":
        meaning = f"Row {number} of the buffer, which starts at byte {16 * number}."
    elif argument.annotation != "register":
        meaning = vocabulary.ANNOTATION_KEYWORDS[argument.annotation]
    elif name == "space":
        meaning = f"Register space {number}. Each space has registers of its own."
    elif name in vocabulary.CONSTANT_REGISTERS and argument.is_of_value:
        meaning = f"Direct3D 9's {vocabulary.CONSTANT_REGISTERS[name]} register {number}: a value is no buffer."
        if snapshot.options.shader_model >= FIRST_DXIL_MODEL:
            meaning += f" DXC puts a global with it at byte {16 * number} of $Globals."
    elif name in vocabulary.REGISTER_CLASSES:
        meaning = f"Register {number} of class {name}: {vocabulary.REGISTER_CLASSES[name]}."
    else:
        meaning = "The profile that this register applies to."
    return [Code(f"{argument.annotation}({argument.word})"), Text(meaning)]


_DESCRIBERS: dict[type, Callable[[Snapshot, Any], list[Block]]] = {
    referents.Named: _named,
    MacroUse: _macro,
    referents.MacroParameter: _macro_parameter,
    referents.MacroArgument: lambda snapshot, argument: _macro(snapshot, argument.use),
    referents.UndefinedMacro: lambda _, macro: [Code(macro.name), Text("No such macro is defined here.")],
    referents.Components: _components,
    referents.Semantic: _semantic,
    AttributeRecord: _attribute,
    referents.AnnotationArgument: _annotation_argument,
    referents.Keyword: lambda _, keyword: [Code(keyword.word), Prose(keyword.doc)],
    Include: lambda _, include: [Text(include.file.path if include.file else "This file was not found.")],
}
