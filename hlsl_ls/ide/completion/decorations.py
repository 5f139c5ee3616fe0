"""Completion of what decorates a declaration: semantics, registers and attributes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count

from hlsl_ls.builtins import semantics
from hlsl_ls.builtins.attributes import ATTRIBUTES, STATEMENTS, Subject
from hlsl_ls.ide import vocabulary
from hlsl_ls.ide.availability import why_model_lacks
from hlsl_ls.ide.categories import Category
from hlsl_ls.ide.completion.items import Item, Rank, call_snippet
from hlsl_ls.ide.interface import points_of
from hlsl_ls.ide.layouts import layout_of_buffer, packoffset
from hlsl_ls.ide.lexing import Token, unclosed_brackets
from hlsl_ls.ide.referents import AnnotationArgument, Keyword, Named, Semantic, referent_at
from hlsl_ls.ide.snapshot import Snapshot
from hlsl_ls.ide.spots import Spot, annotated_name
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema.register_counts import register_class, register_count
from hlsl_ls.sema.symbols import Field, Function, Parameter, Symbol, Variable

_ATTRIBUTE_STRING = re.compile(r'\[\s*([\w:]+)\s*\([^()\[\]"]*"$')
_IN_BODY = STATEMENTS | Subject.LOCAL


def after_colon(snapshot: Snapshot, spot: Spot, word: str, is_being_typed: bool) -> Iterator[Item]:
    symbol, function = _declared(snapshot, spot.tokens, len(spot.tokens) - 1)
    is_varying = isinstance(symbol, Parameter | Field | Function)
    if not is_varying:
        in_buffer = isinstance(symbol, Variable) and symbol.buffer and not register_class(symbol)
        yield _annotation_item("packoffset" if in_buffer else "register")
    if is_varying or symbol is None:
        points = points_of(snapshot, symbol, function) if symbol else list(semantics.Point)
        yield from _semantic_items(snapshot, points, word, symbol if is_being_typed else None)
    if isinstance(symbol, Field):
        yield from (_annotation_item(name)._replace(rank=Rank.UNCOMMON) for name in ("read", "write"))
        if snapshot.options.stage in (None, Stage.LIBRARY):
            grid = semantics.DISPATCH_GRID
            yield Item(grid.name, Category.SEMANTIC, Rank.UNCOMMON, grid.type, Semantic(grid.name))


def annotation_arguments(snapshot: Snapshot, spot: Spot, word: str) -> Iterator[Item]:
    opening = next(unclosed_brackets(spot.tokens))
    symbol, _ = _declared(snapshot, spot.tokens, opening - 2)
    if spot.operand == "register":
        words = _spaces(snapshot) if spot.tokens[-1].text == "," else _free_registers(snapshot, symbol)
    elif spot.operand == "packoffset":
        words = list("xyzw") if spot.tokens[-1].text == "." else _natural_offset(snapshot, symbol)
    else:
        words = list(vocabulary.PAYLOAD_STAGES)
    for each in words:
        yield Item(each, Category.CONSTANT, Rank.LOCAL, subject=AnnotationArgument(spot.operand, each))
    if re.fullmatch(r"(?:[bcstu]|space)\d+", word):
        yield Item(word, Category.CONSTANT, Rank.MEMBER, subject=AnnotationArgument(spot.operand, word))


def attributes(snapshot: Snapshot, offset: int, qualifier: str, word: str) -> Iterator[Item]:
    in_body = snapshot.checker_at(offset).function is not None
    stage = snapshot.options.stage
    if not qualifier:
        yield Item("vk", Category.NAMESPACE, Rank.UNCOMMON)
    for record in ATTRIBUTES.values():
        if qualifier and not record.name.startswith(f"{qualifier}::"):
            continue
        if record.subjects & (_IN_BODY if in_body else ~_IN_BODY):
            lacks = "needs -spirv" if record.is_vulkan and not snapshot.options.spirv else None
            if record.stages and stage not in (None, Stage.LIBRARY, *record.stages):
                lacks = f"is meant for {' or '.join(each.value for each in record.stages)} shaders"
            label, rank = record.name.removeprefix(f"{qualifier}::"), Rank.UNAVAILABLE if lacks else Rank.MEMBER
            label = word if word.lower() == label.lower() else label  # Letter case is the author's choice.
            required = [parameter.name for parameter in record.parameters[: record.required]]
            snippet = call_snippet(label, required) if required else None
            yield Item(label, Category.ATTRIBUTE, rank, record.signature, record, snippet, lacks)


def attribute_choices(line: str) -> list[Item]:
    """After the opening quote of an argument, as in `[shader("`."""
    match = _ATTRIBUTE_STRING.search(line)
    record = ATTRIBUTES.get(match[1].lower()) if match else None
    choices = record.parameters[0].choices if record and record.parameters else ()
    return [Item(choice, Category.ENUMERATOR, Rank.LOCAL, subject=record) for choice in choices]


def _annotation_item(word: str) -> Item:
    """Without parentheses: typing the first opens the list of what goes inside, and the editor adds the other."""
    subject = Keyword(word, vocabulary.ANNOTATION_KEYWORDS[word])
    return Item(word, Category.KEYWORD, Rank.LOCAL, subject=subject)


def _declared(snapshot: Snapshot, tokens: list[Token], colon: int) -> tuple[Symbol | None, Function | None]:
    """What the colon at an index annotates, and the function that this is, or is a parameter of."""
    index = annotated_name(tokens, colon)
    symbol = _symbol_at(snapshot, tokens[index])
    function = symbol
    if isinstance(symbol, Parameter) and (opening := next(unclosed_brackets(tokens[:index]), None)):
        function = _symbol_at(snapshot, tokens[opening - 1])
    return symbol, function if isinstance(function, Function) else None


def _symbol_at(snapshot: Snapshot, token: Token) -> Symbol | None:
    found = referent_at(snapshot, token.start)
    return found[1].symbol if found and isinstance(found[1], Named) else None


def _semantic_items(
    snapshot: Snapshot, points: list[semantics.Point], word: str, unfinished: Symbol | None
) -> Iterator[Item]:
    if points == [semantics.Point.VERTEX_IN]:  # Most of these come from the vertex buffer.
        customary = semantics.CUSTOMARY_SEMANTICS
        yield from (Item(name, Category.SEMANTIC, Rank.LOCAL, subject=Semantic(name)) for name in customary)
    values = {value.name: value for point in points for value in semantics.system_values_at(point)}
    for name, value in values.items():
        lacks = why_model_lacks(value.shader_model, snapshot.options)
        rank = Rank.UNAVAILABLE if lacks else Rank.LOCAL
        yield Item(name, Category.SEMANTIC, rank, value.type, Semantic(name), lacks=lacks)
    user_names = []
    if any(point in semantics.ARBITRARY.points for point in points):
        user_names = [*semantics.CUSTOMARY_SEMANTICS, *_user_semantics(snapshot, unfinished)]
    stem = semantics.split_semantic(word)[0].lower()
    if stem in map(str.lower, (*values, *user_names)):  # The same name with an index, or in another letter case.
        user_names.append(word)
    yield from (Item(name, Category.SEMANTIC, Rank.MEMBER, subject=Semantic(name)) for name in user_names)


def _user_semantics(snapshot: Snapshot, unfinished: Symbol | None) -> Iterator[str]:
    """Those that the unit already has, since the stages must agree on them."""
    for head in filter(None, snapshot.unit.declarations.heads):
        for _, _, symbol in head.declared.uses:
            semantic = symbol.annotations.semantic
            if semantic and symbol is not unfinished and semantics.meaning_of(semantic.name) is semantics.ARBITRARY:
                yield semantic.name


def _length(symbol: Symbol | None, kind: str) -> int:
    return max(register_count(symbol.type, kind), 1) if isinstance(symbol, Variable) else 1


def _free_registers(snapshot: Snapshot, symbol: Symbol | None) -> list[str]:
    kinds = register_class(symbol) or "tsub"
    return [f"{kind}{_first_gap(snapshot, kind, _length(symbol, kind), symbol)}" for kind in kinds]


def _first_gap(snapshot: Snapshot, kind: str, needed: int, asking: Symbol | None) -> int:
    taken = sorted(
        (register.number, _length(symbol, kind))
        for symbol in snapshot.unit.symbols
        if symbol is not asking and (register := symbol.annotations.register)
        if register.kind == kind and register.number is not None and not register.space
    )
    free = 0
    for first, length in taken:
        if first >= free + needed:
            break
        free = max(free, first + length)
    return free


def _spaces(snapshot: Snapshot) -> list[str]:
    """Those in use, and the next."""
    registers = filter(None, (symbol.annotations.register for symbol in snapshot.unit.symbols))
    used = {0, *(register.space or 0 for register in registers)}
    return [f"space{number}" for number in (*sorted(used), next(each for each in count() if each not in used))]


def _natural_offset(snapshot: Snapshot, symbol: Symbol | None) -> list[str]:
    if not isinstance(symbol, Variable) or symbol.buffer is None:
        return []
    member = layout_of_buffer(symbol.buffer, snapshot.options).member(symbol)
    return [packoffset(member.offset).removesuffix(".x")] if member else []
