"""The words in which a row says what an intrinsic does. Back ends and analyses dispatch on these, never on a name."""

from __future__ import annotations

from enum import Enum, Flag, IntEnum, auto
from typing import NamedTuple, TypeAlias

from hlsl_ls.builtins.flags import BarrierFlag, MemoryFlag
from hlsl_ls.builtins.resource_kinds import ResourceKind


class Family(Enum):
    """Intrinsics that one piece of code lowers. A word in brackets is the type of the row's `detail`."""

    # Numbers
    ARITHMETIC = auto()  # The target's operation on the arguments, or else the row's formula.
    CLASSIFY = auto()  # (FloatClass)
    REINTERPRET = auto()
    SPLIT_DOUBLE = auto()
    JOIN_DOUBLE = auto()
    SPLIT_EXPONENT = auto()
    WIDEN_HALF = auto()
    NARROW_TO_HALF = auto()
    HIGHEST_BIT = auto()
    ADD_PAIRS = auto()
    MASKED_DIFFERENCES = auto()
    ACCUMULATE_DOT = auto()  # The last argument is the sum, whose type has the sign of the factors.
    PACK = auto()  # (Clamp)
    UNPACK = auto()  # The bytes have the sign of the result.

    # Lanes and threads
    LANE_STATE = auto()  # (LaneFact) Asks the hardware, not the other lanes.
    HELPER_LANE = auto()
    WAVE = auto()  # The target's operation on the arguments.
    WAVE_BALLOT = auto()
    WAVE_COUNT = auto()  # (Lanes)
    WAVE_MATCH = auto()
    WAVE_REDUCE = auto()  # (Reduction)
    WAVE_PREFIX = auto()  # (Reduction) Within the lanes of `mask`, if it has that parameter.
    QUAD_READ = auto()
    QUAD_SWAP = auto()  # (Across)
    QUAD_VOTE = auto()  # (Reduction)
    FENCE = auto()  # (Fence)
    BARRIER = auto()  # Like a fence, but its arguments give the flags.
    ATOMIC = auto()  # (Atomic) On `destination`, a buffer's `byteOffset`, or the `texel` of ReShade's `s`.

    # Stages
    CLIP = auto()
    EVALUATE_INPUT = auto()
    STAGE = auto()  # The target's operation on the arguments.
    TESSELLATION = auto()  # (Reduction) ADD stands for the average.
    ISOLINE_TESSELLATION = auto()
    DISPATCH_MESH = auto()
    EMIT_VERTEX = auto()
    RESTART_STRIP = auto()

    # Resources. Which parameters a row has, such as `compare`, `offset` or `status`, says the rest.
    NON_UNIFORM = auto()
    CHECK_MAPPED = auto()
    SAMPLE = auto()  # (Level)
    GATHER = auto()  # (Channel)
    GATHER_RAW = auto()
    LEVEL_OF_DETAIL = auto()  # (Limits)
    FEEDBACK = auto()  # (Level)
    TEXTURE_LOAD = auto()
    TEXTURE_SIZE = auto()
    SAMPLE_POSITION = auto()
    SUBPASS_LOAD = auto()
    BUFFER_SIZE = auto()
    ELEMENT_LOAD = auto()
    BYTES_LOAD = auto()
    BYTES_STORE = auto()
    COUNTER = auto()  # (Step)
    APPEND = auto()
    CONSUME = auto()
    LEGACY_ACCESS = auto()  # (Texturing) To `s`, one of Direct3D 9's samplers or ReShade's objects.
    LENGTH = auto()  # FXC's property of a resource.

    # Rays
    RAY_STATE = auto()
    TRACE_RAY = auto()
    RAY_CALL = auto()  # Calls another shader, or ends this one.
    RAY_QUERY = auto()  # (Intersection, for those that ask about one)
    RAY_QUERY_START = auto()
    HIT_OBJECT = auto()
    HIT_OBJECT_UPDATE = auto()  # Changes its object, which is a value.
    REORDER = auto()

    # Work graphs
    NODE = auto()  # The target's operation on the object.
    NODE_RECORD = auto()
    NODE_ALLOCATE = auto()  # (Sharing)
    NODE_COUNT_OUTPUTS = auto()  # (Sharing)

    # Vulkan
    PRINT = auto()
    READ_CLOCK = auto()
    ADDRESS_LOAD = auto()
    ADDRESS_STORE = auto()
    EXECUTION_MODE = auto()
    POINTER_UPCAST = auto()
    POINTER_CAST = auto()
    POINTER_CONTENTS = auto()

    NOT_COMPILED = auto()  # (Texturing, for a `tex*` function) DXC declares it, and has no code for it.


