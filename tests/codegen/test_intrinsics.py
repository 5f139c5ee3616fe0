import pytest

from hlsl_ls.builtins import catalog
from hlsl_ls.builtins.overloads import overloads
from tests.codegen.harness import ask_llvm, check_view, text_of

SPIRV = "-T lib_6_9 -spirv"


def calls_of_every_function():
    """A function for the first and last overload of each row that takes only numbers."""
    for name in catalog.names():
        for record in catalog.find_functions(name):
            if not all(parameter.pattern.elements for parameter in record.parameters) or record.checked_early:
                continue
            if not name.startswith(("Interlocked", "Evaluate", "GetAttribute")):
                found = overloads(record, True)
                yield from dict.fromkeys((found[0], found[len(found) // 2], found[-1]))


@pytest.mark.parametrize("flags", ["-T lib_6_9", SPIRV])
def test_llvm_accepts_every_intrinsic(flags):
    lines = [
        f"export {each.result} f{number}({', '.join(map(str, each.parameters))}) "
        f"{{ return {each.name}({', '.join(parameter.name for parameter in each.parameters)}); }}"
        for number, each in enumerate(calls_of_every_function())
    ]
    text = text_of("\n".join(lines), f"{flags} -enable-16bit-types")
    assert text.count("\ndefine ") == len(lines)
    ask_llvm(text)


def test_clip_tests_any_component():
    check_view("""
        export void f(float3 x) { clip(x); }
        // CHECK: fcmp {{.*}}olt <3 x float> {{.*}}, zeroinitializer
        // CHECK-NEXT: call i1 @llvm.dx.any.v3i1(
        // CHECK-NEXT: call void @llvm.dx.discard(i1 %
    """)


def test_clip_branches_to_the_discard_for_vulkan():
    source = """
        export void f(float x) { clip(x); }
        // CHECK: fcmp {{.*}}olt float
        // CHECK-NEXT: br i1
        // CHECK: call void @llvm.spv.discard()
    """
    check_view(source, SPIRV)


def test_derivatives_are_coarse():
    check_view("""
        export float2 f(float2 x) { return ddy(x) + fwidth(x); }
        // CHECK: @llvm.dx.ddy.coarse.v2f32(
        // CHECK: @llvm.dx.ddx.coarse.v2f32(
        // CHECK: @llvm.dx.ddy.coarse.v2f32(
        // CHECK: @llvm.fabs.v2f32(
    """)


def test_derivatives_keep_their_own_operations_for_vulkan():
    source = """
        export float f(float x) { return ddx(x) + ddy(x) + fwidth(x); }
        // CHECK: @llvm.spv.ddx.f32(
        // CHECK: @llvm.spv.ddy.f32(
        // CHECK: @llvm.spv.fwidth.f32(
    """
    check_view(source, SPIRV)


def test_wave_operations_pick_their_unsigned_variants():
    check_view("""
        export uint f(uint u, int i) {
            return WaveActiveSum(u) + WaveActiveMin(i) + WaveActiveMax(u) + WavePrefixSum(u);
        }
        // CHECK: @llvm.dx.wave.reduce.usum.i32(
        // CHECK: @llvm.dx.wave.reduce.min.i32(
        // CHECK: @llvm.dx.wave.reduce.umax.i32(
        // CHECK: @llvm.dx.wave.prefix.usum.i32(
    """)


def test_vulkan_has_an_unsigned_maximum_but_one_sum():
    source = """
        export uint f(uint u) { return WaveActiveSum(u) + WaveActiveMax(u); }
        // CHECK: @llvm.spv.wave.reduce.sum.i32(
        // CHECK: @llvm.spv.wave.reduce.umax.i32(
    """
    check_view(source, SPIRV)


def test_convergent_intrinsics_are_declared_so():
    check_view("""
        export float f(float x) { return frac(QuadReadAcrossX(x)); }
        // CHECK: declare float @llvm.dx.quad.read.across.x.f32(float) #1
        // CHECK-NEXT: declare float @llvm.dx.frac.f32(float){{$}}
        // CHECK: attributes #1 = { convergent }
    """)


def test_a_matrix_product_multiplies_the_transposes_in_the_other_order():
    check_view("""
        export float2x4 f(float2x3 a, float3x4 b) { return mul(a, b); }
        // CHECK: @llvm.matrix.multiply.v8f32.v12f32.v6f32({{.*}}, i32 4, i32 3, i32 2)
    """)


def test_a_subscript_is_a_pointer_into_the_resource():
    check_view("""
        RWBuffer<float> values;
        export void f(uint i) { values[i] = 1; }
        // CHECK: call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_f32_1_0_0t(
        // CHECK-NEXT: store float 1.0
    """)
