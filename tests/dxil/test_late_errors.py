"""What DXC rejects only once it has inlined and optimized, and what it lets pass."""

import re

import pytest

from hlsl_ls.previews.results import View
from tests.codegen.harness import lower
from tests.dxil.listing import dxil, late_errors, table

COMPUTE = "-T cs_6_0"
GLOBALS = """
RWBuffer<float> result; Buffer<float> a, b, many[8];
struct Item { uint count; void clear() { count = 0; } void add() { InterlockedAdd(count, 1); } };
RWStructuredBuffer<Item> items; StructuredBuffer<Item> fixed;
void bump(inout Item item) { item.add(); }
void choose(out Buffer<float> chosen) { chosen = b; }
float read(inout Buffer<float> buffer) { return buffer[0]; }
"""


def shader(body, declarations=""):
    return f"{GLOBALS}{declarations}\n[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}"


def codes(body, flags=COMPUTE, declarations=""):
    return [code for code, _ in late_errors(shader(body, declarations), flags)]


@pytest.mark.parametrize(
    "body", ["Item copy = items[i]; copy.add();", "static Item kept; kept.add();", "bump(items[i]);"]
)
def test_an_atomic_operation_needs_memory_that_threads_share(body):
    assert codes(body) == ["invalid-intrinsic-operand"]


@pytest.mark.parametrize(
    "body",
    [
        "a = b; result[i] = a[i];",
        "many[1] = b;",
        "Buffer<float> both[2] = { a, b }; result[i] = both[i & 1][0];",
        "Buffer<float> all[3] = { a, b, a }; result[i] = all[i % 3][0];",
        "Buffer<float> local; if (i) local = a; result[i] = local[0];",
    ],
)
def test_a_resource_must_be_one_global(body):
    assert codes(body) == ["unresolved-resource"]


def test_a_resource_cannot_come_from_groupshared_memory_but_its_neighbours_can():
    holder = "struct Holder { Buffer<float> buffer; float number; }; groupshared Holder holder;"
    assert codes("Buffer<float> local = holder.buffer; result[i] = local[0];", declarations=holder) == [
        "unresolved-resource"
    ]
    assert codes("holder.number = i; result[i] = holder.number;", declarations=holder) == []


def test_a_static_resource_that_an_export_uses_is_constant():
    source = "Buffer<float> a; static CONST Buffer<float> kept = a; export float f() { return kept[0]; }"
    assert late_errors(source.replace("CONST", ""), "-T lib_6_3") == [("unresolved-resource", "kept")]
    assert late_errors(source.replace("CONST", "const"), "-T lib_6_3") == []


def test_a_method_cannot_change_an_element_of_a_read_only_buffer():
    assert codes("fixed[i].clear();") == ["write-to-read-only-resource"]


@pytest.mark.parametrize(
    "body",
    [
        "float sum; sum += a[i]; result[i] = sum;",
        "float itself = itself + a[i]; result[i] = itself;",
        "uint count; count += i; items[i].count = count;",
        "float2 product; product *= a[i]; result[i] = product.y;",
        "float sum; [unroll] for (int k = 0; k < 3; ++k) sum += a[k]; result[i] = sum;",
    ],
)
def test_arithmetic_on_an_unassigned_local_is_refused(body):
    assert codes(body) == ["undefined-value"]
    assert codes(body, f"{COMPUTE} -Vd") == codes(body, f"{COMPUTE} -validator-version 0.0") == []
    assert "fadd fast float undef" not in dxil(shader(body), f"{COMPUTE} -Vd")


@pytest.mark.parametrize(
    "body",
    [
        "result[i] = read(a) + read(many[i]);",
        "float unused; unused += a[i];",
        "float sum; for (uint k = 0; k < i; ++k) sum += a[k]; result[i] = sum;",
        "float sum; for (uint k = 0; k < 3; ++k) sum += a[k]; result[i] = sum;",
        "float4 partly; partly.x = 1; partly += a[i]; result[i] = partly.x;",
        "items[i].add();",
        "Item copy; if (false) copy.add();",
        "Buffer<float> local; if (i) local = a; if (i) result[i] = local[0];",
    ],
)
def test_what_dxc_compiles_has_a_listing(body):
    assert "define void @main" in dxil(shader(body), COMPUTE)


