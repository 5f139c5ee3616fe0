"""Arithmetic, geometry, bit manipulation and packing."""

import math
from typing import Unpack

from hlsl_ls.builtins.meanings import Clamp, CostClass, Effect, Family, FloatClass, Formula, Trait, UnderSpirv
from hlsl_ls.builtins.rows import Columns, Row, shorthand

pure = shorthand(family=Family.ARITHMETIC, effect=Effect.NONE, over="float_like", reshade=True)
_packing = shorthand(family=Family.PACK, effect=Effect.NONE, model=(6, 6))
_unpacking = shorthand(family=Family.UNPACK, effect=Effect.NONE, model=(6, 6))
_accumulating = shorthand(family=Family.ACCUMULATE_DOT, effect=Effect.NONE, model=(6, 4))

_TRANSCENDENTAL, _DIVISION, _FREE = CostClass.TRANSCENDENTAL, CostClass.DIVISION, CostClass.FREE


def each(name: str, parameters: str, doc: str, result: str = "T", **columns: Unpack[Columns]) -> Row:
    """A function that works on each component of arguments of one type."""
    listed = ", ".join(f"T<> {parameter}" for parameter in parameters.split())
    return pure(f"{result}<> {name}({listed})", doc, **columns)


def _transcendental(name: str, parameters: str, doc: str, **columns: Unpack[Columns]) -> Row:
    return each(name, parameters, doc, **columns)._replace(cost=_TRANSCENDENTAL)


def _test(name: str, doc: str, **columns: Unpack[Columns]) -> Row:
    return each(name, "x", doc, "bool", **columns)._replace(family=Family.CLASSIFY)


def _bits_as(name: str, result: str, doc: str, **columns: Unpack[Columns]) -> Row:
    return each(name, "x", doc, result, **columns)._replace(family=Family.REINTERPRET, cost=_FREE, spirv="OpBitcast")


def _product(result: str, left: str, right: str, doc: str, spirv: str, llvm: str = "") -> Row:
    signature = f"{result} mul({left} a, {right} b)"
    return pure(signature, doc, over="numeric", formula=Formula.MULTIPLY, spirv=spirv, llvm=llvm)


_SCALES = "Multiplies each component by a scalar."
_DOT = "llvm.dx.fdot llvm.dx.sdot llvm.dx.udot"
_MATRIX_PRODUCT = "llvm.matrix.multiply"

