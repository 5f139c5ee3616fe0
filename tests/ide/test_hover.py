import pytest

from hlsl_ls.ide.hover import hover
from hlsl_ls.ide.markup import Code, Table, render
from hlsl_ls.previews.results import View


@pytest.fixture
def shown(fixture):
    def text(source, flags="", views=(), broken=False):
        found = hover(*fixture(source, flags, broken).cursor, views)
        return found and render(found.blocks, markdown=False)

    return text


@pytest.mark.parametrize(
    ("source", "first_line"),
    [
        (
            "void Sp$0lit(float v, out float w, inout uint s) { w = v; }",
            "void Split(float v, out float w, inout uint s)",
        ),
        ("void f(inout uint seed) { se$0ed += 1; }", "inout uint seed"),
        ("typedef float3 Shade; Shade ti$0nt;", "Shade tint"),
        ("typedef float3 Shade; Sh$0ade tint;", "typedef float3 Shade"),
        ("Texture2D<float> ma$0ps[4] : register(t1, space2);", "Texture2D<float> maps[4] : register(t1, space2)"),
        ("struct V { float2 u$0v : TEXCOORD1; };", "float2 V::uv : TEXCOORD1"),
        ("static const float2 k$0 = float2(1, 2) / 4;", "static const float2 k = float2(0.25, 0.5)"),
        ("static const float2 k$0 = {0.1, 16777215};", "static const float2 k = float2(0.1, 16777215.0)"),
        ("static const double k$0 = 3.14159265358979L;", "static const double k = 3.14159265358979"),
        ("enum E { A = 3, B }; int i = B$0;", "E B = 4"),
        ("namespace N { int f(); } int f(); int g() { return N::f$0(); }", "int N::f()"),
        ("int f(int a); int f(float2 b); int g(float2 v) { return f$0(v); }", "int f(float2 b)"),
        ("template <typename T> T id(T t) { return t; } int g() { return i$0d(1); }", "int id<int>(int t)"),
        ("template <typename T, int N> struct R$0 { T a[N]; };", "template <typename T, int N>"),
        ("float3 f(float3 v) { return ab$0s(v); }", "float3 abs(float3 x)"),
        ("float2 f(float3 v) { return v.y$0x; }", "float2 yx"),
        ("float2 f(float3x2 m) { return m._m01$0_m21; }", "float2 _m01_m21"),
        ("float f(float3x2 m) { return m._3$02; }", "float _32"),
        ("float3 f() { return 0.25.x$0xx; }", "float3 xxx"),
        ("float3 f(float3 v, int i) { return v $0* i; }", "float3"),
        ("int f() { return 3 $0<< 2; }", "int = 12"),
        ("flo$0at3x2 m;", "typedef matrix<float, 3, 2> float3x2"),
        ("#define SAME(x) x\nint f(int n) { return SAME(n$0); }", "int n"),
        ("int g;\n#define READ g$0\nint f() { return READ; }", "int g"),
        ("#if 0\nvoid f(half2 quiet) { qu$0iet; }\n#endif", "half2 quiet"),
    ],
)
def test_declarations_and_types(shown, source, first_line):
    assert shown(source).splitlines()[0] == first_line


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("float4 main(bool f : SV_IsFront$0Face) : SV_Target { return f; }", "pixel input"),
        ("float4 main() : SV_Tar$0get1 { return 0; }", "Index 1"),
        ("Buffer<int> b : register(t$04, space2);", "Register 4 of class t"),
        ("Buffer<int> b : register(t4, sp$0ace2);", "Register space 2"),
        ("#define AT(r) : register(r)\nBuffer<int> b AT(t$04);", "Register 4 of class t"),
        ("cbuffer C { float a : packoffset(c$02.y); };", "starts at byte 32"),
        ("[numth$0reads(1, 1, 1)] void main() {}", "[numthreads(x, y, z)]"),
        ("[[v$0k::binding(0)]] Texture2D t;", "[[vk::binding("),
        ("group$0shared int i;", "threads of one group"),
        ("#define SQUARE(x) ((x) * (x))\nint i = SQU$0ARE(1 + 2);", "Expands to:\n\n((1 + 2) * (1 + 2))"),
        ("#ifdef MISS$0ING\n#endif", "No such macro"),
        ("Texture2D<float2> t; float2 f() { return t.Lo$0ad(0); }", "float2 Texture2D<float2>::Load(int3 "),
        ("Texture2D t; float4 f() { return t.mi$0ps[0][uint2(0, 0)]; }", "one mip level"),
        ("Text$0ure2D t;", "class Texture2D"),
    ],
)
def test_what_a_word_means(shown, source, words):
    assert words in shown(source)


@pytest.mark.parametrize(
    "declaration",
    [
        "// Not this.\n\n// One.\n// Two.\nint f();",
        "/** One.\n *  Two. */\n[noinline]\nint f() { return 0; }",
        "//------\n/// One.\n/// Two.\nint f();\nint f() { return 0; }",
    ],
)
def test_doc_comments(shown, declaration):
    assert shown(f"{declaration}\nint g() {{ return f$0(); }}").split() == ["int", "f()", "One.", "Two."]


def test_a_trailing_comment_belongs_to_its_own_line(shown):
    assert "Metres." in shown("struct S {\n int a$0; // Metres.\n int b;\n};")
    assert "Metres." not in shown("struct S {\n int a; // Metres.\n int b$0;\n};")
    assert "Metres." not in shown("/* A */ int a; /* Metres. */\nint b$0;")


