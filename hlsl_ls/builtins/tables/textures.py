"""The methods of textures, worked out from each texture's shape."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_ls.builtins.records import ObjectRecord, ShaderModel
from hlsl_ls.builtins.rows import PIXEL, QUADS, Row


class Shape(NamedTuple):
    sizes: str  # What `GetDimensions` gives.
    coordinates: int
    offsets: int  # The components of a texel offset; a cube has none.
    gradients: int
    gathers: bool = False


SHAPES = {
    "Texture1D": Shape("width", 1, 1, 1),
    "Texture1DArray": Shape("width elements", 2, 1, 1),
    "Texture2D": Shape("width height", 2, 2, 2, gathers=True),
    "Texture2DArray": Shape("width height elements", 3, 2, 2, gathers=True),
    "Texture2DMS": Shape("width height samples", 2, 2, 0),
    "Texture2DMSArray": Shape("width height elements samples", 3, 2, 0),
    "Texture3D": Shape("width height depth", 3, 3, 3),
    "TextureCube": Shape("width height", 3, 0, 3, gathers=True),
    "TextureCubeArray": Shape("width height elements", 4, 0, 3, gathers=True),
}
STATUS = "out uint_only status?"


def _method(result: str, name: str, parameters: list[str], doc: str, model: ShaderModel = (6, 0)) -> Row:
    return Row(f"{result} {name}({', '.join(filter(None, parameters))})", doc, model=model)


def _implicit_level(row: Row) -> Row:
    return row._replace(stages=QUADS, derivative=True)


def _dimensions(shape: Shape, has_mips: bool) -> Iterator[Row]:
    sizes = ", ".join(f"out T {size}" for size in shape.sizes.split())
    if has_mips:
        for over in ("uint_only", "float_like"):
            doc = "The size of one mip level, and the number of levels."
            yield Row(f"void GetDimensions(uint mipLevel, {sizes}, out T levels)", doc, over)
    for over in ("uint_only", "float_like"):
        yield Row(f"void GetDimensions({sizes})", "The size of the texture, in texels.", over)


class _Sampling:
    """The pieces that the sampling methods of one texture are put together from."""

    def __init__(self, record: ObjectRecord) -> None:
        self.shape = shape = SHAPES[record.resource_kind]
        separate = not record.namespace  # Vulkan's sampled textures carry their own sampler.
        location = f"float{shape.coordinates} location"
        self.compares = record.resource_kind != "Texture3D"
        self.any_sampler = ("any_sampler s" if self.compares else "SamplerState s") if separate else ""
        self.plain = ["SamplerState s" if separate else "", location]
        self.comparing = ["SamplerComparisonState s" if separate else "", location, "float compare"]
        self.offset = f"int{shape.offsets} offset?" if shape.offsets else ""
        self.gathers_raw = shape.offsets > 0 and (separate or record.resource_kind == "Texture2DArray")

    def samples(self) -> Iterator[Row]:
        size = self.shape.gradients
        clamped, exact = [self.offset, "float clamp?", STATUS], [self.offset, STATUS]
        for suffix, tail, level, comparing_model in (
            ("", clamped, "at the mip level that derivatives choose", (6, 0)),
            ("Bias", ["float bias", *clamped], "with a bias added to the mip level", (6, 8)),
            ("Grad", [f"float{size} ddx", f"float{size} ddy", *clamped], "with the given gradients", (6, 8)),
            ("Level", ["float lod", *exact], "at the given mip level", (6, 7)),
        ):
            rows = [_method("element", f"Sample{suffix}", self.plain + tail, f"Filters the texture {level}.")]
            if self.compares:
                doc = f"Compares texels with a value {level}, and filters the results."
                rows.append(_method("float_like", f"SampleCmp{suffix}", self.comparing + tail, doc, comparing_model))
            for row in rows:
                row = row._replace(dxil=row.name)
                yield _implicit_level(row) if suffix in ("", "Bias") else row
        if self.compares:
            doc = "Compares texels of mip level 0 with a value, and filters the results."
            row = _method("float_like", "SampleCmpLevelZero", self.comparing + exact, doc)
            yield row._replace(dxil=row.name)
        for suffix, limit in (("", "within"), ("Unclamped", "regardless of")):
            doc = f"The mip level that `Sample` would choose, {limit} the levels that exist."
            parameters = [self.any_sampler, f"float{size} location"]
            yield _implicit_level(_method("float", f"CalculateLevelOfDetail{suffix}", parameters, doc))

    def gathers(self) -> Iterator[Row]:
        four_offsets = [f"int2 offset{index}" for index in range(1, 5)]
        for prefix, head, action in (("Gather", self.plain, "Reads"), ("GatherCmp", self.comparing, "Compares")):
            for channel in ("", "Red", "Green", "Blue", "Alpha"):
                doc = f"{action} the {channel.lower() or 'red'} channel of the four texels that filtering would blend."
                yield _method("E4", prefix + channel, [*head, self.offset, STATUS], doc)
                if channel and self.offset:
                    doc = f"{action} the {channel.lower()} channel of four texels, each at an offset of its own."
                    yield _method("E4", prefix + channel, [*head, *four_offsets, STATUS], doc)
        if self.gathers_raw:
            doc = "Reads the unconverted bits of the four texels that filtering would blend."
            yield _method("E4", "GatherRaw", [*self.plain, self.offset, STATUS], doc, (6, 7))


def texture_methods(record: ObjectRecord) -> Iterator[Row]:
    shape = SHAPES[record.resource_kind]
    multisampled = not shape.gradients
    has_mips = not multisampled and not record.writable
    offset = "" if record.writable else f"int{shape.offsets} offset?"
    yield from _dimensions(shape, has_mips)
    if multisampled:
        location = [f"int{shape.coordinates} location", "int sampleIndex"]
        yield _method("element", "Load", [*location, offset, STATUS], "Reads one sample of a texel.")
        yield Row("float_like2 GetSamplePosition(int index)", "Where a sample lies, from the centre of the texel.")
    elif shape.offsets:
        doc = "Reads one texel" + ("; the last component of the location is the mip level." if has_mips else ".")
        yield _method("element", "Load", [f"int{shape.coordinates + has_mips} location", offset, STATUS], doc)
    if has_mips:
        sampling = _Sampling(record)
        yield from sampling.samples()
        if shape.gathers:
            yield from sampling.gathers()


def feedback_methods(record: ObjectRecord) -> Iterator[Row]:
    sampled = record.name.removeprefix("Feedback")
    head = [f"{sampled} sampled", "SamplerState s", f"float{SHAPES[sampled].coordinates} location"]
    for suffix, tail, stages in (
        ("", ["float clamp?"], PIXEL),
        ("Bias", ["float bias", "float clamp?"], PIXEL),
        ("Grad", ["float2 ddx", "float2 ddy", "float clamp?"], ""),
        ("Level", ["float lod"], ""),
    ):
        doc = f"Records which parts of a texture `Sample{suffix}` would read."
        row = _method("void", f"WriteSamplerFeedback{suffix}", head + tail, doc, (6, 5))
        yield row._replace(stages=stages, dxil=row.name, convergent=bool(stages))