def test_one_error_does_not_hide_another():
    overlapping = "RWBuffer<float> p : register(u5), q : register(u5);"
    found = codes("Item copy; copy.add(); a = b; p[i] = 1; q[i] = 2;", declarations=overlapping)
    assert found == ["invalid-intrinsic-operand", "unresolved-resource", "register-overlap"]


def test_a_gap_hides_no_error_and_causes_none():
    declarations = "RWBuffer<float> p : register(u5), q : register(u5);"
    declarations += "void odd(uint i, out float x) { switch (i) { case 0: if (a[i]) { case 1: x = 1; } } }"
    body = "float x; odd(i, x); p[i] = x + a[i];"
    assert codes(f"{body} q[i] = 2;", declarations=declarations) == ["register-overlap"]
    assert codes(body, declarations=declarations) == []


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        ("NonUniformResourceIndex(i)", "true"),
        ("NonUniformResourceIndex(i + 7)", "true"),
        ("NonUniformResourceIndex(a[i])", "true"),
        ("NonUniformResourceIndex(i) + 7", "false"),
        ("i ? NonUniformResourceIndex(i) : 3", "false"),
    ],
)
@pytest.mark.parametrize("array", ["many", "ResourceDescriptorHeap"])
def test_an_index_is_marked_only_if_nothing_is_done_to_it_afterwards(array, index, expected):
    text = dxil(shader(f"Buffer<float> chosen = {array}[{index}]; result[i] = chosen[0];"), "-T cs_6_6")
    assert re.findall(r"createHandleFrom.* i32 %\d+, (?:i1 false, )?i1 (\w+)\)", text) == [expected]


def registers(source, flags):
    return {row[0]: row[-2] for row in table(dxil(source, flags), "Resource Bindings")}


def test_an_unused_resource_keeps_its_register_if_asked():
    source = "Texture2D spare : register(t0), used; float4 main() : SV_Target { return used.Load(0); }"
    assert registers(source, "-T ps_6_0") == {"used": "t0"}
    assert registers(source, "-T ps_6_0 -flegacy-resource-reservation") == {"used": "t1"}


def test_a_binding_table_gives_registers_to_those_that_have_none():
    source = """#define TABLE "ResourceName, Binding, Space; free, t7, 2; fixed, t9, 0"
        Texture2D free, fixed : register(t1); float4 main() : SV_Target { return free.Load(0) + fixed.Load(0); }"""
    assert registers(source, "-T ps_6_0 -binding-table-define TABLE") == {"free": "t7,space2", "fixed": "t1"}


def test_a_function_is_exported_under_each_of_its_aliases():
    text = dxil("float f(float x) { return x; } export float g() { return 1; }", "-T lib_6_3 -exports one,two=f")
    assert re.findall(r'define float @"\\01\?(\w+)@', text) == ["one", "two"]


def test_an_older_validator_gets_the_metadata_that_it_knows():
    source = "float main(float x : X) : SV_Target { return x; }"
    assert "!{i32 3, i32 1}" in dxil(source, "-T ps_6_0")
    older = dxil(source, "-T ps_6_0 -validator-version 1.4")
    assert "!{i32 1, i32 4}" in older and "!{i32 3, i32 1}" not in older


def test_a_constant_as_an_output_is_refused_behind_any_tests():
    call = "Texture2D t; SamplerState s; float4 Fetch() { return t.SampleLevel(s, 0, 0, 1, 2); } uint n;"
    assert codes("if (n > 1) if (n < 9) if (n != 4) Fetch();", declarations=call) == ["not-assignable"]


def test_a_thread_id_that_is_read_is_no_float():
    source = "RWBuffer<float> o; [numthreads(8, 1, 1)] void main(float3 id : SV_DispatchThreadID) { o[0] = %s; }"
    assert [code for code, _ in late_errors(source % "id.x", COMPUTE)] == ["semantic-type"]
    assert late_errors(source % "1", COMPUTE) == []


def test_an_element_of_an_empty_array_has_no_preview():
    source = "groupshared float3 none[0]; [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { none[i] = i; }"
    assert "an array of length 0" in lower(source, COMPUTE, view=View.DXIL).reason
