"""What the attributes of inline SPIR-V ask for."""

from __future__ import annotations

from collections.abc import Iterator

from hlsl_ls.backends.spirv.model.code import Decoration, Id, Operand, quoted
from hlsl_ls.backends.spirv.model.module import Module
from hlsl_ls.sema.symbols import Symbol
from hlsl_ls.shader.errors import Unsupported
from hlsl_ls.shader.vulkan.grammar.lookup import ENUMERANTS, spelt


def note_requirements(module: Module, symbol: Symbol) -> None:
    for attribute in symbol.annotations.attributes:
        if attribute.name == "vk::ext_capability":
            module.capabilities[ENUMERANTS["Capability"].numbered(attribute.integer()).name] = None
        elif attribute.name == "vk::ext_extension":
            module.extensions[attribute.text()] = None


def inline_decorations(symbol: Symbol) -> Iterator[Decoration]:
    for attribute in symbol.annotations.attributes:
        if attribute.name == "vk::ext_decorate_id":
            raise Unsupported("`vk::ext_decorate_id`", attribute.place)
        if attribute.name in ("vk::ext_decorate", "vk::ext_decorate_string"):
            operands: list[Operand] = [
                quoted(each) if isinstance(each, str) else attribute.integer(index)
                for index, each in enumerate(attribute.arguments)
            ]
            term = ENUMERANTS["Decoration"].numbered(attribute.integer())
            kind = term.operand_kinds[0]
            if kind in ENUMERANTS and not (len(operands) == 2 and isinstance(operands[1], int)):
                raise Unsupported(f"the decoration {term.name} without the number of one {kind}", attribute.place)
            yield (term.name, *spelt(term, operands[1:]))


def apply_attributes(module: Module, symbol: Symbol, target: Id) -> None:
    note_requirements(module, symbol)
    for decoration in inline_decorations(symbol):
        target.decorate(*decoration)
