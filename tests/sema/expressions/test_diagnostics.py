"""Which expressions are refused or warned of, and which look-alikes are not."""

from tests.support import check, diagnose


def test_literals():
    check("""
    void f() {
        float a = 1f;                   // error: [invalid-literal]
        int b = 09;                     // error: [invalid-literal]
        uint64_t c = 0x10000000000000000; // error: [invalid-literal]
        float d = 1.#INF + .5h + 1e3 + 2.L * 0;  // warning: [implicit-narrowing]
        float2 e = 1.xx + 0.25.xx;
    }""")


def test_conversions():
    check("""
    struct A { float x; }; struct B { float x; }; struct C : A { int y; };
    void f(float3 v, double d, A a, C c, float4x4 m) {
        float4 grown = v;               // error: [invalid-conversion]
        float2 cut = v;                 // warning: [implicit-truncation]
        float3x3 corner = m;            // warning: [implicit-truncation]
        float narrow = d;               // warning: [implicit-narrowing]
        float fits = 1.0l;
        int whole = 2.0;
        int part = 2.5;                 // warning: [literal-conversion]
        uint wide = 0x100000000;        // warning: [constant-conversion]
        uint all = -1;
        B b = a;                        // error: [invalid-conversion]
        B cast = (B)a;
        A base = c;
        C zero = (C)0;
        C longer = (C)a;                // error: [invalid-conversion]
    }""")


def test_a_constant_must_fit_its_bit_field():
    check("""
    struct S { uint plain : 2; int negative : 2; int flag : 1; };
    void f(inout S s, uint varying) {
        s.plain = 3;
        s.plain = 4;                    // warning: [bit-field-overflow] becomes 0
        s.plain = -1;                   // warning: [bit-field-overflow] becomes 3
        s.plain = varying;
        s.negative = -2;
        s.negative = 2;                 // warning: [bit-field-overflow] becomes -2
        s.flag = 1;
    }""")


def test_structs_that_look_alike_convert_before_2021():
    check("struct A { float x; }; struct B { float y; }; B f(A a) { return a; }", "-T lib_6_6 -HV 2018")


def test_operators():
    check("""
    struct S { int x; };
    void f(float x, bool b, double d, S s, float2 v, uint n) {
        x = x & 1;                      // error: [invalid-operand]
        b += 1;                         // error: [invalid-operand]
        b |= true;
        d = d % 2;                      // error: [invalid-operand]
        b = s == s;                     // error: [invalid-operand]
        s = b ? s : s;                  // error: [invalid-operand]
        b = any(v > 0 && v < 1);        // error: [non-scalar-condition]
        v = v > 0 ? v : 0;              // error: [non-scalar-condition]
        if (v > 0) x = 0;               // error: [non-scalar-condition]
        n = 1 << n;                     // warning: [ambiguous-shift]
        n = 1u << n;
        x + 1;                          // warning: [unused-value]
    }""")


def test_a_function_may_be_named_without_a_call_unless_it_is_overloaded():
    source = """
    void one() {} void two(int) {} void two(float) {}
    void f() {
        one; // warning: [unused-value]
        two; // error: [not-a-value]
    }"""
    check(source, "-T lib_6_6 -WX")


def test_a_function_template_in_parentheses_is_called_not_cast_to():
    check(
        "template <typename T> T twice(T x) { return x + x; } shared int f() { return (twice)(1) + (twice<int>)(2); }"
    )


def test_vector_conditions_before_2021():
    check("float2 f(float2 v) { return v > 0 && v < 1 ? v : 0; }", "-T lib_6_6 -HV 2018")


def test_assignment_targets():
    check("""
    float uniformValue; Buffer<float> readOnly; RWBuffer<float> writable;
    float2 g();
    void f(const float c, float4 v) {
        c = 1;                          // error: [not-assignable]
        uniformValue++;                 // error: [not-assignable]
        readOnly[0] = 1;                // error: [not-assignable]
        writable[0] = 1;
        v.xx = 1;                       // error: [not-assignable]
        v.zx.y = 1;
        g().x = 1;                      // error: [not-assignable]
        (float2)v = 1;
    }""")