class Formula(Enum):
    """A way to compute an intrinsic from simpler ones, which `shader/formulas/` writes out for all targets."""

    ABS = auto()
    ALL = auto()
    AND = auto()
    ANY = auto()
    ATAN2 = auto()
    CLAMP = auto()
    COLOR_TO_BYTES = auto()
    CROSS = auto()
    DEGREES = auto()
    DETERMINANT = auto()
    DISTANCE = auto()
    DISTANCE_VECTOR = auto()
    DOT = auto()
    EXP = auto()
    FACE_FORWARD = auto()
    FMOD = auto()
    FWIDTH = auto()
    LDEXP = auto()
    LENGTH = auto()
    LERP = auto()
    LIT = auto()
    LOG = auto()
    LOG10 = auto()
    MAD = auto()
    MODF = auto()
    MULTIPLY = auto()
    NORMALIZE = auto()
    OR = auto()
    POWER = auto()
    RADIANS = auto()
    RECIPROCAL = auto()
    REFLECT = auto()
    REFRACT = auto()
    SATURATE = auto()
    SELECT = auto()
    SIGN = auto()
    SINCOS = auto()
    SMOOTHSTEP = auto()
    STEP = auto()
    TRANSPOSE = auto()


class Effect(Enum):
    """What a call does besides giving its result and setting its `out` parameters."""

    NONE = auto()  # They depend on the arguments alone.
    ASKS = auto()  # They depend on the state of this lane or of others, and not on memory.
    READS = auto()  # They depend on memory.
    WRITES = auto()  # It changes memory, an object or an output, or orders such changes.
    DISCARDS = auto()  # It may turn this lane into a helper.
    ENDS = auto()  # It does not return.


class Uniformity(Enum):
    """How far the result and the `out` parameters agree between lanes."""

    ARGUMENTS = auto()  # As far as the object, the arguments and the memory that it reads do.
    QUAD_OR_ARGUMENTS = auto()  # That, and always within a quad.
    WAVE_OR_ARGUMENTS = auto()  # That, and always within a wave.
    WAVE = auto()  # Within a wave and no further, for it depends on which lanes are active.
    CHOSEN_LANE = auto()  # As far as `value` does, or as `lane` does within the wave or quad that it counts in.
    LANE = auto()  # Not at all.


class CostClass(Enum):
    """The dearest kind of work in it."""

    FREE = auto()
    ALU = auto()
    TRANSCENDENTAL = auto()
    DIVISION = auto()
    TEXTURE = auto()
    MEMORY = auto()
    WAVE = auto()
    RAY = auto()


class UnderSpirv(Enum):
    """What DXC makes of a call under -spirv. A shader for Direct3D may be viewed as SPIR-V all the same."""

    COMPILED = auto()
    EMULATED = auto()  # With a warning.
    ONLY_32_BITS = auto()
    REFUSED = auto()


class Demand(Enum):
    """What a call must meet beyond the types of its arguments. `sema/expressions/intrinsic_rules.py` checks each."""

    FILTERABLE_TEXELS = auto()  # Floats, or from shader model 6.7 on also integers.
    FLOAT_TEXELS = auto()
    RAW_TEXELS = auto()  # One unsigned integer each.
    BARRIER_FLAGS = auto()
    TRACKED_SHARING = auto()
    PLAIN_STRUCTS = auto()  # With neither objects nor long vectors in them.
    RELATED_POINTERS = auto()
    NO_INTERPOLATION = auto()


