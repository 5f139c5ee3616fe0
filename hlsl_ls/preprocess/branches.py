"""The branches of a text's conditionals, whatever the macros are."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

from hlsl_ls.preprocess.scanner import Directive, Scan
from hlsl_ls.preprocess.tokens import is_name, tokenize


class Branch:
    """The text from an `#if`, `#elif` or `#else` to the next directive of its conditional."""

    def __init__(self, directive: Directive, parent: Branch | None, chain: list[Branch], end: int) -> None:
        self.directive = directive
        self.parent = parent
        # All branches of its conditional, in order. They share this list.
        self.chain = chain
        self.end = end
        # Its own text and directives, without those of the conditionals inside it.
        self.code: list[str] = []
        self.directives: list[Directive] = []

    @property
    def start(self) -> int:
        return self.directive.end

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Its condition, as it would stand after `#if`."""
        words = tuple(token.text for token in tokenize(self.directive.argument))
        if self.directive.name == "else":
            return ("1",)
        if self.directive.name == "ifdef":
            return ("defined", *words[:1])
        if self.directive.name == "ifndef":
            return ("!", "defined", *words[:1])
        return words

    @property
    def names(self) -> list[str]:
        return [word for word in self.words if is_name(word) and word not in ("defined", "true", "false")]

    @property
    def deciding(self) -> list[Branch]:
        """Those of its conditional whose conditions decide whether it is taken: the earlier ones, and itself."""
        return self.chain[: self.chain.index(self) + 1]

    @property
    def path(self) -> list[Branch]:
        """The branches around it and itself, the outermost first."""
        path = [self]
        while parent := path[-1].parent:
            path.append(parent)
        return path[::-1]

    @property
    def is_refusal(self) -> bool:
        """Whether it is there to stop the build."""
        return any(directive.name == "error" for directive in self.directives)

    @property
    def is_balanced(self) -> bool:
        """False if it opens a bracket that another branch closes, so that it makes no sense without that one."""
        code = "".join(self.code)
        return all(code.count(opening) == code.count(closing) for opening, closing in ("()", "{}"))

    @property
    def title(self) -> str:
        """Such as `#else of #if FAST`."""
        first, own = (
            " ".join(f"#{each.name} {each.argument}".split()) for each in (self.chain[0].directive, self.directive)
        )
        return f"#else of {first}" if self.directive.name == "else" else own


def branches_of(scan: Scan, length: int) -> list[Branch]:
    """In the order of the text, which is `length` long."""
    found: list[Branch] = []
    current: Branch | None = None
    for part in scan.parts:
        if not isinstance(part, Directive):
            if current and part.text.strip():
                current.code.append(part.text)
        elif part.name in ("if", "ifdef", "ifndef"):
            current = Branch(part, current, [], length)
            current.chain.append(current)
            found.append(current)
        elif current and part.name in ("elif", "else"):
            current.end = part.start
            current = Branch(part, current.parent, current.chain, length)
            current.chain.append(current)
            found.append(current)
        elif current and part.name == "endif":
            current.end = part.start
            current = current.parent
        elif current:
            current.directives.append(part)
    return found


def innermost(branches: Sequence[Branch], offset: int) -> Branch | None:
    """The branch that holds `offset`, in its directive or its text."""
    index = bisect_right(branches, offset, key=lambda branch: branch.directive.start) - 1
    branch = branches[index] if index >= 0 else None
    while branch and offset >= branch.end:
        branch = branch.parent
    return branch
