"""The methods of textures, worked out from each texture's shape."""

from collections.abc import Iterator
from typing import NamedTuple, Unpack

from hlsl_ls.builtins.legacy_models import FIRST_MODEL_OF_LEVEL
from hlsl_ls.builtins.meanings import Channel, CostClass, Demand, Effect, Family, Level, Limits, UnderSpirv
from hlsl_ls.builtins.records import ObjectRecord, ShaderModel
from hlsl_ls.builtins.resource_kinds import FEEDBACK, TEXTURES, Dimension, ResourceKind, TextureShape
from hlsl_ls.builtins.rows import PIXEL, QUADS, Columns, Row, shorthand

STATUS = "out uint_only status?"

_texture = shorthand(effect=Effect.READS, cost=CostClass.TEXTURE, fxc=(4, 0))


class _Filter(NamedTuple):
    """One way to choose a mip level. Each method has the name of its DXIL operation."""

    level: Level
    plain: str
    comparing: str
    comparing_model: ShaderModel
    feedback: str
    words: str


# fmt: off
_FILTERS = (
    _Filter(Level.DERIVATIVES, "Sample", "SampleCmp", (6, 0), "WriteSamplerFeedback",
            "at the mip level that derivatives choose"),
    _Filter(Level.BIAS, "SampleBias", "SampleCmpBias", (6, 8), "WriteSamplerFeedbackBias",
            "with a bias added to the mip level"),
    _Filter(Level.GRADIENTS, "SampleGrad", "SampleCmpGrad", (6, 8), "WriteSamplerFeedbackGrad",
            "with the given gradients"),
    _Filter(Level.GIVEN, "SampleLevel", "SampleCmpLevel", (6, 7), "WriteSamplerFeedbackLevel",
            "at the given mip level"),
)
# fmt: on
_IMPLICIT = (Level.DERIVATIVES, Level.BIAS)
# Each channel's plain method, and the one that compares.
_GATHERS = {
    Channel.RED: ("GatherRed", "GatherCmpRed"),
    Channel.GREEN: ("GatherGreen", "GatherCmpGreen"),
    Channel.BLUE: ("GatherBlue", "GatherCmpBlue"),
    Channel.ALPHA: ("GatherAlpha", "GatherCmpAlpha"),
}


def _method(result: str, name: str, parameters: list[str], doc: str, **columns: Unpack[Columns]) -> Row:
    return _texture(f"{result} {name}({', '.join(filter(None, parameters))})", doc, **columns)


def _level_parameters(level: Level, shape: TextureShape, offset: str = "") -> list[str]:
    if level is Level.BIAS:
        return ["float bias", offset, "float clamp?"]
    if level is Level.GRADIENTS:
        return [f"float{shape.axes} ddx", f"float{shape.axes} ddy", offset, "float clamp?"]
    if level is Level.GIVEN:
        return ["float lod", offset]
    return [offset] if level is Level.ZERO else [offset, "float clamp?"]


def _dimensions(record: ObjectRecord, has_mips: bool) -> Iterator[Row]:
    shape = record.shape
    under_spirv = UnderSpirv.REFUSED if record.writable and shape.multisampled else UnderSpirv.COMPILED
    sizes = ", ".join(f"out T {size}" for size in shape.sizes)
    forms = [(sizes, "The size of the texture, in texels.")]
    if has_mips:
        doc = "The size of one mip level, and the number of levels."
        forms.insert(0, (f"uint mipLevel, {sizes}, out T levels", doc))
    spirv = "OpImageQuerySizeLod" if has_mips else "OpImageQuerySize"
    for parameters, doc in forms:
        for over in ("uint_only", "float_like"):
            row = _texture(f"void GetDimensions({parameters})", doc, over=over, dxil="GetDimensions", spirv=spirv)
            yield row._replace(family=Family.TEXTURE_SIZE, effect=Effect.ASKS, under_spirv=under_spirv)


