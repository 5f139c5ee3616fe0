"""The attributes of HLSL: where each may stand, and what it takes."""

from __future__ import annotations

from enum import Enum, Flag, auto
from typing import NamedTuple

from hlsl_ls.builtins.semantics import VULKAN_BUILT_INS
from hlsl_ls.options.stages import GROUPED_STAGES, Stage


class Subject(Flag):
    """What an attribute or annotation is written on."""

    FUNCTION = auto()
    PARAMETER = auto()
    FIELD = auto()
    GLOBAL = auto()
    BUFFER_MEMBER = auto()
    LOCAL = auto()
    TYPEDEF = auto()
    STRUCT = auto()
    CBUFFER = auto()
    TBUFFER = auto()
    LOOP = auto()
    IF = auto()
    SWITCH = auto()
    OTHER_STATEMENT = auto()


STATEMENTS = Subject.LOOP | Subject.IF | Subject.SWITCH | Subject.OTHER_STATEMENT


class Argument(Enum):
    INTEGER = "int"
    FLOAT = "float"
    STRING = "string"
    NAME = "name"
    EXPRESSION = "expression"


class AttributeParameter(NamedTuple):
    name: str
    kind: Argument
    choices: tuple[str, ...]  # Empty if any value will do.


class AttributeRecord(NamedTuple):
    name: str  # In its customary spelling; letter case is ignored.
    parameters: tuple[AttributeParameter, ...]
    required: int
    variadic: bool  # The last parameter repeats.
    subjects: Subject
    stages: tuple[Stage, ...]  # For an attribute of entry points, the stages that it is meant for.
    doc: str

    @property
    def is_vulkan(self) -> bool:
        return self.name.startswith("vk::")

    @property
    def signature(self) -> str:
        """Such as `[numthreads(x, y, z)]`."""
        names = ", ".join(parameter.name for parameter in self.parameters)
        inner = f"{self.name}({names}{', ...' if self.variadic else ''})" if names else self.name
        return f"[[{inner}]]" if self.is_vulkan else f"[{inner}]"


def _row(form: str, subjects: Subject, doc: str, *stages: Stage, choices: str = "") -> AttributeRecord:
    """`form` is the name, then each parameter as `name[:kind]`, with `?` if optional or `*` if repeated."""
    name, *words = form.split()
    parameters = []
    for word in words:
        label, _, kind = word.rstrip("?*").partition(":")
        parameters.append(AttributeParameter(label, Argument(kind or "int"), tuple(choices.split())))
    required = sum(word[-1] not in "?*" for word in words)
    return AttributeRecord(name, tuple(parameters), required, form.endswith("*"), subjects, stages, doc)


_FUNCTION, _PARAMETER, _FIELD = Subject.FUNCTION, Subject.PARAMETER, Subject.FIELD
_GLOBAL = Subject.GLOBAL | Subject.BUFFER_MEMBER
_VARIABLE = _GLOBAL | Subject.LOCAL | _PARAMETER
_BINDABLE = _GLOBAL | Subject.CBUFFER | Subject.TBUFFER
_INTERFACE = _FUNCTION | _PARAMETER | _FIELD
_DECLARATION = _INTERFACE | _VARIABLE | Subject.TYPEDEF
_STAGE_NAMES = (
    "compute vertex pixel hull domain geometry raygeneration intersection anyhit closesthit miss callable mesh "
    "amplification node"
)
SHADER_RECORDS = ("vk::shader_record_ext", "vk::shader_record_nv")
# The scalar type of the texels that each format of a Vulkan image gives.
IMAGE_FORMATS = {
    name: scalar
    for scalar, names in (
        ("", "unknown"),
        ("float", "rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11g11b10f r16f rgba16 rgb10a2 rg16 rg8 r16 r8"),
        ("float", "rgba16snorm rg16snorm rg8snorm r16snorm r8snorm"),
        ("int", "rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i"),
        ("uint", "rgba32ui rgba16ui rgba8ui r32ui rgb10a2ui rg32ui rg16ui rg8ui r16ui r8ui"),
        ("uint64_t", "r64ui"),
        ("int64_t", "r64i"),
    )
    for name in names.split()
}