# fmt: off
ROWS = (
    each("abs", "x", "The magnitude of x, without its sign.", over="numeric",
         formula=Formula.ABS, dxil="FAbs - -", llvm="llvm.fabs llvm.abs -", glsl="FAbs SAbs -", compute=abs),
    _transcendental("acos", "x", "The angle in [0, pi] whose cosine is x.", dxil="Acos", llvm="llvm.acos", glsl="Acos"),
    _transcendental("asin", "x", "The angle in [-pi/2, pi/2] whose sine is x.",
                    dxil="Asin", llvm="llvm.asin", glsl="Asin"),
    _transcendental("atan", "x", "The angle in [-pi/2, pi/2] whose tangent is x.",
                    dxil="Atan", llvm="llvm.atan", glsl="Atan"),
    _transcendental("atan2", "y x", "The angle in [-pi, pi] from the x axis to the point (x, y).",
                    formula=Formula.ATAN2, llvm="llvm.atan2", glsl="Atan2"),
    each("ceil", "x", "Rounds up to a whole number.", dxil="Round_pi", llvm="llvm.ceil", glsl="Ceil",
         compute=math.ceil),
    each("clamp", "x low high", "Limits x to the range [low, high].", over="numeric",
         formula=Formula.CLAMP, llvm="llvm.dx.nclamp llvm.dx.sclamp llvm.dx.uclamp", glsl="FClamp SClamp UClamp",
         compute=lambda x, low, high: min(max(x, low), high)),
    _transcendental("cos", "x", "The cosine of an angle in radians.", dxil="Cos", llvm="llvm.cos", glsl="Cos",
                    traits=Trait.OFTEN_NEGATIVE),
    _transcendental("cosh", "x", "The hyperbolic cosine of x.", dxil="Hcos", llvm="llvm.cosh", glsl="Cosh"),
    each("degrees", "x", "Converts an angle from radians to degrees.",
         formula=Formula.DEGREES, llvm="llvm.dx.degrees", glsl="Degrees"),
    _transcendental("exp", "x", "e raised to the power x.", formula=Formula.EXP, llvm="llvm.exp", glsl="Exp"),
    _transcendental("exp2", "x", "2 raised to the power x.", dxil="Exp", llvm="llvm.exp2", glsl="Exp2",
                    compute=math.exp2),
    each("floor", "x", "Rounds down to a whole number.", dxil="Round_ni", llvm="llvm.floor", glsl="Floor",
         compute=math.floor, traits=Trait.DROPS_FRACTION),
    each("fma", "a b c", "a * b + c on doubles, rounded only once.", over="double_only",
         dxil="Fma", llvm="llvm.fma", glsl="Fma", fxc=(5, 0), reshade=False),
    each("fmod", "x y", "The remainder of x / y, with the sign of x.", cost=_DIVISION,
         formula=Formula.FMOD, spirv="OpFRem", reshade=False),
    each("frac", "x", "x - floor(x), which lies in [0, 1).", dxil="Frc", llvm="llvm.dx.frac", glsl="Fract"),
    _test("isfinite", "Whether x is neither infinite nor NaN.", detail=FloatClass.FINITE, dxil="IsFinite",
          reshade=False),
    _test("isinf", "Whether x is an infinity of either sign.", detail=FloatClass.INFINITE,
          dxil="IsInf", llvm="llvm.dx.isinf", spirv="OpIsInf"),
    _test("isnan", "Whether x is not a number.", detail=FloatClass.NAN,
          dxil="IsNaN", llvm="llvm.dx.isnan", spirv="OpIsNan"),
    _test("isnormal", "Whether x is finite, and neither zero nor denormal.", detail=FloatClass.NORMAL, dxil="IsNormal",
          fxc=None),
    _transcendental("ldexp", "x exponent", "x times 2 raised to the exponent.", formula=Formula.LDEXP),
    each("lerp", "a b t", "Blends linearly from a, where t is 0, to b, where t is 1.",
         formula=Formula.LERP, llvm="llvm.dx.lerp", glsl="FMix"),
    _transcendental("log", "x", "The natural logarithm of x.", formula=Formula.LOG, llvm="llvm.log", glsl="Log"),
    _transcendental("log10", "x", "The logarithm of x to base 10.", formula=Formula.LOG10, llvm="llvm.log10"),
    _transcendental("log2", "x", "The logarithm of x to base 2.", dxil="Log", llvm="llvm.log2", glsl="Log2",
                    compute=math.log2),
    each("mad", "a b c", "a * b + c, which the hardware may fuse.", over="numeric",
         formula=Formula.MAD, dxil="FMad IMad UMad", llvm="llvm.fmuladd llvm.dx.imad llvm.dx.umad", glsl="Fma - -"),
    each("max", "a b", "The greater of a and b; a NaN loses to a number.", over="numeric",
         compute=max, traits=Trait.CONSTANT,
         dxil="FMax IMax UMax", llvm="llvm.maxnum llvm.smax llvm.umax", glsl="NMax SMax UMax"),
    each("min", "a b", "The lesser of a and b; a NaN loses to a number.", over="numeric",
         compute=min, traits=Trait.CONSTANT,
         dxil="FMin IMin UMin", llvm="llvm.minnum llvm.smin llvm.umin", glsl="NMin SMin UMin"),
    _transcendental("pow", "x y", "x raised to the power y; NaN if x is negative.",
                    formula=Formula.POWER, llvm="llvm.pow", glsl="Pow", compute=math.pow),
    each("radians", "x", "Converts an angle from degrees to radians.",
         formula=Formula.RADIANS, llvm="llvm.dx.radians", glsl="Radians"),
    each("rcp", "x", "A quick approximation of 1 / x.", over="any_float", cost=_DIVISION, formula=Formula.RECIPROCAL),
    each("round", "x", "Rounds to the nearest whole number, and a tie to the even one.",
         dxil="Round_ne", llvm="llvm.roundeven", glsl="RoundEven", compute=round),
    _transcendental("rsqrt", "x", "1 / sqrt(x).", dxil="Rsqrt", llvm="llvm.dx.rsqrt", glsl="InverseSqrt"),
    each("saturate", "x", "Limits x to the range [0, 1].", over="any_float",
         formula=Formula.SATURATE, dxil="Saturate", llvm="llvm.dx.saturate"),
    each("sign", "x", "-1, 0 or 1, as x is negative, zero or positive.", "int", over="numeric",
         formula=Formula.SIGN, llvm="llvm.dx.sign llvm.dx.sign -", glsl="FSign SSign -"),
    _transcendental("sin", "x", "The sine of an angle in radians.", dxil="Sin", llvm="llvm.sin", glsl="Sin",
                    traits=Trait.OFTEN_NEGATIVE),
    _transcendental("sinh", "x", "The hyperbolic sine of x.", dxil="Hsin", llvm="llvm.sinh", glsl="Sinh"),
    each("smoothstep", "low high x", "Rises along a Hermite curve from 0 to 1 as x goes from low to high.",
         cost=_DIVISION, formula=Formula.SMOOTHSTEP, glsl="SmoothStep"),
    _transcendental("sqrt", "x", "The square root of x.", dxil="Sqrt", llvm="llvm.sqrt", glsl="Sqrt",
                    compute=math.sqrt),
    each("step", "edge x", "0 where x is below the edge, and 1 elsewhere.",
         formula=Formula.STEP, llvm="llvm.dx.step", glsl="Step"),
    _transcendental("tan", "x", "The tangent of an angle in radians.", dxil="Tan", llvm="llvm.tan", glsl="Tan",
                    traits=Trait.OFTEN_NEGATIVE),
    _transcendental("tanh", "x", "The hyperbolic tangent of x.", dxil="Htan", llvm="llvm.tanh", glsl="Tanh"),
    each("trunc", "x", "Rounds toward zero to a whole number.", dxil="Round_z", llvm="llvm.trunc", glsl="Trunc",
         compute=math.trunc, traits=Trait.DROPS_FRACTION),
    pure("T<> frexp(T<> x, out T<> exponent)", "Splits x into a mantissa in [0.5, 1) and a power of 2.", over="float",
         family=Family.SPLIT_EXPONENT, glsl="FrexpStruct"),
    pure("T<> modf(T<> x, out T<> whole)", "Splits x into a fraction and a whole part, both of its sign.",
         formula=Formula.MODF),
    pure("void sincos(T<> x, out T<> sine, out T<> cosine)", "The sine and the cosine of one angle.",
         cost=_TRANSCENDENTAL, formula=Formula.SINCOS),
    # Logic
    pure("bool all(T<> x)", "Whether every component is other than zero.", over="any",
         formula=Formula.ALL, llvm="llvm.dx.all", spirv="OpAll"),
    pure("bool any(T<> x)", "Whether some component is other than zero.", over="any",
         formula=Formula.ANY, llvm="llvm.dx.any", spirv="OpAny"),
    each("and", "x y", "The logical and of each pair of components; both arguments are evaluated.", over="bool",
         formula=Formula.AND, fxc=None),
    each("or", "x y", "The logical or of each pair of components; both arguments are evaluated.", over="bool",
         formula=Formula.OR, fxc=None),
    pure("T<> select(bool<> condition, T<> a, T<> b)", "Takes each component from a if true, else from b.", over="any",
         formula=Formula.SELECT, fxc=None),
    pure("any_sampler select(bool condition, any_sampler a, any_sampler b)", "The sampler a if true, else b.",
         formula=Formula.SELECT, fxc=None),
    # Geometry
    pure("T3 cross(T3 a, T3 b)", "The vector at right angles to a and b, as long as the area that they span.",
         formula=Formula.CROSS, llvm="llvm.dx.cross", glsl="Cross"),
    pure("T determinant(T<N,N> m)", "The determinant of a square matrix.",
         formula=Formula.DETERMINANT, glsl="Determinant"),
    pure("T distance(T<N> a, T<N> b)", "The length of a - b.", cost=_TRANSCENDENTAL,
         formula=Formula.DISTANCE, glsl="Distance"),
    pure("T dot(T<N> a, T<N> b)", "The sum of a[i] * b[i].", over="numeric",
         formula=Formula.DOT, llvm=_DOT, spirv="OpDot - -", traits=Trait.OFTEN_NEGATIVE),
    pure("T4 dst(T4 a, T4 b)", "The attenuation vector (1, a.y * b.y, a.z, b.w).", over="numeric",
         formula=Formula.DISTANCE_VECTOR, reshade=False),
    pure("T<N> faceforward(T<N> normal, T<N> incident, T<N> reference)",
         "The normal if dot(incident, reference) is negative, else its opposite.",
         formula=Formula.FACE_FORWARD, glsl="FaceForward"),
    pure("T length(T<N> x)", "The Euclidean length of a vector.", cost=_TRANSCENDENTAL,
         formula=Formula.LENGTH, glsl="Length"),
    pure("T4 lit(T nDotL, T nDotH, T exponent)", "The Blinn-Phong terms (ambient, diffuse, specular, 1).",
         cost=_TRANSCENDENTAL, formula=Formula.LIT, reshade=False),
    _product("T", "T", "T", "The product of two scalars.", "OpFMul OpIMul OpIMul"),
    _product("T<C>", "T", "T<C>", _SCALES, "OpVectorTimesScalar - -"),
    _product("T<R,C>", "T", "T<R,C>", _SCALES, "OpMatrixTimesScalar - -"),
    _product("T<C>", "T<C>", "T", _SCALES, "OpVectorTimesScalar - -"),
    _product("T", "T<N>", "T<N>", "The dot product of two vectors.", "OpDot - -", _DOT),
    # To SPIR-V the rows of an HLSL matrix are its columns, so it takes the factors in the other order.
    _product("T<C>", "T<N>", "T<N,C>", "The product of a row vector and a matrix.",
             "OpMatrixTimesVector - -", _MATRIX_PRODUCT),
    _product("T<R,C>", "T<R,C>", "T", _SCALES, "OpMatrixTimesScalar - -"),
    _product("T<R>", "T<R,N>", "T<N>", "The product of a matrix and a column vector.",
             "OpVectorTimesMatrix - -", _MATRIX_PRODUCT),
    _product("T<R,C>", "T<R,N>", "T<N,C>", "The product of two matrices.", "OpMatrixTimesMatrix - -", _MATRIX_PRODUCT),
    pure("T<N> normalize(T<N> x)", "The vector of length 1 in the direction of x.", cost=_TRANSCENDENTAL,
         formula=Formula.NORMALIZE, llvm="llvm.dx.normalize", glsl="Normalize"),
    pure("T<N> reflect(T<N> incident, T<N> normal)", "The direction of a ray after a mirror with that normal.",
         formula=Formula.REFLECT, glsl="Reflect"),
    pure("T<N> refract(T<N> incident, T<N> normal, T ratio)",
         "The direction of a ray bent by a ratio of refractive indices; zero if it is wholly reflected.",
         cost=_TRANSCENDENTAL, formula=Formula.REFRACT, glsl="Refract"),
    pure("T<C,R> transpose(T<R,C> m)", "Swaps the rows and columns of a matrix.", over="any", cost=_FREE,
         formula=Formula.TRANSPOSE, spirv="OpTranspose - -"),
    # Bits
    _bits_as("asfloat", "float", "The same 32 bits, read as a float.", over="numeric32_only", fxc=(4, 0)),
    _bits_as("asint", "int", "The same 32 bits, read as an int.", over="numeric32_only", fxc=(4, 0)),
    pure("void asuint(double<> x, out uint<> low, out uint<> high)", "Splits the bits of a double into two halves.",
         family=Family.SPLIT_DOUBLE, dxil="SplitDouble", llvm="llvm.dx.splitdouble", fxc=(4, 0)),
    _bits_as("asuint", "uint", "The same 32 bits, read as a uint.", over="numeric32_only", fxc=(4, 0),
             traits=Trait.CONSTANT),
    _bits_as("asfloat16", "float16_t", "The same 16 bits, read as a float16_t.", over="numeric16_only", fxc=None),
    _bits_as("asint16", "int16_t", "The same 16 bits, read as an int16_t.", over="numeric16_only", fxc=None),
    _bits_as("asuint16", "uint16_t", "The same 16 bits, read as a uint16_t.", over="numeric16_only", fxc=None),
    pure("double<> asdouble(uint<> low, uint<> high)", "Joins two halves into the bits of a double.",
         family=Family.JOIN_DOUBLE, dxil="MakeDouble", llvm="llvm.dx.asdouble", fxc=(5, 0), reshade=False),
    each("countbits", "x", "The number of bits that are set.", "uint", over="any_int",
         dxil="Countbits", spirv="OpBitCount"),
    each("firstbithigh", "x", "The index of the highest bit that is not a sign bit, or -1.", "uint", over="any_int",
         family=Family.HIGHEST_BIT, dxil="- FirstbitSHi FirstbitHi", under_spirv=UnderSpirv.ONLY_32_BITS,
         llvm="- llvm.dx.firstbitshigh llvm.dx.firstbituhigh", glsl="- FindSMsb FindUMsb"),
    each("firstbitlow", "x", "The index of the lowest set bit, or -1.", "uint", over="any_int",
         dxil="FirstbitLo", llvm="llvm.dx.firstbitlow", glsl="FindILsb", under_spirv=UnderSpirv.ONLY_32_BITS),
    each("reversebits", "x", "The bits of x in the opposite order.", over="any_int",
         dxil="Bfrev", llvm="llvm.bitreverse", spirv="OpBitReverse"),
    pure("float<> f16tof32(uint<> x)", "Widens the half-precision float in the low 16 bits.", family=Family.WIDEN_HALF,
         dxil="LegacyF16ToF32", llvm="llvm.dx.legacyf16tof32", llvm_vulkan="llvm.spv.unpackhalf2x16",
         glsl="UnpackHalf2x16", fxc=(4, 0)),
    pure("uint<> f32tof16(float<> x)", "Narrows a float to half precision, in the low 16 bits.",
         family=Family.NARROW_TO_HALF, dxil="LegacyF32ToF16", llvm="llvm.dx.legacyf32tof16",
         llvm_vulkan="llvm.spv.packhalf2x16", glsl="PackHalf2x16", fxc=(4, 0)),
    pure("uint<N> AddUint64(uint<N> a, uint<N> b)", "Adds 64-bit integers that are held as (low, high) pairs.",
         family=Family.ADD_PAIRS, dxil="UAddc", spirv="OpIAddCarry", under_spirv=UnderSpirv.REFUSED, reshade=False),
    pure("int4 D3DCOLORtoUBYTE4(float4 color)", "Scales a colour to [0, 255] and swaps its red and blue.",
         formula=Formula.COLOR_TO_BYTES, llvm="llvm.dx.color.to.ubyte4", reshade=False),
    pure("uint4 msad4(uint reference, uint2 source, uint4 sums)",
         "Adds up the differences between the nonzero bytes of the reference and four windows of the source.",
         family=Family.MASKED_DIFFERENCES, dxil="Msad", under_spirv=UnderSpirv.EMULATED, reshade=False),
    # Packing
    _accumulating("float dot2add(float16_t2 a, float16_t2 b, float sum)", "Adds dot(a, b) to a 32-bit sum.",
                  dxil="Dot2AddHalf", llvm="llvm.dx.dot2add", spirv="OpDot"),
    _accumulating("int dot4add_i8packed(uint a, uint b, int sum)", "Adds the dot product of 4 signed bytes.",
                  dxil="Dot4AddI8Packed", llvm="llvm.dx.dot4add.i8packed", spirv="OpSDot"),
    _accumulating("uint dot4add_u8packed(uint a, uint b, uint sum)", "Adds the dot product of 4 unsigned bytes.",
                  dxil="Dot4AddU8Packed", llvm="llvm.dx.dot4add.u8packed", spirv="OpUDot"),
    _packing("int8_t4_packed pack_s8(T4 x)", "Packs the low byte of each component.", over="any_int16or32",
             detail=Clamp.NONE),
    _packing("uint8_t4_packed pack_u8(T4 x)", "Packs the low byte of each component.", over="any_int16or32",
             detail=Clamp.NONE),
    _packing("int8_t4_packed pack_clamp_s8(T4 x)", "Clamps to [-128, 127] and packs.", over="sint16or32_only",
             detail=Clamp.SIGNED),
    _packing("uint8_t4_packed pack_clamp_u8(T4 x)", "Clamps to [0, 255] and packs.", over="sint16or32_only",
             detail=Clamp.UNSIGNED),
    _unpacking("int16_t4 unpack_s8s16(int8_t4_packed x)", "Widens four signed bytes to 16 bits."),
    _unpacking("int4 unpack_s8s32(int8_t4_packed x)", "Widens four signed bytes to 32 bits."),
    _unpacking("uint16_t4 unpack_u8u16(uint8_t4_packed x)", "Widens four unsigned bytes to 16 bits."),
    _unpacking("uint4 unpack_u8u32(uint8_t4_packed x)", "Widens four unsigned bytes to 32 bits."),
)
# fmt: on