def test_members_and_subscripts():
    check("""
    struct S { float x; }; Texture2D<float> t;
    void f(S s, float2 v, float2x2 m, float x) {
        x = s.y;                        // error: [unknown-member]
        x = v.z;                        // error: [invalid-swizzle]
        v = v.xg;                       // error: [invalid-swizzle]
        v = m._m00_11;                  // error: [invalid-swizzle]
        x = m._m20;                     // error: [invalid-swizzle]
        x = x[0];                       // error: [invalid-subscript]
        x = t[1];                       // error: [invalid-subscript]
        x = v[2];                       // error: [index-out-of-bounds]
        x = t.Lod(0);                   // error: [unknown-member]
    }""")


def test_array_bounds_hold_only_in_code_that_can_run():
    check("""
    static const int COUNT = 2;
    float f(float a[COUNT]) {
        float x = COUNT > 2 ? a[2] : 0;
        if (COUNT > 3) x += a[3];
        x += a[4];                      // error: [index-out-of-bounds]
        if (COUNT == 2) return x;
        return a[5];
    }""")


def test_constructors_and_lists():
    check("""
    struct S { float2 a; int b; }; struct R { Texture2D t; float x; }; Texture2D t;
    void f(float2 v, S s) {
        float4 few = float4(v, 1);      // error: [element-count]
        float4 splat = float4(1);       // error: [element-count]
        float4 mixed = {s, 1};
        S many = {v, {v}};              // error: [element-count]
        S built = S(v, 1);              // error: [invalid-constructor]
        R held = {t, 1};
        R swapped = {1, t};             // error: [invalid-conversion]
        float2 sized[] = {1, 2, v, v};
        _Static_assert(sizeof(sized) == 24, "");
        v = {1, 2};                     // error: [not-a-value]
    }""")


def test_calls():
    check("""
    void out2(out float2 v); float def(float a, float b = 2); int two(int x); int two(uint x);
    struct S { float x; float get() { return x; } static float lost() { return get(); } }; // error: [no-object]
    Texture2D t; SamplerComparisonState comparing;
    void f(float2 v, const float2 c) {
        out2(c);                        // error: [no-matching-overload]
        out2(v.yx);
        def(1);
        def();                          // error: [no-matching-overload]
        two(1);                         // error: [ambiguous-call]
        v = cross(v, v).xy;             // error: [no-matching-overload]
        v = t.Sample(comparing, v).xy;  // error: [no-matching-overload]
        v = v(1);                       // error: [not-callable]
        v = def;                        // error: [not-a-value]
    }""")


def test_operators_of_structs():
    check("""
    struct V {
        float x;
        V operator+(V other) { V sum = {x + other.x}; return sum; }
        float operator[](int i) { return x; }
        float operator()(float a, float b) { return a + b; }
    };
    float f(V v) {
        V less = v - v;                 // error: [invalid-operand]
        return (v + v)[0] + v(1, 2);
    }""")


def test_coherence():
    check("""
    globallycoherent RWByteAddressBuffer coherent;
    void plain(RWByteAddressBuffer b); void same(globallycoherent RWByteAddressBuffer b);
    void f() {
        plain(coherent);                // warning: [coherence-mismatch]
        same(coherent);
        same(ResourceDescriptorHeap[0]);
    }""")


def test_one_mistake_gives_one_message():
    check("""
    struct S { float x; }; int g(int x); int g(float x);
    float4 f(S s) { return float4(g(sin(s.y)) + 1, s.x.xx, 0).wzyx; } // error: [unknown-member]
    """)


def test_precedence():
    check("""
    #define EITHER(a, b, c) (a && b || c)
    void f(int i, bool b) {
        b = i & 1 == 0;                 // warning: [confusing-precedence]
        b = i == 0 & i == 1;
        i = i + b ? 1 : 2;              // warning: [confusing-precedence]
        i = i + (int)b ? 1 : 2;
        i = i & 1 | 2;                  // warning: [bitwise-and-within-or]
        i = (i & 1) | 2;
        b = b && b || b;                // warning: [logical-and-within-or]
        b = b && b || false;
        b = EITHER(b, b, b);
        i = i << 1 + i;                 // warning: [sum-within-shift]
        if (i = 1) return;              // warning: [assignment-as-condition]
        if ((i = 1)) return;
    }""")


