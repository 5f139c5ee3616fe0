"""Rules about expressions: literals, conversions, operators, members, calls and initializers."""

from typing import Final

from hlsl_ls.diagnostics.rule import Rule, Severity

_ERROR: Final = Severity.ERROR
_WARNING: Final = Severity.WARNING

INVALID_LITERAL: Final = Rule(
    "invalid-literal",
    _ERROR,
    "A number has a digit or a suffix that its kind cannot have, or fits no integer type.",
    "float f() { return 1f; }",
)
IMPLICITLY_UNSIGNED_LITERAL: Final = Rule(
    "implicitly-unsigned-literal",
    _WARNING,
    "A decimal number is too large for every signed type, so it is unsigned.",
    "uint64_t f() { return 18446744073709551615; }",
    flags="-T lib_6_9 -HV 202x",
    flag="implicitly-unsigned-literal",
)
LITERAL_RANGE: Final = Rule(
    "literal-range",
    _WARNING,
    "A floating-point number is too large or too small for its type, so it is infinite or zero.",
    "float f() { return 1e39f; }",
    flag="literal-range",
)
NOT_A_VALUE: Final = Rule(
    "not-a-value",
    _ERROR,
    "A type, a namespace, a function that is not called or a list in braces stands where a value is needed.",
    "float g(); float f() { return g; }",
)
NO_OBJECT: Final = Rule(
    "no-object",
    _ERROR,
    "`this`, a field or a method is used where there is no object for it to belong to.",
    "struct S { float x; static float f() { return x; } };",
)
INVALID_CONVERSION: Final = Rule(
    "invalid-conversion",
    _ERROR,
    "A value cannot become the type that is needed. A vector can lose components or be filled from a scalar, "
    "but it cannot grow.",
    "float4 f(float3 v) { return v; }",
)
IMPLICIT_TRUNCATION: Final = Rule(
    "implicit-truncation",
    _WARNING,
    "A vector or matrix silently loses components. A swizzle or a cast says that this is meant.",
    "float2 f(float3 v) { return v; }",
    flag="conversion",
)
IMPLICIT_NARROWING: Final = Rule(
    "implicit-narrowing",
    _WARNING,
    "A value silently becomes a type with fewer bits.",
    "float f(double d) { return d; }",
    flag="conversion",
)
LITERAL_CONVERSION: Final = Rule(
    "literal-conversion",
    _WARNING,
    "A floating-point number becomes an integer or a bool that has another value.",
    "int f() { return 1.5; }",
    flag="literal-conversion",
)
CONSTANT_CONVERSION: Final = Rule(
    "constant-conversion",
    _WARNING,
    "An integer constant does not fit the type that it becomes.",
    "uint f() { return 0x100000000; }",
    flag="constant-conversion",
)
BIT_FIELD_OVERFLOW: Final = Rule(
    "bit-field-overflow",
    _WARNING,
    "An integer constant does not fit the bit-field that it is assigned to.",
    "struct S { uint bits : 2; }; void f(inout S s) { s.bits = 4; }",
    flag="bitfield-constant-conversion",
)
INVALID_OPERAND: Final = Rule(
    "invalid-operand",
    _ERROR,
    "An operator does not take this type: bitwise operators need integers, and arithmetic needs scalars, vectors or "
    "matrices.",
    "float f(float x) { return x << 1; }",
)
NON_SCALAR_CONDITION: Final = Rule(
    "non-scalar-condition",
    _ERROR,
    "A statement's condition must be a scalar: reduce a vector with `any` or `all`. From HLSL 2021 on, so must the "
    "operands of `&&` and `||` and the condition of `?:`; `and`, `or` and `select` work on each component.",
    "float2 f(float2 v) { return v > 0 ? v : -v; }",
)
AMBIGUOUS_SHIFT: Final = Rule(
    "ambiguous-shift",
    _WARNING,
    "A number with no suffix is shifted by a variable count, so nothing says how wide the result is. It has 32 bits.",
    "uint f(uint n) { return 1 << n; }",
    flag="ambig-lit-shift",
)
NOT_ASSIGNABLE: Final = Rule(
    "not-assignable",
    _ERROR,
    "Something is changed that cannot be: a constant, a uniform, an element of a read-only resource, a swizzle that "
    "repeats a component, or a temporary value.",
    "float scale; void f() { scale = 2; }",
)
UNKNOWN_MEMBER: Final = Rule(
    "unknown-member",
    _ERROR,
    "The type has no field or method with this name.",
    "struct S { float x; }; float f(S s) { return s.y; }",
)
INVALID_SWIZZLE: Final = Rule(
    "invalid-swizzle",
    _ERROR,
    "A swizzle names a component that the value lacks, names more than four, or mixes `xyzw` with `rgba` or `_m00` "
    "with `_11`.",
    "float f(float2 v) { return v.z; }",
)
INVALID_SUBSCRIPT: Final = Rule(
    "invalid-subscript",
    _ERROR,
    "The type has no `[]`, or the index has the wrong type or number of components.",
    "Texture2D<float> t; float f(uint3 at) { return t[at]; }",
)
INDEX_OUT_OF_BOUNDS: Final = Rule(
    "index-out-of-bounds",
    _ERROR,
    "A constant index lies outside the array, vector or matrix.",
    "float f(float3 v) { return v[3]; }",
)
ELEMENT_COUNT: Final = Rule(
    "element-count",
    _ERROR,
    "A constructor or a list in braces must give exactly as many scalars as the type has.",
    "float4 f(float2 v) { return float4(v, 1); }",
)
INVALID_CONSTRUCTOR: Final = Rule(
    "invalid-constructor",
    _ERROR,
    "Only scalars, vectors and matrices have constructors, and these need arguments. Fill a struct with a list in "
    "braces or a cast.",
    "struct S { float x, y; }; S f() { return S(1, 2); }",
)
COMMA_IN_INITIALIZER: Final = Rule(
    "comma-in-initializer",
    _WARNING,
    "Values in parentheses with no type before them are a comma expression, which gives only the last.",
    "void f() { float2 v = (1, 2); }",
    flag="comma-in-init",
)
NOT_CALLABLE: Final = Rule(
    "not-callable",
    _ERROR,
    "What is called is neither a function nor a type.",
    "float f(float x) { return x(1); }",
)
NO_MATCHING_OVERLOAD: Final = Rule(
    "no-matching-overload",
    _ERROR,
    "No overload takes these arguments. The closest ones are listed, each with the reason.",
    "float f(float3 v) { return dot(v); }",
)
AMBIGUOUS_CALL: Final = Rule(
    "ambiguous-call",
    _ERROR,
    "Several overloads fit the arguments equally well. A cast picks one.",
    "int g(int x); int g(uint x); int f() { return g(1); }",
)
INVALID_INTRINSIC_USE: Final = Rule(
    "invalid-intrinsic-use",
    _ERROR,
    "A built-in function or method has a further rule, about its template argument, its arguments or the element type "
    "of its resource, that this call breaks.",
    "Texture2D<double> t; SamplerState s; double f() { return t.SampleLevel(s, 0, 0); }",
)
NOT_CONSTANT: Final = Rule(
    "not-constant",
    _ERROR,
    "An integer that is known at compile time is needed here.",
    "void f(int n) { float a[n]; }",
)
CONSTANT_LIMIT: Final = Rule(
    "constant-limit",
    _ERROR,
    "An integer that is needed at compile time is computed from arrays, structs or long vectors with too many "
    "elements.",
    "static float a[((int[5000])2)[0]];",
)
CONSTANT_OVERFLOW: Final = Rule(
    "constant-overflow",
    _WARNING,
    "The first value of a const or static variable is computed from a number that its type has no room for.",
    "static const float huge = 1e39;",
    flag="const-expr-overflow",
)
FLOAT_AS_BOOL: Final = Rule(
    "float-as-bool",
    _WARNING,
    "In one call a bool becomes a float and a float becomes a bool, which suggests swapped arguments or a misplaced "
    "parenthesis.",
    "bool f(float x) { return abs(x < 1); }",
    flag="implicit-conversion-floating-point-to-bool",
)
INVALID_SIZEOF: Final = Rule(
    "invalid-sizeof",
    _ERROR,
    "`sizeof` takes only complete types that are made of numbers, and no literal or bit-field.",
    "uint f() { return sizeof(SamplerState); }",
)
UNUSED_VALUE: Final = Rule(
    "unused-value",
    _WARNING,
    "A statement computes a value, does nothing else, and drops it.",
    "void f(float x) { x + 1; }",
    flag="unused-value",
    quiet_in_macros=True,
)
COHERENCE_MISMATCH: Final = Rule(
    "coherence-mismatch",
    _WARNING,
    "A resource is copied to a variable, parameter or result that differs from it in `globallycoherent` or "
    "`reordercoherent`.",
    "globallycoherent RWByteAddressBuffer b; void f() { RWByteAddressBuffer c = b; }",
    flag="conversion",
)
INVALID_OUTPUT: Final = Rule(
    "invalid-output",
    _ERROR,
    "The argument of an output parameter has more components than the parameter, or an atomic operation is given a "
    "temporary value to work on.",
    "void f() { InterlockedAdd(1, 2); }",
)
MESH_OUTPUT_ACCESS: Final = Rule(
    "mesh-output-access",
    _ERROR,
    "A mesh shader's output arrays cannot be read, and each element of its `indices` is written as a whole.",
    "void f(out indices uint3 triangles[1]) { triangles[0].x = 0; }",
)
CONFUSING_PRECEDENCE: Final = Rule(
    "confusing-precedence",
    _WARNING,
    "Operators are mixed whose order is easily mistaken, as in `a & b == c` or `a + flag ? b : c`. "
    "Parentheses say what is meant.",
    "bool f(uint a) { return a & 1 == 0; }",
    flag="parentheses",
)
ASSIGNMENT_AS_CONDITION: Final = Rule(
    "assignment-as-condition",
    _WARNING,
    "A condition is an assignment, where `==` may be meant. A second pair of parentheses says that it is not.",
    "void f(int a) { if (a = 1) a = 2; }",
    flag="parentheses",
)
BITWISE_AND_WITHIN_OR: Final = Rule(
    "bitwise-and-within-or",
    _WARNING,
    "`&` stands within `|`, with no parentheses to show that it comes first.",
    "uint f(uint a, uint b, uint c) { return a & b | c; }",
    flag="bitwise-op-parentheses",
    quiet_in_macros=True,
)
SUM_WITHIN_SHIFT: Final = Rule(
    "sum-within-shift",
    _WARNING,
    "`+` or `-` stands within a shift, with no parentheses to show that it comes first.",
    "uint f(uint a, uint b) { return a << b + 1; }",
    flag="shift-op-parentheses",
)
LOGICAL_AND_WITHIN_OR: Final = Rule(
    "logical-and-within-or",
    _WARNING,
    "`&&` stands within `||`, with no parentheses to show that it comes first.",
    "bool f(bool a, bool b, bool c) { return a && b || c; }",
    flag="logical-op-parentheses",
    quiet_in_macros=True,
)
BOOLEAN_SWITCH: Final = Rule(
    "boolean-switch",
    _WARNING,
    "A `switch` looks at a bool, for which `if` is meant.",
    "void f(bool b) { switch (b) { default: break; } }",
    flag="switch-bool",
)
ATOMIC_ON_COPY: Final = Rule(
    "atomic-on-copy",
    _ERROR,
    "An atomic operation needs memory that threads share: a groupshared variable, a UAV or a node record. A local, a "
    "static and an `inout` parameter are each thread's own.",
    "static uint count; [numthreads(8, 1, 1)] void main() { InterlockedAdd(count, 1); }",
    flags="-T cs_6_0",
)
