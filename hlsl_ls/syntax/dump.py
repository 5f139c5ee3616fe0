"""Prints nodes as an indented outline."""

from collections.abc import Iterator, Mapping

from hlsl_ls.syntax.nodes import Ambiguous, Block, Node

_OFFSETS = ("start", "end", "operator_start", "arguments_end")


def dump(node: Node, bodies: Mapping[int, Block] | None = None) -> str:
    """One line for each node: the field that holds it, its class, and its plain values.

    `bodies` replace the blocks that start at those offsets.
    """
    return "\n".join(_lines(node, "", 0, bodies or {}))


def _lines(node: Node, label: str, depth: int, bodies: Mapping[int, Block]) -> Iterator[str]:
    if isinstance(node, Block):
        node, bodies = bodies.get(node.start, node), {}
    fields = {field: getattr(node, field) for field in node.__dataclass_fields__ if field not in _OFFSETS}
    if isinstance(node, Ambiguous):
        fields = {"without_types": node.settle(lambda name: False)}
    words = [repr(value) for value in fields.values() if isinstance(value, str)]
    words += [field for field, value in fields.items() if value is True]
    yield "  " * depth + " ".join([label + type(node).__name__, *words])
    for field, value in fields.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, Node):
                yield from _lines(item, f"{field}: ", depth + 1, bodies)
            elif item is None and value is not None:
                yield "  " * (depth + 1) + f"{field}: unsized"