class _Sampling:
    """The pieces that the sampling methods of one texture are put together from."""

    def __init__(self, record: ObjectRecord) -> None:
        self.shape = shape = record.shape
        separate = not record.namespace  # Vulkan's sampled textures carry their own sampler.
        location = f"float{shape.coordinates} location"
        self.compares = shape.dimension is not Dimension.THREE
        self.any_sampler = ("any_sampler s" if self.compares else "SamplerState s") if separate else ""
        self.plain = ["SamplerState s" if separate else "", location]
        self.comparing = ["SamplerComparisonState s" if separate else "", location, "float compare"]
        self.offset = f"int{shape.offsets} offset?" if shape.offsets else ""
        self.gathers_raw = shape.offsets > 0 and (separate or record.kind is ResourceKind.Texture2DArray)

    def _sample(self, name: str, level: Level, doc: str, compares: bool) -> Row:
        result, head = ("float_like", self.comparing) if compares else ("element", self.plain)
        parameters = [*head, *_level_parameters(level, self.shape, self.offset), STATUS]
        row = _method(result, name, parameters, doc, family=Family.SAMPLE, detail=level, dxil=name)
        if compares:
            # DXC looks at the texels of the two that came with model 6.8 only in its validator.
            demand = None if level in (Level.BIAS, Level.GRADIENTS) else Demand.FLOAT_TEXELS
            row = row._replace(at_level_9=True, demand=demand)
        else:
            row = row._replace(fxc=FIRST_MODEL_OF_LEVEL[level], demand=Demand.FILTERABLE_TEXELS)
        if level in _IMPLICIT:
            spirv = "OpImageSampleDrefImplicitLod" if compares else "OpImageSampleImplicitLod"
            return row._replace(stages=QUADS, derivative=True, spirv=spirv)
        return row._replace(spirv="OpImageSampleDrefExplicitLod" if compares else "OpImageSampleExplicitLod")

    def samples(self) -> Iterator[Row]:
        for way in _FILTERS:
            yield self._sample(way.plain, way.level, f"Filters the texture {way.words}.", compares=False)
            if self.compares:
                doc = f"Compares texels with a value {way.words}, and filters the results."
                yield self._sample(way.comparing, way.level, doc, compares=True)._replace(model=way.comparing_model)
        if self.compares:
            doc = "Compares texels of mip level 0 with a value, and filters the results."
            yield self._sample("SampleCmpLevelZero", Level.ZERO, doc, compares=True)
        for name, limits, words in (
            ("CalculateLevelOfDetail", Limits.CLAMPED, "within"),
            ("CalculateLevelOfDetailUnclamped", Limits.UNCLAMPED, "regardless of"),
        ):
            doc = f"The mip level that `Sample` would choose, {words} the levels that exist."
            parameters = [self.any_sampler, f"float{self.shape.axes} location"]
            row = _method("float", name, parameters, doc, dxil="CalculateLOD", spirv="OpImageQueryLod", fxc=(4, 1))
            yield row._replace(family=Family.LEVEL_OF_DETAIL, detail=limits, stages=QUADS, derivative=True)

    def _gather(self, name: str, channel: Channel, compares: bool, offsets: list[str], texels: str) -> Row:
        head, action, dxil, spirv = self.plain, "Reads", "TextureGather", "OpImageGather"
        if compares:
            head, action, dxil, spirv = self.comparing, "Compares", "TextureGatherCmp", "OpImageDrefGather"
        doc = f"{action} the {channel.name.lower()} channel of {texels}."
        row = _method("E4", name, [*head, *offsets, STATUS], doc, dxil=dxil, spirv=spirv)
        if compares and channel is not Channel.RED:
            row = row._replace(under_spirv=UnderSpirv.REFUSED)
        is_plain = channel is Channel.RED and not compares
        return row._replace(family=Family.GATHER, detail=channel, fxc=(4, 1) if is_plain else (5, 0))

    def gathers(self) -> Iterator[Row]:
        four_offsets = [f"int2 offset{index}" for index in range(1, 5)]
        blended, apart = "the four texels that filtering would blend", "four texels, each at an offset of its own"
        for compares in (False, True):
            yield self._gather("GatherCmp" if compares else "Gather", Channel.RED, compares, [self.offset], blended)
            for channel, (plain, comparing) in _GATHERS.items():
                name = comparing if compares else plain
                yield self._gather(name, channel, compares, [self.offset], blended)
                if self.offset:
                    yield self._gather(name, channel, compares, four_offsets, apart)
        if self.gathers_raw:
            doc = f"Reads the unconverted bits of {blended}."
            row = _method(
                "E4", "GatherRaw", [*self.plain, self.offset, STATUS], doc, model=(6, 7), demand=Demand.RAW_TEXELS
            )
            yield row._replace(family=Family.GATHER_RAW, dxil="TextureGatherRaw", under_spirv=UnderSpirv.REFUSED)


def _loads(record: ObjectRecord, has_mips: bool) -> Iterator[Row]:
    shape = record.shape
    location = [f"int{shape.coordinates + has_mips} location"]
    doc = "Reads one texel" + ("; the last component of the location is the mip level." if has_mips else ".")
    if shape.multisampled:
        location, doc = [*location, "int sampleIndex"], "Reads one sample of a texel."
    offset = "" if record.writable else f"int{shape.offsets} offset?"
    spirv = "OpImageRead" if record.writable else "OpImageFetch"
    yield _method("element", "Load", [*location, offset, STATUS], doc, family=Family.TEXTURE_LOAD, spirv=spirv)
    if shape.multisampled:
        row = _texture("float_like2 GetSamplePosition(int index)", "Where a sample lies, from the centre of the texel.")
        yield row._replace(
            family=Family.SAMPLE_POSITION,
            effect=Effect.ASKS,
            dxil="Texture2DMSGetSamplePosition",
            under_spirv=UnderSpirv.EMULATED,
            fxc=(4, 1),
        )


def texture_methods(record: ObjectRecord) -> Iterator[Row]:
    shape = record.shape
    has_mips = not shape.multisampled and not record.writable
    yield from _dimensions(record, has_mips)
    if shape.dimension is not Dimension.CUBE:
        yield from _loads(record, has_mips)
    if has_mips:
        sampling = _Sampling(record)
        yield from sampling.samples()
        if shape.gathers:
            yield from sampling.gathers()


def feedback_methods(record: ObjectRecord) -> Iterator[Row]:
    assert record.kind is not None
    sampled = FEEDBACK[record.kind]
    shape = TEXTURES[sampled]
    head = [f"{sampled.name} sampled", "SamplerState s", f"float{shape.coordinates} location"]
    for way in _FILTERS:
        doc = f"Records which parts of a texture `{way.plain}` would read."
        row = _method("void", way.feedback, head + _level_parameters(way.level, shape), doc, model=(6, 5))
        row = row._replace(family=Family.FEEDBACK, detail=way.level, effect=Effect.WRITES, dxil=way.feedback)
        yield row._replace(stages=PIXEL, convergent=True) if way.level in _IMPLICIT else row