def test_a_cbuffer_has_a_table_and_its_members_an_offset(fixture, shown):
    buffer = "cbuffer C$0 { float a; float4 b; float c[2]; float d; };"
    (table,) = [block for block in hover(*fixture(buffer).cursor).blocks if isinstance(block, Table)]
    assert table.rows == [
        ("a", "float", "0", "4", "12"),
        ("b", "float4", "16", "16", ""),
        ("c", "float[2]", "32", "20", "12"),
        ("d", "float", "52", "4", "8"),
    ]
    assert "Offset 52, size 4 (c3.y)" in shown(buffer.replace("$0", "").replace("d;", "d$0;"))


def test_a_struct_shows_both_layouts_where_they_differ(shown):
    text = shown("struct S$0 { float a; float4 b; };")
    assert "In a structured buffer: 20 bytes" in text
    assert "In a constant buffer: 32 bytes, of which 12 are padding" in text
    assert "buffer" not in shown("struct S$0 { float4 a; };")


@pytest.mark.parametrize("source", ["int a; // a$0", "int a; $0 int b;", "void f() { unkn$0own; }"])
def test_nothing_to_say(shown, source):
    assert shown(source, broken=True) is None


ENTRY = "RWBuffer<uint> o; [numthreads(8, 8, 1)] void ma$0in(uint i : SV_GroupIndex) { o[i] = i * 3; }"


def test_a_definition_opens_with_its_cost_and_ends_with_both_views(fixture):
    blocks = hover(*fixture(ENTRY, "-T cs_6_0").cursor, list(View)).blocks
    llvm, dxil = (block.text for block in blocks if isinstance(block, Code) and block.language == "llvm")
    assert blocks[0].text.startswith("Cost: 1 ALU")
    assert "llvm.dx.flattened.thread.id.in.group" in llvm
    assert "dx.op.flattenedThreadIdInGroup.i32(i32 96)" in dxil


def test_the_views_follow_the_setting_and_the_target(shown):
    assert "dx.op" not in shown(ENTRY, views=[View.IR])
    assert "llvm.dx" not in shown(ENTRY, views=[View.DXIL])
    assert "define" not in shown(ENTRY)
    vulkan = shown(ENTRY, "-T cs_6_0 -spirv", list(View))
    assert "llvm.spv" in vulkan and "DXIL" not in vulkan


def test_a_call_is_previewed_only_if_it_instantiates_a_template(shown):
    assert "define" not in shown("int f() { return 1; } int g() { return f$0(); }", views=list(View))
    source = "template <typename T> T twice(T t) { return t + t; } float g(float x) { return tw$0ice(x); }"
    assert "fadd" in shown(source, views=list(View))


def test_only_an_error_that_is_reached_blocks_the_preview(shown):
    source = "int bad() { return nope; }\nint good(int i) { return i + 1; }\nint caller() { return bad(); }"
    assert "define" in shown(source.replace("good", "go$0od"), views=list(View), broken=True)
    blocked = shown(source.replace("caller", "cal$0ler"), views=list(View), broken=True)
    assert "No preview" in blocked and "main.hlsl:1" in blocked


def test_a_long_preview_is_cut(shown):
    text = shown("float f$0(float x) {" + "x = sin(x);" * 200 + "return x; }", views=list(View))
    assert text.count("more lines") == 2
    assert len(text.splitlines()) < 130


@pytest.mark.parametrize(
    ("member", "padding"), [("float a[4];", 48), ("float3x3 a;", 12), ("S a[2];", 40), ("float4 a[2];", 0)]
)
def test_padding_inside_a_member_counts(shown, member, padding):
    text = shown(f"struct S {{ float x; float2 y[1]; }}; cbuffer C$0 {{ {member} }};")
    assert f"of which {padding} are padding" in text if padding else "are padding" not in text


def test_a_b_register_on_a_value_is_no_buffer(shown):
    assert "constant buffer" not in shown("float x : register(b$03);")
    assert "constant buffer" in shown("cbuffer C : register(b$03) { float x; };")


def test_stage_inputs_have_an_offset_only_if_a_buffer_holds_them(shown):
    source = "struct V { float3 p : POSITION; float2 u$0v : TEXCOORD; };"
    assert "Offset" not in shown(source)
    assert "Offset 12" in shown(f"{source} StructuredBuffer<V> vertices;")


@pytest.mark.parametrize(("profile", "has_offsets"), [("ps_3_0", False), ("ps_4_0", True)])
def test_offsets_are_shown_only_where_the_compiler_has_them(shown, profile, has_offsets):
    assert ("Offset 4" in shown("struct S { float a; float b$0; };", f"-T {profile}", broken=True)) == has_offsets


@pytest.mark.parametrize("profile", ["cs_5_0", "cs_6_0"])
def test_an_unfinished_call_is_available_if_one_overload_is(shown, profile):
    text = shown("[numthreads(1, 1, 1)] void main() { Interlocked$0Add(); }", f"-T {profile}", broken=True)
    assert f"Shader model {profile[3]}.0." in text and "Not available" not in text


def test_doxygen_comments_are_laid_out(fixture):
    comment = (
        "/// @brief Mixes.\n/// @param a The *first*\n///   one.\n/// \\param[out] b The other.\n/// @return Both.\n"
    )
    blocks = hover(*fixture(comment + "float f$0(float a, out float b);").cursor).blocks[1:]
    assert [blocks[0].text, blocks[1].rows, blocks[2].text] == [
        "Mixes.",
        [("a", "The *first* one."), ("b (out)", "The other.")],
        "Returns: Both.",
    ]


def test_the_keywords_of_effects(shown):
    assert "one or more passes" in shown("tech$0nique T { pass P {} }", "-T fx_2_0", broken=True)
