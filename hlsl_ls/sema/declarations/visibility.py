"""Lists the names that can be used at a point, for completion."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from hlsl_ls.sema.declarations import lookup
from hlsl_ls.sema.declarations.checker import Checker
from hlsl_ls.sema.scope import Scope
from hlsl_ls.sema.symbols import USING_DIRECTIVE, Function, Symbol

if TYPE_CHECKING:
    from hlsl_ls.sema.environment import Environment
    from hlsl_ls.source.places import Piece


def checker_at(
    piece: Piece,
    offset: int,
    scopes: Sequence[Scope],
    namespace: tuple[str, ...],
    function: Function | None,
    environment: Environment,
) -> Checker:
    """A Context to look up names and check expressions in, as if at `offset`. It changes no cached result.

    `scopes` are those of the piece's Body or Declared, and `function` is the one whose body the piece is.
    """
    scope = next((each for each in reversed(scopes) if each.start <= offset <= each.end), None) or Scope(namespace)
    checker = Checker(piece, _as_of(scope, piece, offset).nested(), environment, environment.options.row_major)
    checker.function = function
    checker.in_pattern = function is not None and function.is_pattern
    return checker


def _as_of(scope: Scope, piece: Piece, offset: int) -> Scope:
    """A copy without the locals that are declared further on."""
    if scope.parent is None or scope.owner is not None:
        return scope
    copy = Scope(scope.namespace, _as_of(scope.parent, piece, offset), scope.start, scope.end)
    for name, symbols in scope.symbols.items():
        place = symbols[0].place
        if place is None or place.piece is not piece or place.end < offset:
            copy.symbols[name] = symbols
    return copy


def visible_symbols(checker: Checker, wanted: Callable[[str], object] = bool) -> Iterator[Sequence[Symbol]]:
    """The meaning of each `wanted` name of the user's that needs no qualifier, innermost first."""
    names: dict[str, None] = {}
    for scope in checker.scope.outwards():
        names.update(dict.fromkeys(scope.symbols if scope.owner is None else lookup.names_in(checker, scope.owner)))
    names.update(dict.fromkeys(checker.environment.all_names()))
    names.pop(USING_DIRECTIVE, None)
    return filter(None, (lookup.unqualified(checker, name) for name in filter(wanted, names)))


def symbols_in(checker: Checker, container: lookup.Container) -> Iterator[Sequence[Symbol]]:
    """The meaning of each name that can follow `container::`, as given by `lookup.resolve_container`."""
    names = dict.fromkeys(lookup.names_in(checker, container))
    names.pop(USING_DIRECTIVE, None)
    return filter(None, (lookup.in_container(checker, container, name) for name in names))