# fmt: off
_STATEMENT_ATTRIBUTES = (
    _row("unroll count?", Subject.LOOP, "Replaces the loop by copies of its body, `count` of them at most."),
    _row("loop", Subject.LOOP, "Keeps the loop as a loop."),
    _row("fastopt", Subject.LOOP, "Spends less time optimizing the loop, and does not unroll it."),
    _row("allow_uav_condition", Subject.LOOP, "Lets the loop's condition depend on what is read from a UAV."),
    _row("branch", Subject.IF | Subject.SWITCH, "Asks for a real jump, so that only the side taken runs."),
    _row("flatten", Subject.IF | Subject.SWITCH, "Asks that every side be computed, and one result selected."),
    _row("forcecase", Subject.SWITCH, "Asks for a hardware switch."),
    _row("call", Subject.SWITCH, "Asks that each case become a subroutine."),
)

_ENTRY_ATTRIBUTES = (
    _row("shader stage:string", _FUNCTION, "Makes the function an entry point of that stage.", choices=_STAGE_NAMES),
    _row("numthreads x y z", _FUNCTION, "The number of threads in a group, along each axis.", *GROUPED_STAGES),
    _row("WaveSize minimum maximum? preferred?", _FUNCTION, "The wave size, or range of sizes, that the shader needs.",
         Stage.COMPUTE, Stage.NODE),
    _row("GroupSharedLimit bytes", _FUNCTION, "How much groupshared memory the shader may use.", *GROUPED_STAGES),
    _row("RootSignature text:string", _FUNCTION, "The root signature to compile with the shader."),
    _row("earlydepthstencil", _FUNCTION, "Runs the depth and stencil tests before the shader.", Stage.PIXEL),
    _row("WaveOpsIncludeHelperLanes", _FUNCTION, "Lets helper lanes take part in wave operations."),
    _row("clipplanes a:expression b:expression? c:expression? d:expression? e:expression? f:expression?", _FUNCTION,
         "Clips against up to six planes, each a `float4` constant.", Stage.VERTEX),
    _row("domain patch:string", _FUNCTION, "The shape of the patch.", Stage.HULL, Stage.DOMAIN,
         choices="tri quad isoline"),
    _row("partitioning scheme:string", _FUNCTION, "How tessellation factors are rounded.", Stage.HULL,
         choices="integer fractional_even fractional_odd pow2"),
    _row("outputtopology primitive:string", _FUNCTION, "The kind of primitive that is produced.", Stage.HULL,
         Stage.MESH, choices="point line triangle triangle_cw triangle_ccw"),
    _row("outputcontrolpoints count", _FUNCTION, "The number of control points in an output patch.", Stage.HULL),
    _row("patchconstantfunc function:string", _FUNCTION, "Names the function that runs once per patch.", Stage.HULL),
    _row("maxtessfactor factor:float", _FUNCTION, "The largest tessellation factor that is returned.", Stage.HULL),
    _row("maxvertexcount count", _FUNCTION, "The most vertices that one run appends.", Stage.GEOMETRY),
    _row("instance count", _FUNCTION, "Runs the shader this many times for each primitive.", Stage.GEOMETRY),
)

_NODE_ATTRIBUTES = (
    _row("NodeLaunch mode:string", _FUNCTION, "How input records launch threads.", Stage.NODE,
         choices="broadcasting coalescing thread"),
    _row("NodeIsProgramEntry", _FUNCTION, "Lets the node receive records from outside the graph.", Stage.NODE),
    _row("NodeID name:string index?", _FUNCTION | _PARAMETER, "Names the node, or the node that an output feeds.",
         Stage.NODE),
    _row("NodeLocalRootArgumentsTableIndex index", _FUNCTION, "The node's row of local root arguments.", Stage.NODE),
    _row("NodeShareInputOf name:string index?", _FUNCTION, "Launches the node on another node's records.", Stage.NODE),
    _row("NodeDispatchGrid x y z", _FUNCTION, "The number of groups that each record launches.", Stage.NODE),
    _row("NodeMaxDispatchGrid x y z", _FUNCTION, "The largest grid that `SV_DispatchGrid` may ask for.", Stage.NODE),
    _row("NodeMaxRecursionDepth depth", _FUNCTION, "How many times the node may feed itself.", Stage.NODE),
    _row("NodeTrackRWInputSharing", Subject.STRUCT, "Allows `FinishedCrossGroupSharing` on this record."),
    _row("MaxRecords count", _PARAMETER, "The most records that a group receives or sends here."),
    _row("MaxRecordsSharedWith output:name", _PARAMETER, "Shares the record budget of another output."),
    _row("NodeArraySize count", _PARAMETER, "The number of nodes in an output array."),
    _row("AllowSparseNodes", _PARAMETER, "Allows the graph to lack the node that this output names."),
    _row("UnboundedSparseNodes", _PARAMETER, "Makes an output array sparse, and of any size."),
)

