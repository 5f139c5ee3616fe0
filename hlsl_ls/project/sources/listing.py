"""What a build file says about the shaders that it builds."""

from hlsl_ls.diagnostics.rule import Report
from hlsl_ls.project.layers import Layer


class Listing:
    def __init__(self) -> None:
        self.problems: list[Report] = []
        self._layers: dict[str, list[Layer]] = {}

    # Builds are written on Windows, where nobody notices the case of a path.
    def add(self, path: str, layer: Layer) -> None:
        self._layers.setdefault(path.lower(), []).append(layer)

    def layers_of(self, path: str) -> list[Layer]:
        return self._layers.get(path.lower(), [])
