"""Arithmetic, geometry, bit manipulation and packing."""

from hlsl_ls.builtins.records import ShaderModel
from hlsl_ls.builtins.rows import Row


def pure(signature: str, doc: str, over: str = "float_like", dxil: str = "", model: ShaderModel = (6, 0)) -> Row:
    return Row(signature, doc, over, dxil, model, foldable=True)


def each(name: str, parameters: str, doc: str, over: str = "float_like", dxil: str = "", result: str = "T") -> Row:
    """A function that works on each component of arguments of one type."""
    listed = ", ".join(f"T<> {parameter}" for parameter in parameters.split())
    return pure(f"{result}<> {name}({listed})", doc, over, dxil)


def _product(result: str, left: str, right: str, doc: str) -> Row:
    return pure(f"{result} mul({left} a, {right} b)", doc, "numeric")


_SCALES = "Multiplies each component by a scalar."

ROWS = (
    each("abs", "x", "The magnitude of x, without its sign.", "numeric"),
    each("acos", "x", "The angle in [0, pi] whose cosine is x.", dxil="Acos"),
    each("asin", "x", "The angle in [-pi/2, pi/2] whose sine is x.", dxil="Asin"),
    each("atan", "x", "The angle in [-pi/2, pi/2] whose tangent is x.", dxil="Atan"),
    each("atan2", "y x", "The angle in [-pi, pi] from the x axis to the point (x, y)."),
    each("ceil", "x", "Rounds up to a whole number.", dxil="Round_pi"),
    each("clamp", "x low high", "Limits x to the range [low, high].", "numeric"),
    each("cos", "x", "The cosine of an angle in radians.", dxil="Cos"),
    each("cosh", "x", "The hyperbolic cosine of x.", dxil="Hcos"),
    each("degrees", "x", "Converts an angle from radians to degrees."),
    each("exp", "x", "e raised to the power x."),
    each("exp2", "x", "2 raised to the power x.", dxil="Exp"),
    each("floor", "x", "Rounds down to a whole number.", dxil="Round_ni"),
    each("fma", "a b c", "a * b + c on doubles, rounded only once.", "double_only", "Fma"),
    each("fmod", "x y", "The remainder of x / y, with the sign of x."),
    each("frac", "x", "x - floor(x), which lies in [0, 1).", dxil="Frc"),
    each("isfinite", "x", "Whether x is neither infinite nor NaN.", dxil="IsFinite", result="bool"),
    each("isinf", "x", "Whether x is an infinity of either sign.", dxil="IsInf", result="bool"),
    each("isnan", "x", "Whether x is not a number.", dxil="IsNaN", result="bool"),
    each("isnormal", "x", "Whether x is finite, and neither zero nor denormal.", dxil="IsNormal", result="bool"),
    each("ldexp", "x exponent", "x times 2 raised to the exponent."),
    each("lerp", "a b t", "Blends linearly from a, where t is 0, to b, where t is 1."),
    each("log", "x", "The natural logarithm of x."),
    each("log10", "x", "The logarithm of x to base 10."),
    each("log2", "x", "The logarithm of x to base 2.", dxil="Log"),
    each("mad", "a b c", "a * b + c, which the hardware may fuse.", "numeric", "FMad IMad UMad"),
    each("max", "a b", "The greater of a and b; a NaN loses to a number.", "numeric", "FMax IMax UMax"),
    each("min", "a b", "The lesser of a and b; a NaN loses to a number.", "numeric", "FMin IMin UMin"),
    each("pow", "x y", "x raised to the power y; NaN if x is negative."),
    each("radians", "x", "Converts an angle from degrees to radians."),
    each("rcp", "x", "A quick approximation of 1 / x.", "any_float"),
    each("round", "x", "Rounds to the nearest whole number, and a tie to the even one.", dxil="Round_ne"),
    each("rsqrt", "x", "1 / sqrt(x).", dxil="Rsqrt"),
    each("saturate", "x", "Limits x to the range [0, 1].", "any_float", "Saturate"),
    each("sign", "x", "-1, 0 or 1, as x is negative, zero or positive.", "numeric", result="int"),
    each("sin", "x", "The sine of an angle in radians.", dxil="Sin"),
    each("sinh", "x", "The hyperbolic sine of x.", dxil="Hsin"),
    each("smoothstep", "low high x", "Rises along a Hermite curve from 0 to 1 as x goes from low to high."),
    each("sqrt", "x", "The square root of x.", dxil="Sqrt"),
    each("step", "edge x", "0 where x is below the edge, and 1 elsewhere."),
    each("tan", "x", "The tangent of an angle in radians.", dxil="Tan"),
    each("tanh", "x", "The hyperbolic tangent of x.", dxil="Htan"),
    each("trunc", "x", "Rounds toward zero to a whole number.", dxil="Round_z"),
    Row("T<> frexp(T<> x, out T<> exponent)", "Splits x into a mantissa in [0.5, 1) and a power of 2.", "float"),
    Row("T<> modf(T<> x, out T<> whole)", "Splits x into a fraction and a whole part, both of its sign.", "float_like"),
    Row("void sincos(T<> x, out T<> sine, out T<> cosine)", "The sine and the cosine of one angle.", "float_like"),
    # Logic
    pure("bool all(T<> x)", "Whether every component is other than zero.", "any"),
    pure("bool any(T<> x)", "Whether some component is other than zero.", "any"),
    each("and", "x y", "The logical and of each pair of components; both arguments are evaluated.", "bool"),
    each("or", "x y", "The logical or of each pair of components; both arguments are evaluated.", "bool"),
    pure("T<> select(bool<> condition, T<> a, T<> b)", "Takes each component from a if true, else from b.", "any"),
    Row("any_sampler select(bool condition, any_sampler a, any_sampler b)", "The sampler a if true, else b."),
    # Geometry
    pure("T3 cross(T3 a, T3 b)", "The vector at right angles to a and b, as long as the area that they span."),
    pure("T determinant(T<N,N> m)", "The determinant of a square matrix."),
    pure("T distance(T<N> a, T<N> b)", "The length of a - b."),
    pure("T dot(T<N> a, T<N> b)", "The sum of a[i] * b[i].", "numeric"),
    pure("T4 dst(T4 a, T4 b)", "The attenuation vector (1, a.y * b.y, a.z, b.w).", "numeric"),
    pure(
        "T<N> faceforward(T<N> normal, T<N> incident, T<N> reference)",
        "The normal if dot(incident, reference) is negative, else its opposite.",
    ),
    pure("T length(T<N> x)", "The Euclidean length of a vector."),
    pure("T4 lit(T nDotL, T nDotH, T exponent)", "The Blinn-Phong terms (ambient, diffuse, specular, 1)."),
    _product("T", "T", "T", "The product of two scalars."),
    _product("T<C>", "T", "T<C>", _SCALES),
    _product("T<R,C>", "T", "T<R,C>", _SCALES),
    _product("T<C>", "T<C>", "T", _SCALES),
    _product("T", "T<N>", "T<N>", "The dot product of two vectors."),
    _product("T<C>", "T<N>", "T<N,C>", "The product of a row vector and a matrix."),
    _product("T<R,C>", "T<R,C>", "T", _SCALES),
    _product("T<R>", "T<R,N>", "T<N>", "The product of a matrix and a column vector."),
    _product("T<R,C>", "T<R,N>", "T<N,C>", "The product of two matrices."),
    pure("T<N> normalize(T<N> x)", "The vector of length 1 in the direction of x."),
    pure("T<N> reflect(T<N> incident, T<N> normal)", "The direction of a ray after a mirror with that normal."),
    pure(
        "T<N> refract(T<N> incident, T<N> normal, T ratio)",
        "The direction of a ray bent by a ratio of refractive indices; zero if it is wholly reflected.",
    ),
    pure("T<C,R> transpose(T<R,C> m)", "Swaps the rows and columns of a matrix.", "any"),
    # Bits
    each("asfloat", "x", "The same 32 bits, read as a float.", "numeric32_only", result="float"),
    each("asint", "x", "The same 32 bits, read as an int.", "numeric32_only", result="int"),
    Row("void asuint(double<> x, out uint<> low, out uint<> high)", "Splits the bits of a double into two halves."),
    each("asuint", "x", "The same 32 bits, read as a uint.", "numeric32_only", result="uint"),
    each("asfloat16", "x", "The same 16 bits, read as a float16_t.", "numeric16_only", result="float16_t"),
    each("asint16", "x", "The same 16 bits, read as an int16_t.", "numeric16_only", result="int16_t"),
    each("asuint16", "x", "The same 16 bits, read as a uint16_t.", "numeric16_only", result="uint16_t"),
    pure(
        "double<> asdouble(uint<> low, uint<> high)", "Joins two halves into the bits of a double.", dxil="MakeDouble"
    ),
    each("countbits", "x", "The number of bits that are set.", "any_int", "Countbits", "uint"),
    each("firstbithigh", "x", "The index of the highest bit that is not a sign bit, or -1.", "any_int", result="uint"),
    each("firstbitlow", "x", "The index of the lowest set bit, or -1.", "any_int", "FirstbitLo", "uint"),
    each("reversebits", "x", "The bits of x in the opposite order.", "any_int", "Bfrev"),
    pure("float<> f16tof32(uint<> x)", "Widens the half-precision float in the low 16 bits.", dxil="LegacyF16ToF32"),
    pure("uint<> f32tof16(float<> x)", "Narrows a float to half precision, in the low 16 bits.", dxil="LegacyF32ToF16"),
    pure("uint<N> AddUint64(uint<N> a, uint<N> b)", "Adds 64-bit integers that are held as (low, high) pairs."),
    pure("int4 D3DCOLORtoUBYTE4(float4 color)", "Scales a colour to [0, 255] and swaps its red and blue."),
    pure(
        "uint4 msad4(uint reference, uint2 source, uint4 sums)",
        "Adds up the differences between the nonzero bytes of the reference and four windows of the source.",
    ),
    # Packing
    pure("float dot2add(float16_t2 a, float16_t2 b, float sum)", "Adds dot(a, b) to a 32-bit sum.", model=(6, 4)),
    pure("int dot4add_i8packed(uint a, uint b, int sum)", "Adds the dot product of 4 signed bytes.", model=(6, 4)),
    pure("uint dot4add_u8packed(uint a, uint b, uint sum)", "Adds the dot product of 4 unsigned bytes.", model=(6, 4)),
    pure("int8_t4_packed pack_s8(T4 x)", "Packs the low byte of each component.", "any_int16or32", model=(6, 6)),
    pure("uint8_t4_packed pack_u8(T4 x)", "Packs the low byte of each component.", "any_int16or32", model=(6, 6)),
    pure("int8_t4_packed pack_clamp_s8(T4 x)", "Clamps to [-128, 127] and packs.", "sint16or32_only", model=(6, 6)),
    pure("uint8_t4_packed pack_clamp_u8(T4 x)", "Clamps to [0, 255] and packs.", "sint16or32_only", model=(6, 6)),
    pure("int16_t4 unpack_s8s16(int8_t4_packed x)", "Widens four signed bytes to 16 bits.", model=(6, 6)),
    pure("int4 unpack_s8s32(int8_t4_packed x)", "Widens four signed bytes to 32 bits.", model=(6, 6)),
    pure("uint16_t4 unpack_u8u16(uint8_t4_packed x)", "Widens four unsigned bytes to 16 bits.", model=(6, 6)),
    pure("uint4 unpack_u8u32(uint8_t4_packed x)", "Widens four unsigned bytes to 32 bits.", model=(6, 6)),
)