_OTHER_ATTRIBUTES = (
    _row("raypayload", Subject.STRUCT, "Marks a ray payload whose fields say which stages read and write them."),
    _row("noinline", _FUNCTION, "Keeps calls to the function as calls."),
    _row("experimental name:string value:string", _FUNCTION, "Passes a named option to the driver."),
    _row("maybe_unused", _PARAMETER, "Silences warnings about an output that is not written."),
)

_VULKAN_ATTRIBUTES = (
    _row("vk::binding binding set?", _BINDABLE, "The binding number and descriptor set of a resource."),
    _row("vk::counter_binding binding", _GLOBAL, "The binding number of a structured buffer's counter."),
    _row("vk::location number", _INTERFACE, "The location of a stage input or output."),
    _row("vk::index number", _INTERFACE, "The source of dual-source blending that an output feeds."),
    _row("vk::builtin name:string", _INTERFACE, "Ties an input or output to a Vulkan built-in.",
         choices=" ".join(VULKAN_BUILT_INS)),
    _row("vk::push_constant", _GLOBAL, "Makes a struct the push constant block."),
    _row("vk::constant_id id", _GLOBAL, "Makes a scalar a specialization constant."),
    _row("vk::offset bytes", _FIELD, "The offset of a field, in place of the layout's own."),
    _row("vk::input_attachment_index index", _GLOBAL, "The attachment that a subpass input reads."),
    _row("vk::combinedImageSampler", _GLOBAL, "Joins a texture and the sampler that has the same binding."),
    _row("vk::image_format format:string", _GLOBAL, "The format of a storage image or texel buffer.",
         choices=" ".join(IMAGE_FORMATS)),
    _row("vk::shader_record_ext", _BINDABLE, "Reads the block from the shader binding table."),
    _row("vk::shader_record_nv", _BINDABLE, "Reads the block from the shader binding table, in NVIDIA's extension."),
    _row("vk::aliased_pointer", _VARIABLE, "Says that a buffer pointer may point where another does."),
    _row("vk::post_depth_coverage", _FUNCTION, "Makes `SV_Coverage` show the result of the depth and stencil tests."),
    _row("vk::early_and_late_tests", _FUNCTION, "Allows depth and stencil tests both before and after the shader."),
    _row("vk::depth_unchanged", _FUNCTION, "Promises that the depth written equals the depth received."),
    *(
        _row(f"vk::stencil_ref_{change}_{face}", _FUNCTION,
             f"Promises that the stencil reference of {face} faces {promise}.")
        for face in ("front", "back")
        for change, promise in (
            ("unchanged", "stays the same"), ("greater_equal", "never falls"), ("less_equal", "never rises")
        )
    ),
    _row("vk::spvexecutionmode mode", _FUNCTION, "Adds a SPIR-V execution mode."),
    _row("vk::ext_capability capability", _DECLARATION | STATEMENTS, "Requires a SPIR-V capability."),
    _row("vk::ext_extension name:string", _DECLARATION | STATEMENTS, "Requires a SPIR-V extension."),
    _row("vk::ext_instruction opcode set:string?", _FUNCTION, "Makes each call one SPIR-V instruction."),
    _row("vk::ext_type_def id opcode", _FUNCTION, "Makes a call define a SPIR-V type."),
    _row("vk::ext_literal", _PARAMETER, "Passes the argument to the instruction as a literal."),
    _row("vk::ext_reference", _PARAMETER, "Passes the argument to the instruction as a pointer."),
    _row("vk::ext_decorate decoration literal*", _DECLARATION, "Adds a SPIR-V decoration with literal operands."),
    _row("vk::ext_decorate_id decoration operand:expression*", _DECLARATION,
         "Adds a SPIR-V decoration whose operands are values."),
    _row("vk::ext_decorate_string decoration text:string*", _DECLARATION,
         "Adds a SPIR-V decoration whose operands are strings."),
    _row("vk::ext_storage_class class", _VARIABLE, "Puts a variable in a SPIR-V storage class."),
    _row("vk::ext_builtin_input id", _VARIABLE, "Ties a `static const` variable to a SPIR-V built-in input."),
    _row("vk::ext_builtin_output id", _VARIABLE, "Ties a `static` variable to a SPIR-V built-in output."),
)
# fmt: on

ATTRIBUTES = {
    record.name.lower(): record
    for group in (_STATEMENT_ATTRIBUTES, _ENTRY_ATTRIBUTES, _NODE_ATTRIBUTES, _OTHER_ATTRIBUTES, _VULKAN_ATTRIBUTES)
    for record in group
}
