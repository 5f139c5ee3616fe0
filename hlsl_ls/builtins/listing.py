"""Prints built-ins as HLSL declarations."""

from collections.abc import Iterable, Iterator

from hlsl_ls.builtins import catalog
from hlsl_ls.builtins.overloads import overloads
from hlsl_ls.builtins.records import (
    AliasRecord,
    Category,
    ConstantRecord,
    Intrinsic,
    NamespaceRecord,
    ObjectRecord,
    StructRecord,
    TemplateParameter,
)

_NAMESPACES: tuple[catalog.Namespace, ...] = ((), ("dx",), ("vk",))


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"    {line}" for line in lines)


def _comment(intrinsic: Intrinsic) -> str:
    comment = f"// {intrinsic.doc}"
    if intrinsic.model > (6, 0):
        comment += " Shader model {}.{}.".format(*intrinsic.model)
    if intrinsic.stages:
        comment += f" Stages: {', '.join(sorted(intrinsic.stages))}."
    return comment


def _functions(intrinsics: Iterable[Intrinsic], native_16_bit: bool) -> Iterator[str]:
    previous = ""
    for intrinsic in intrinsics:
        comment = _comment(intrinsic)
        declarations = overloads(intrinsic, native_16_bit)
        if not declarations:
            comment += " Needs -enable-16bit-types."
            declarations = overloads(intrinsic, True)
        if comment != previous:
            yield comment
        previous = comment
        prefix = "template <typename U> " * intrinsic.is_template + "static " * intrinsic.static
        yield from (f"{prefix}{overload};" for overload in declarations)


def _template_parameter(parameter: TemplateParameter) -> str:
    kind = ("typename" if parameter.is_type else "uint") + "..." * parameter.variadic
    return f"{kind} {parameter.name}" + ("" if parameter.default is None else f" = {parameter.default}")


def _object(record: ObjectRecord, native_16_bit: bool) -> Iterator[str]:
    if record.parameters:
        yield f"template <{', '.join(map(_template_parameter, record.parameters))}>"
    yield f"class {record.name} {{"
    if record.subscript:
        index = "uint" if record.subscript == 1 else f"uint{record.subscript}"
        yield f"    {record.subscript_object or 'T'} operator[]({index} index);"
    if record.indexer:
        yield f"    // Also indexed as `.{record.indexer}[index][position]`."
    for name in catalog.method_names(record):
        yield from _indented(_functions(catalog.find_methods(record, name), native_16_bit))
    yield "};"


def _declaration(record: catalog.Declaration, native_16_bit: bool) -> Iterator[str]:
    yield f"// {record.doc}"
    if isinstance(record, ObjectRecord):
        yield from _object(record, native_16_bit)
    elif isinstance(record, StructRecord):
        yield f"struct {record.name} {{"
        yield from _indented(f"{spelling} {name};" for spelling, name in record.fields)
        yield "};"
    elif isinstance(record, ConstantRecord):
        group = f"  // {record.enumeration}" if record.enumeration else ""
        yield f"static const uint {record.name} = {record.value:#x};{group}"
    elif isinstance(record, AliasRecord):
        yield f"typedef {record.target} {record.name};"
    elif isinstance(record, NamespaceRecord):
        yield f"namespace {record.name} {{}}"
    else:
        yield f"DescriptorHeap {record.name};"


def _section(name: str, namespace: catalog.Namespace, native_16_bit: bool) -> list[str]:
    record = catalog.find_declaration(name, namespace)
    functions = catalog.find_functions(name, namespace)
    lines = list(_declaration(record, native_16_bit) if record else _functions(functions, native_16_bit))
    return [f"namespace {namespace[0]} {{", *_indented(lines), "}"] if namespace and lines else lines


def _method_sections(qualified: str, native_16_bit: bool) -> Iterator[list[str]]:
    """The methods called `Sample`, of every object, or `Texture2D::Sample`."""
    owner, _, method = qualified.replace(".", "::").rpartition("::")
    for namespace in _NAMESPACES:
        for name in catalog.names(namespace):
            record = catalog.find_object(name, namespace)
            if record and owner in ("", name, record.qualified_name) and catalog.find_methods(record, method):
                lines = _functions(catalog.find_methods(record, method), native_16_bit)
                yield [f"class {record.qualified_name} {{", *_indented(lines), "};"]


def _is_wanted(name: str, namespace: catalog.Namespace, asked: str | None) -> bool:
    """The objects of the effects framework are listed only when asked for."""
    if asked is not None:
        return asked in (name, "::".join((*namespace, name)))
    record = catalog.find_declaration(name, namespace)
    return not isinstance(record, ObjectRecord) or record.category is not Category.EFFECT


def listing(name: str | None = None, native_16_bit: bool = False) -> str | None:
    """The declarations of everything, or of what has this name; None if nothing has it."""
    sections = [
        _section(candidate, namespace, native_16_bit)
        for namespace in _NAMESPACES
        for candidate in sorted(catalog.names(namespace))
        if _is_wanted(candidate, namespace, name)
    ]
    if name is not None:
        sections += _method_sections(name, native_16_bit)
    return "\n\n".join("\n".join(section) for section in sections) + "\n" if sections else None