def test_integer_constants_come_only_from_scalars():
    check("""
    static const uint2 SIZE = {8, 4}; static const uint WIDTH = SIZE.x; static const uint COUNT = 8.0 / 2;
    static float a[SIZE.x];             // error: [not-constant]
    static float b[WIDTH];              // error: [not-constant]
    static float c[COUNT * max(1, 2)];
    """)


def test_enums():
    check("""
    enum Plain { A, B }; enum class Scoped { C, D };
    void f(Plain p, Scoped s, int i) {
        p = ~(p | B);
        i = p + 1;
        p = i;                          // error: [invalid-conversion]
        p |= 1;                         // error: [invalid-operand]
        i = s;                          // error: [invalid-conversion]
        i = (int)s + (s == Scoped::C);
        s = s | s;                      // error: [invalid-operand]
    }""")


def test_strings_are_arrays_of_characters_to_templates():
    check("""
    template <typename T, int N> int length_of(const T text[N]) { return N - 1; }
    int f(int i) { return length_of("abc") + ("abc"[i] == 'a'); }
    """)


def test_outputs_of_intrinsics():
    check("""
    groupshared uint counter;
    void f(float x, const float c, float2 v) {
        sincos(x, x, 1.0);
        sincos(x, x, c);                // error: [no-matching-overload]
        InterlockedAdd(counter, 1);
        InterlockedAdd(1, 1);           // error: [invalid-output]
        InterlockedAdd(x, 1);           // error: [no-matching-overload]
    }""")


def test_only_a_method_takes_a_value_for_an_output():
    check("""
    struct S { void get(out float x) { x = 1; } }; void get(out float x);
    void f(S s) {
        s.get(1.0);
        get(1.0);                       // error: [no-matching-overload]
    }""")


def test_a_template_ties_with_a_function():
    check("""
    template <typename T> int g(T x); int g(int x);
    int f(float x) { return g(x); }
    int h(int x) { return g(x); }       // error: [ambiguous-call]
    """)


def test_a_patch_knows_its_length():
    check("""
    struct V { float x; };
    int f(InputPatch<V, 3> a, OutputPatch<V, 4> b) {
        float lengths[a.Length + b.Length];
        lengths[6] = 0;
        lengths[7] = 0;                 // error: [index-out-of-bounds]
        return a.Size;                  // error: [unknown-member]
    }""")


def test_a_choice_between_scalar_variables_is_storage_from_202x():
    source = """
    void f(bool b, int i, int j, uint u, int2 v) {
        (b ? i : j) = 1;                %s
        (b ? i : u) = 1;                // error: [not-assignable]
        (b ? v : v) = 1;                // error: [not-assignable]
        (b ? v.x : v.y) = 1;            // error: [not-assignable]
    }"""
    check(source % "", "-T lib_6_9 -HV 202x")
    check(source % "// error: [not-assignable]")


def test_what_dxc_lets_be_written():
    check("""
    enum Mode : uint { FIRST }; RWStructuredBuffer<uint> counts; float uniformScale;
    void get(out uint value) { value = 0; }
    void f(const float scalar, const float2 pair, Mode mode) {
        scalar.x = 1;
        pair.x = 1;                     // error: [not-assignable]
        pair[0] = 1;                    // error: [not-assignable]
        uniformScale.x = 1;             // error: [not-assignable]
        InterlockedAdd(counts[0], 1, mode);
        get(mode);                      // error: [no-matching-overload]
    }""")


def test_the_last_argument_of_select_decides_between_vector_and_matrix():
    check("""
    AppendStructuredBuffer<float4> list;
    void f(bool b, float4 v, float1x4 row, float4x4 m) {
        list.Append((float2x2)m);
        v = select(b, row, v);
        v = select(b, v, row)._m00_m01_m02_m03;
        v = select(b, m, v);            // warning: [implicit-truncation]
        v = select(v > 0, row, v);      // error: [no-matching-overload]
    }""")


def test_the_object_decides_whether_a_member_takes_template_arguments():
    check("""
    struct S { int size; template <int A, int B> S get(int x) { return this; } };
    static const int N = 1, M = 2;
    int both(bool a, bool b);
    int f(S s, int x) {
        s.get<N, M>(x).get<M, N>(x);
        bool inside = ((S)0).size < N && x > (M);
        return both(s.size < N, M > (x)) + both(x.x < N, M > (x));
    }""")