class Trait(Flag):
    """What else Sema knows of a result."""

    NONE = 0
    CONSTANT = auto()  # On scalars it is a constant expression, for DXC too.
    OFTEN_NEGATIVE = auto()  # Even where the arguments are not, which makes it a bad base for `pow`.
    DROPS_FRACTION = auto()  # So a division of integers in its argument loses nothing.


class Forms(NamedTuple):
    """A target's operation for each kind of number. It has none where the name is empty."""

    float: str = ""
    signed: str = ""
    unsigned: str = ""  # Also for bools, and for a call without numbers.

    def pick(self, is_float: bool, is_signed: bool) -> str:
        if is_float:
            return self.float
        return self.signed if is_signed else self.unsigned

    @property
    def only(self) -> str:
        """Of a row that has one operation for all."""
        assert self.float == self.signed == self.unsigned
        return self.float


class FloatClass(Enum):
    NAN = auto()
    INFINITE = auto()
    FINITE = auto()
    NORMAL = auto()


class Clamp(Enum):
    NONE = auto()
    UNSIGNED = auto()
    SIGNED = auto()


class Reduction(Enum):
    ADD = auto()
    MULTIPLY = auto()
    MIN = auto()
    MAX = auto()
    AND = auto()
    OR = auto()
    XOR = auto()


class LaneFact(Enum):
    INDEX = auto()
    COUNT = auto()


class Lanes(Enum):
    ACTIVE = auto()
    LOWER = auto()  # Of `mask`, if it has that parameter.


class Across(IntEnum):
    """DXIL and SPIR-V number them alike."""

    X = 0
    Y = 1
    DIAGONAL = 2


class Fence(NamedTuple):
    """The arguments of the `Barrier` that does the same."""

    memory: MemoryFlag
    flags: BarrierFlag


class Atomic(Enum):
    ADD = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    MIN = auto()
    MAX = auto()
    EXCHANGE = auto()
    COMPARE_EXCHANGE = auto()


class Level(Enum):
    """How a mip level is chosen."""

    DERIVATIVES = auto()
    BIAS = auto()
    GRADIENTS = auto()
    GIVEN = auto()
    ZERO = auto()


class Channel(IntEnum):
    RED = 0
    GREEN = 1
    BLUE = 2
    ALPHA = 3


class Limits(Enum):
    CLAMPED = auto()
    UNCLAMPED = auto()


class Step(IntEnum):
    UP = 1
    DOWN = -1


class Intersection(IntEnum):
    """Numbered as in SPIR-V."""

    CANDIDATE = 0
    COMMITTED = 1


class Sharing(Enum):
    """Which threads have a node's records in common."""

    THREAD = auto()
    GROUP = auto()
    DISPATCH = auto()


class Access(Enum):
    """What a `tex*` function does with the object that is its first argument."""

    SAMPLE = "sample"  # (s, location, offset?)
    GRADIENT = "gradient"  # (s, location, ddx, ddy, offset?)
    LEVEL = "level"  # (s, location, offset?), with the mip level in w
    BIAS = "bias"  # (s, location), with the bias in w
    PROJECT = "project"  # (s, location), with the divisor in w
    GATHER = "gather"  # (s, location, offset?) or four offsets
    FETCH = "fetch"  # (s, texel, level?)
    SIZE = "size"  # (s, level?)
    STORE = "store"  # (storage, texel, value)


class Texturing(NamedTuple):
    kind: ResourceKind  # Of the texture that the object is, or that it carries.
    access: Access
    channel: Channel = Channel.RED


Detail: TypeAlias = (
    FloatClass | Clamp | Reduction | LaneFact | Lanes | Across | Fence | Atomic | Level | Channel | Limits | Step
    | Intersection | Sharing | Texturing
)  # fmt: skip
