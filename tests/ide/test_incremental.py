"""After random edits, a workspace that has kept its caches answers as a new one does."""

import random

import pytest

from hlsl_ls.ide.completion.complete import complete
from hlsl_ls.ide.diagnosis import Depth, Diagnoser
from hlsl_ls.ide.hover import hover
from hlsl_ls.ide.semantic_tokens import Tokenizer
from hlsl_ls.ide.workspace import Workspace

SOURCE = """\
#include "lights.hlsli"
#define GAIN 2
// Scales a colour.
float3 scale(float3 colour, float idle) {
#if 0
    colour *= idle;
#endif
    return colour * GAIN;
}
template <typename T> T twice(T value) { return value + value; }
float4 main(float2 uv : UV) : SV_Target {
    Light light = sun;
    float unused;
    return float4(scale(twice(light.colour), 0) * SQUARE(uv.x), falloff(light.range));
}
//- /lights.hlsli
#define SQUARE(x) ((x) * (x))
struct Light { float3 colour; float range; };
cbuffer Frame { float time; Light sun; };
float falloff(float range) { return 1 / range; }
"""
INSERTIONS = [
    *("{", "}", ";", "\n", "  ", "/*", "// note\n", "x", "const ", "static ", "int ", "#if 0\n", "#endif\n"),
    *("#undef SQUARE\n", "#define colour range\n", "#define float half\n", "int scale(int i);\n", "int sun;\n"),
]


class Observer:
    def __init__(self, workspace):
        self.workspace, self.tokenizer, self.diagnoser = workspace, Tokenizer(), Diagnoser(workspace)

    def answers(self, path, offsets):
        snapshot = self.workspace.snapshot(path)
        found = self.diagnoser.diagnose(path, Depth.WHOLE, None, with_hints=True).by_path.get(path, ())
        hovers = filter(None, (hover(snapshot, offset) for offset in offsets))
        return (
            [(report.rule.code, report.location[1:], report.message) for report in found],
            [(each.location[1:], each.blocks) for each in hovers],
            sorted(self.tokenizer.tokens(snapshot, 0, len(snapshot.text))),
            [(item.label, item.detail) for item in complete(snapshot, offsets[0]).items],
        )


@pytest.mark.parametrize("seed", range(3))
def test_diagnostics_hovers_tokens_and_completions(fixture, seed):
    found, chooser = fixture(SOURCE, "-T ps_6_6 -HV 2021"), random.Random(seed)
    kept, files = Observer(found.workspace), found.workspace.files
    originals = list(found.snapshot.unit.files.values())
    for _ in range(20):
        original = chooser.choice(originals)
        file = files.read(original.path)
        start = chooser.choice([chooser.randrange(len(file.text)), chooser.choice(file.line_starts)])
        edited = file.replaced(
            start, min(start + chooser.choice([0, 0, 2]), len(file.text)), chooser.choice(INSERTIONS)
        )
        files.open(original if chooser.random() < 0.35 else edited)
        found.workspace.invalidate()
        fresh = Workspace(found.workspace.project.folders, found.workspace.project.settings)
        fresh.files.buffers.update(files.buffers)
        offsets = chooser.sample(range(len(files.read(found.path).text)), 25)
        assert kept.answers(found.path, offsets) == Observer(fresh).answers(found.path, offsets)
