import pytest

from tests.support import LIBRARY, check, diagnose

OPTIONAL = """
    static float total;
    struct Light { float power; float scaled(float power) { return power; } };  // warning: [shadowed-variable]
    uint f(float x, int n, uint u, bool spare) {  // warning: [unread-parameter]
        float total = x;  // warning: [shadowed-variable]
        { float x = 1; total += x; }  // warning: [shadowed-variable]
        float idle;  // warning: [unused-local]
        int whole = x;  // warning: [float-conversion]
        int2 pair = int2(x, (int)x);
        if (n < u) whole = whole;  // warning: [self-assignment]
        float never, sometimes, always;
        if (n) sometimes = 1;  // warning: [sometimes-unset-local]
        total += sometimes;
        if (n) always = 1; else always = 2;
        for (int i = 0; i < n; ++i) never += always;  // warning: [unset-local]
        return whole + pair.x;  // warning: [sign-conversion]
    }
    static float later;
    """


def test_warning_groups_are_off_until_asked_for():
    assert not diagnose(OPTIONAL)
    check(OPTIONAL, f"{LIBRARY} -Wall -Wextra -Wshadow -Wconversion")


def test_a_later_global_is_not_shadowed():
    check("float f() { float x = 1; return x; }\nstatic float x;", f"{LIBRARY} -Wshadow")


def test_a_local_in_its_own_initializer():
    check(
        """
        float f(float x) {
            float size = sizeof(size), sine = (sincos(x, sine, size), sine);  // warning: [comma-in-initializer]
            { float x = x + 1; return x; }  // warning: [self-initialization]
        }
        """
    )


def test_unsequenced_steps():
    check(
        """
        int f(int n, int m, int a[4]) {
            n = n++ + 1;  // warning: [unsequenced]
            a[n] = n++;  // warning: [unsequenced]
            m = max(n++, n);  // warning: [unsequenced]
            n = ++n;
            a[n++] = m++;
            for (; n < 4; n++, m += n) {}
            return n++ && n;
        }
        """
    )


def test_suspicious_code_is_warned_of_even_under_wx_without_failing():
    check(
        """
        cbuffer Settings { float exposure = 2; }  // warning: [suspicious-initial-value]
        float opacity : register(b3);  // warning: [suspicious-register]
        bool enabled : register(b0);
        float3 f(uint width, uint height, float3 color) {
            float aspect = width / height;  // warning: [suspicious-integer-division]
            color *= 1 / 3;  // warning: [suspicious-integer-division]
            color = color * (0.3, 0.6, 0.1);  // warning: [suspicious-comma]
            if (width < 0) return 0;  // warning: [suspicious-unsigned-comparison]
            for (uint i = width; i >= 0; --i) {}  // warning: [suspicious-unsigned-comparison]
            return color * aspect;
        }
        float2 meant(uint index, uint columns, int n) {
            float row = index / columns, column = index % columns, middle = columns / 2, radius = 5 / 2;
            if (index < 0 || index >= columns || n < 0) return 0;
            return float2(row + middle, column + radius);
        }
        float cell(uint a, uint b) { for (uint i = a; i >= 0;) { break; } return floor(a / b); }
        float column(uint i, uint n) { float row = i / n; return i - row * n; }
        float cast(uint a, uint b) { return (float)(a / b) + float2(a / b, 0).x; }
        """,
        f"{LIBRARY} -WX",
    )


@pytest.mark.parametrize(
    ("source", "mended"),
    [
        ("float f(uint a, uint b) { return a / b; }", "float f(uint a, uint b) { return (float)a / b; }"),
        ("float f(int a, int b) { return (a + 1) / b; }", "float f(int a, int b) { return (float)(a + 1) / b; }"),
        ("float2 f(float2 v) { return v * (1, 2); }", "float2 f(float2 v) { return v * float2(1, 2); }"),
        ("float x : register(b3);", "cbuffer xBuffer : register(b3) { float x; }"),
        ("const float gamma = 2;", "static const float gamma = 2;"),
        ("float f(float x) { return pow(cos(x), 3); }", "float f(float x) { return pow(max(cos(x), 0), 3); }"),
    ],
)
def test_fixes(source, mended):
    (report,) = diagnose(source)
    for location, text in sorted(report.fixes[0][1], key=lambda edit: -edit[0].start):
        source = source[: location.start] + text + source[location.end :]
    assert source == mended
    assert not diagnose(mended)


def test_atomics_need_shared_memory():
    check(
        """
        struct Cell { uint count; };
        RWStructuredBuffer<Cell> cells; groupshared uint lanes; static uint own;
        void bump(inout uint count) { InterlockedAdd(count, 1); }  // error: [atomic-on-copy]
        void uncalled() { InterlockedAdd(own, 1); }
        [numthreads(8, 1, 1)] void main() {
            RWStructuredBuffer<Cell> alias = cells;
            Cell copy = cells[0];
            InterlockedAdd(alias[0].count, 1);
            InterlockedAdd(lanes, 1);
            InterlockedAdd(copy.count, 1);  // error: [atomic-on-copy]
            InterlockedAdd(own, 1);  // error: [atomic-on-copy]
            if (false) InterlockedAdd(own, 1);
            bump(lanes);
        }
        """,
        "-T cs_6_0",
    )


def test_small_verdicts_of_dxc():
    check(
        r"""
        groupshared Buffer<float> source;
        float f() { return source[0]; }  // error: [invalid-subscript]
        typedef float4x4 Pair[2];
        row_major Pair pair;  // error: [invalid-type-modifier]
        typedef row_major float2x2 Rows;
        row_major Rows rows;  // warning: [duplicate-modifier]
        struct Rows other;  // error: [not-a-type]
        typedef struct Node { int x; } Node;
        static struct Node node;
        string wide = "\x100";  // error: [invalid-literal]
        string fine = "\\x100\x41\101";
        void g(float2 v = {1, 2}) {}  // error: [invalid-default-argument]
        RWBuffer<Texture2D> nested;  // warning: [invalid-element-type]
        PixelShader shader = Unknown(ps_5_0);  // warning: [effect-syntax]
        template <typename T> void take(T value) {}
        void k() { take("text"); }  // error: [misplaced-string]
        float h(float3 v) { return dot(v, (1, 2, 3)); }  // warning: [comma-in-initializer]
        """
    )


def test_bare_unsigned_is_a_type_only_in_clang():
    check("void f(unsigned n) {}  // error: [invalid-type-modifier]")
    check("uint f(unsigned n) { return n; }", "-triple dxil-pc-shadermodel6.3-library")


def test_a_local_list_without_an_equals_sign_is_skipped_like_states():
    source = """
    void f() {
        float2 pair { 0.5, -1 };  // warning: [effect-syntax]
        float3 more { pair.x, sin(pair.y), 1 };  // warning: [effect-syntax]
        enum Side { Left, Right };
        int side = Right;
    }
    """
    check(source)
