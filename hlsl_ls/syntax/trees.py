"""Makes an error-free tree-sitter tree of any text, with the offsets of that text."""

import re
from typing import Final

from tree_sitter import Node as TreeNode
from tree_sitter import Parser, Tree

from hlsl_ls.syntax.language import LANGUAGE, as_ascii
from hlsl_ls.syntax.problems import (
    SyntaxProblem,
    describe_false_modifier,
    describe_missing,
    describe_surplus,
    describe_token,
)
from hlsl_ls.syntax.repair import Repair, is_valid, mend, token_at

# The grammar starts at declarations, so bodies and expressions are parsed inside these.
FUNCTION_HEAD: Final = b"void f()"
RETURN_HEAD: Final = b"void f(){return "
RETURN_TAIL: Final = b";}"

_MOST_ROUNDS: Final = 4
_BRACKETS_BEFORE_NAME: Final = re.compile(rb"(?<=\w)\[\w*\] [A-Za-z_]\w* ?[;=,]")

# White space becomes spaces. Other control characters would be taken for the scanner's overrides.
_PLAIN: Final = bytes.maketrans(bytes(range(32)), b"`" * 9 + b" " * 5 + b"`" * 18)


def encode(text: str) -> bytes:
    """One byte for each character."""
    return as_ascii(text).translate(_PLAIN)


def parse_tree(
    head: bytes, text: bytes, tail: bytes, written: str, start: int = 0
) -> tuple[TreeNode | None, list[SyntaxProblem]]:
    """Parses `head + text + tail`, with `text` placed at offset `start`. What repair inserts takes up no room.

    `written` is what `text` was encoded from. Messages quote that.
    """
    source = head + text + tail
    mended = source
    rounds: list[list[Repair]] = []
    problems = []
    # A repair can change how the scanner reads the text before it, which then needs another round.
    while not is_valid(mended):
        if len(rounds) == _MOST_ROUNDS:
            found = min(max(rounds[0][0].found - len(head), 0), len(text))
            return None, [SyntaxProblem(start + found, start + min(found + 1, len(text)), "invalid syntax")]
        mended, repairs = mend(mended, len(head))
        rounds.append(repairs)
    tree = Parser(LANGUAGE).parse(mended)
    while rounds:
        for repair in rounds.pop():
            if not rounds and not repair.is_consequence:
                problem = _explain(repair, source, head.decode() + written + tail.decode(), tree)
                problems.append(_moved(problem, start - len(head), start, start + len(text)))
            if repair.tokens:
                _resize(tree, repair.offset, len(repair.insertion), 0)
    if tail:
        _resize(tree, len(head) + len(text), len(tail), 0)
    if len(head) != start:
        _resize(tree, 0, len(head), start)
    return tree.root_node, problems


def returned_value(root: TreeNode) -> TreeNode | None:
    """The expression between RETURN_HEAD and RETURN_TAIL."""
    values = root.children[0].children[-1].children[1].named_children
    return values[0] if values else None


def _resize(tree: Tree, offset: int, old: int, new: int) -> None:
    tree.edit(offset, offset + old, offset + new, (0, offset), (0, offset + old), (0, offset + new))


def _moved(problem: SyntaxProblem, distance: int, lowest: int, highest: int) -> SyntaxProblem:
    start, end, offset = (
        min(max(offset + distance, lowest), highest)
        for offset in (problem.start, problem.end, problem.insertion_offset)
    )
    return SyntaxProblem(start, end, problem.message, problem.insertion, offset)


def _explain(repair: Repair, source: bytes, written: str, tree: Tree) -> SyntaxProblem:
    # The parser takes the minus of an arrow for an operator.
    start = repair.found - source.startswith(b"->", repair.found - 1)
    end = start + len(token_at(source, start))
    found = written[start:end]
    if _BRACKETS_BEFORE_NAME.match(source, start) or _BRACKETS_BEFORE_NAME.match(source, max(start - 1, 0)):
        return SyntaxProblem(start, end, "brackets are not allowed here; to declare an array, put them after the name")
    if repair.skips_list:
        return SyntaxProblem(start, repair.resume, "an initializer needs '=' before its braces")
    if message := describe_token(found):
        return SyntaxProblem(start, end, message)
    if not repair.tokens:
        is_before_type = token_at(source, repair.resume).decode().isidentifier()
        message = describe_false_modifier(found) if is_before_type else None
        return SyntaxProblem(start, end, message or describe_surplus(found))
    first = repair.tokens[0].decode()
    token = tree.root_node.descendant_for_byte_range(repair.offset + 1, repair.offset + 1 + len(first))
    if token is None or token.byte_range != (repair.offset + 1, repair.offset + 1 + len(first)):
        return SyntaxProblem(start, end, describe_surplus(found))
    if first == ";" or not found:
        start = end = repair.offset
    is_whole_repair = len(repair.tokens) == 1 and repair.resume == repair.found and token.type != "identifier"
    return SyntaxProblem(start, end, describe_missing(token, found), first if is_whole_repair else "", repair.offset)
