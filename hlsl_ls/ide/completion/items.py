"""What completion offers, and the items for symbols."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from hlsl_ls.builtins import overloads
from hlsl_ls.ide import spelling
from hlsl_ls.ide.availability import first_available, why_model_lacks, why_unavailable
from hlsl_ls.ide.categories import Category, category_of
from hlsl_ls.ide.markup import escape_snippet
from hlsl_ls.ide.referents import Keyword, Named, Referent
from hlsl_ls.options.options import Options
from hlsl_ls.sema.symbols import Enumerator, Intrinsics, Symbol, Variable


class Rank(IntEnum):
    LOCAL = 0
    MEMBER = 1
    GLOBAL = 2
    INTRINSIC = 3
    TYPE = 4
    KEYWORD = 5
    MACRO = 6
    UNCOMMON = 7
    UNAVAILABLE = 8


class Item(NamedTuple):
    label: str
    category: Category
    rank: Rank
    detail: str = ""
    subject: Referent | None = None  # What its documentation describes, when the editor asks for that.
    snippet: str | None = None
    lacks: str | None = None  # Why the target cannot use it.


def call_snippet(name: str, arguments: Iterable[str]) -> str:
    stops = (f"${{{number}:{escape_snippet(argument)}}}" for number, argument in enumerate(arguments, 1))
    return f"{escape_snippet(name)}({', '.join(stops)})"


def keyword_items(words: dict[str, str], rank: Rank = Rank.KEYWORD) -> list[Item]:
    return [Item(word, Category.KEYWORD, rank, subject=Keyword(word, doc)) for word, doc in words.items()]


def symbol_items(meanings: Iterable[Sequence[Symbol]], rank: Rank, options: Options, element: str = "T") -> list[Item]:
    """One item for each name. `element` is what `T` stands for in an object's methods."""
    return [symbol_item(found, rank, options, element) for found in meanings if found[0].name.isidentifier()]


def symbol_item(found: Sequence[Symbol], rank: Rank, options: Options, element: str = "T") -> Item:
    symbol = found[0]
    item = Item(symbol.name, category_of(symbol), rank, subject=Named(symbol))
    if isinstance(symbol, Intrinsics):
        return _intrinsic_item(item, symbol, options, element)
    if function := spelling.function_of(symbol):
        parameters = spelling.parameter_types(function)
        detail = f"{function.return_type} {symbol.name}({parameters})" + _more(len({each.first for each in found}))
        required = [each.name or str(each.type) for each in function.parameters if each.initializer is None]
        return item._replace(detail=detail, snippet=call_snippet(symbol.name, required))
    if lacks := why_model_lacks(getattr(symbol.builtin, "model", (6, 0)), options):
        item = item._replace(rank=Rank.UNAVAILABLE, lacks=lacks)
    return item._replace(detail=str(symbol.type)) if isinstance(symbol, Variable | Enumerator) else item


def _intrinsic_item(item: Item, symbol: Intrinsics, options: Options, element: str) -> Item:
    first = first_available(symbol.signatures, options)
    lacks = why_unavailable(first, options)
    return item._replace(
        rank=Rank.UNAVAILABLE if lacks else item.rank,
        detail=str(overloads.generic(first, element)) + _more(len(symbol.signatures)),
        snippet=call_snippet(symbol.name, (parameter.name for parameter in first.parameters)),
        lacks=lacks,
    )


def _more(count: int) -> str:
    return f" (+{count - 1} overload{'s' * (count > 2)})" if count > 1 else ""