def test_literals_out_of_range():
    check("""
    void f(float x) {
        x = 1e39f;                      // warning: [literal-range]
        x = 1e-46f;                     // warning: [literal-range]
        x = 0x1p2000;                   // warning: [literal-range]
        x = 3.4028235e38f + 1e-45f + 0.0e5f + 0x0.0p3 + 1.#INF + 1e39;
    }""")


def test_floats_and_bools_that_change_places():
    check("""
    float scale(float x, bool flip);
    void f(float x, bool b) {
        if (abs(x < 1)) x = 0;          // warning: [float-as-bool]
        b = !sin(b);                    // warning: [float-as-bool]
        b = abs((float)b) && abs(x) && (bool)abs(b);
        x = scale(b, x);                // warning: [float-as-bool]
        x = scale(x, x) + scale(b, b);
    }""")


def test_constant_evaluation_is_limited():
    check("""
    static const int small[1024] = (int[1024])2;
    static const int large[1000000] = (int[1000000])2;
    static float b[((int[1025])2)[0]];  // error: [constant-limit]
    int f(int i) { return small[i] + large[i]; }""")


def test_templates_beside_plain_overloads():
    check("""
    float sum(float a[2])[2];
    template <typename T> T sum(T a) { return a; }
    struct S {
        float operator+(float x);
        template <typename T> int2 operator+(T x) { return 0; }
        float add(float x);
        template <typename T> float add(T x) { return 0; }
    };
    void f(float a[2], int b[2], S s) {
        a = sum(a);
        b = sum(b);                     // error: [no-matching-overload]
        a[0] = s + a[1];
        s.add(a[0]);                    // error: [ambiguous-call]
    }""")


def test_an_overload_from_another_namespace_does_not_hide_an_intrinsic():
    check("""
    namespace colors { struct Color { float3 rgb; }; Color lerp(Color a, Color b, float t); float sin(float x); }
    using namespace colors;
    float3 f(Color c, float3 v) { return lerp(c, c, 0.5).rgb + lerp(v, v, 0.5) + sin(v); }""")


def test_storage_behind_casts_and_subscripts():
    check("""
    RWStructuredBuffer<uint> counts;
    void f(const float2 pair) {
        InterlockedAdd((uint)counts[0], 1);
        InterlockedAdd((int)counts[0], 1);  // error: [invalid-output]
        sincos(1.0, pair[0], pair[1]);
        sincos(1.0, pair.x, pair.y);    // error: [no-matching-overload]
    }""")


def test_overflow_in_the_first_value_of_a_constant():
    check("""
    static const int most = 2147483647;
    static const float a = 1e39;        // warning: [constant-overflow]
    static float2 b = {1, 1e39};        // warning: [constant-overflow]
    static const uint c = (uint)-1.0;   // warning: [constant-overflow]
    static const int d = most + 1;      // warning: [constant-overflow]
    static const float fine[] = {3.402823466e38, 1.#INF, 1e30f * 1e30f, (uint)-0.5, true ? 1 : (float)1e39, most - 1};
    float f() { float local = 1e39; return local; }""")


def test_values_that_may_be_written_to():
    check("""
    struct A { float x; int y; };
    struct B { float x; int y; };
    static const float2 KNOWN = {1, 2};
    void change(inout float x);
    void f(float x, float2 v, A a, const A fixed, int i) {
        change(++x);
        change((v += 1).y);
        change(KNOWN[i]);
        (v = 1).x = 2;
        ((B)a).y++;
        change(x++);                    // error: [no-matching-overload]
        change(x = 1);                  // error: [no-matching-overload]
        change(KNOWN.x);                // error: [no-matching-overload]
        (++v).xx = 2;                   // error: [not-assignable]
        ((B)fixed).y = 1;               // error: [not-assignable]
        (i++, x) = 1;                   // error: [not-assignable]
    }""")


def test_a_subscript_called_by_its_name():
    check("""
    Texture2D image;
    RWBuffer<float4> pixels;
    void f(uint2 p) {
        pixels.operator[](0) = image.operator[](p);
        image.operator[](p) = 0;        // error: [not-assignable]
    }""")


def test_a_missing_member_before_angle_brackets_is_one_syntax_error():
    found = diagnose("float f(float4 v, int n) { return v.<n + 1>(0); }")
    assert [report.rule.code for report in found] == ["syntax-error"]
