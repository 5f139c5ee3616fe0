import pytest

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.analysis.reports import reports
from tests.support import analyse, check, diagnose

RAY_QUERY = """RaytracingAccelerationStructure scene;
[numthreads(1, 1, 1)] void main() { RayQuery<0> query; query.TraceRayInline(scene, 0, 1, (RayDesc)0); }"""
WAVE = "float main(float x : X) : SV_Target { return WaveActiveSum(x); }"
MISS = 'struct Hit { float t; }; [shader("miss")] void miss(inout Hit hit) {}'


def codes(source, flags):
    return [report.rule.code for report in diagnose(source, flags)]


def test_what_has_no_spirv_counts_wherever_an_entry_reaches_it():
    check(
        """
        Texture2D sheet; SamplerState smooth; ByteAddressBuffer bytes;
        void unreached() { abort(); }
        float4 fetch() {
            if (false) abort();
            discard;                                // error: [unavailable-in-stage]
            return sheet.Sample(smooth, 0);         // error: [unavailable-in-stage]
        }
        float4 main(uint i : I) : SV_Position {
            uint status;
            i += bytes.Load(0, status);             // error: [unavailable-in-vulkan]
            i += firstbitlow((uint64_t)i);          // error: [unavailable-in-vulkan]
            i += AddUint64(i.xx, i.xx).x;           // error: [unavailable-in-vulkan]
            return fetch() + sheet.SampleLevel(smooth, 0, i);
        }
        """,
        "-T vs_6_6 -spirv",
    )


@pytest.mark.parametrize(
    ("source", "flags", "remedy"),
    [
        (WAVE, "-T ps_6_0", "-fspv-target-env=vulkan1.1"),
        (WAVE.replace("WaveActiveSum(x)", "WaveMatch(x).x"), "-T ps_6_5", "-fspv-target-env=vulkan1.1"),
        (MISS, "-T lib_6_3", "-fspv-target-env=vulkan1.2"),
        (RAY_QUERY, "-T cs_6_5 -fspv-extension=SPV_EXT_descriptor_indexing", "-fspv-extension=KHR"),
    ],
)
def test_what_needs_a_later_environment_or_an_extension(source, flags, remedy):
    assert codes(source, f"-spirv {flags}") == ["unavailable-in-vulkan"]
    assert codes(source, f"-spirv {flags} {remedy}") == []


def test_with_no_target_the_environment_is_not_known():
    assert codes(WAVE, "-spirv") == []


def test_resources_that_vulkan_lacks_or_that_have_no_binding():
    check(
        """
        Texture2D bound : register(t1);
        Texture2D other : register(t2);                                 // error: [invalid-vulkan-declaration]
        RWStructuredBuffer<int> grid[2][2] : register(u0);              // error: [invalid-vulkan-declaration]
        FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> map : register(u0); // error: [unavailable-in-vulkan]
        [WaveSize(32)]                                                  // warning: [ignored-attribute]
        [numthreads(1, 1, 1)] void main() {}
        """,
        "-T cs_6_6 -spirv -fvk-bind-register t1 0 0 0 -fvk-bind-register u0 0 1 0",
    )


def test_expressions_that_dxc_has_no_spirv_for():
    check(
        """
        Texture2D a, b; RWTexture2D<uint2> pairs; RWStructuredBuffer<uint2> elements;
        static const int step = 1; static const int2 right = int2(1, 0);
        float4 main(nointerpolation int i : I) : SV_Target {
            int2x2 m = i; int1x2 row = i;
            m = m * m + (row < 1)[0].x;
            m |= 1;                                             // error: [unavailable-in-vulkan]
            i += any(m == 1);                                   // error: [unavailable-in-vulkan]
            InterlockedAdd(elements[0].x, 1);
            InterlockedAdd(pairs[uint2(0, 0)].x, 1);            // error: [unavailable-in-vulkan]
            float4 sum = a.Load(0, int2(step, -step));
            sum += a.Load(0, right);                            // error: [unavailable-in-vulkan]
            sum += a.Load(0, int2(i, 0));                       // error: [unavailable-in-vulkan]
            sum += msad4(1, 2, 3);                              // warning: [partial-in-vulkan]
            [allow_uav_condition] while (i) --i;                // warning: [ignored-in-vulkan]
            return sum + (i ? a : b).Load(0);                   // error: [unavailable-in-vulkan]
        }
        """,
        "-T ps_6_0 -spirv -WX",
    )


def test_an_array_of_buffers_can_only_be_copied_whole():
    check(
        """
        ByteAddressBuffer one, many[2]; Texture2D image;
        void main() {
            Texture2D images[2] = { image, image };
            ByteAddressBuffer copy[2] = many;
            ByteAddressBuffer listed[2] = { one, one };         // error: [invalid-vulkan-declaration]
            copy[0] = one;                                      // error: [unavailable-in-vulkan]
        }
        """,
        "-T ps_6_0 -spirv",
    )


def test_an_atomic_operation_cannot_go_through_a_parameter():
    check(
        """
        struct Counter { uint n; void add() { InterlockedAdd(n, 1); } };    // error: [atomic-on-copy]
        groupshared Counter counter;
        void add(inout Counter to) { InterlockedAdd(to.n, 1); }             // error: [atomic-on-copy]
        [numthreads(1, 1, 1)] void main() { counter.add(); add(counter); InterlockedAdd(counter.n, 1); }
        """,
        "-T cs_6_0 -spirv",
    )


def test_a_mesh_payload_is_groupshared():
    source = """struct Payload { uint n; }; groupshared Payload kept;
        [numthreads(1, 1, 1)] void main() { Payload own = kept; DispatchMesh(1, 1, 1, %s); } %s"""
    check(source % ("kept", ""), "-T as_6_5 -spirv")
    check(source % ("own", "// error: [unavailable-in-vulkan]"), "-T as_6_5 -spirv")
    check(source % ("own", ""), "-T as_6_5")


def test_a_subpass_is_read_by_pixels():
    source = "[[vk::input_attachment_index(0)]] SubpassInput below; float4 main() : %s { return below.SubpassLoad(); }"
    assert codes(source % "SV_Target", "-T ps_6_0 -spirv") == []
    assert codes(source % "SV_Position", "-T vs_6_0 -spirv") == ["unavailable-in-stage"]


@pytest.mark.parametrize("profile", ["cs_6_6", "lib_6_6"])
def test_only_inline_spirv_and_the_standard_headers_need_no_body(profile):
    check(
        """
        #include <vk/khr/cooperative_matrix.h>
        [[vk::ext_instruction(127)]] float negated(float x);
        float absent(float x);
        [shader("compute")] [numthreads(1, 1, 1)] void main() {
            negated(vk::khr::CooperativeMatrixA<float, vk::ScopeSubgroup, 16, 16>::GetLength());
            absent(1);      // error: [undefined-function]
        }
        """,
        f"-T {profile} -spirv",
    )


def test_the_verdict_follows_the_environment_on_one_engine():
    engine, flags = Engine(), "-T ps_6_0 -spirv -fspv-target-env="
    assert [len(reports(analyse(WAVE, flags + each, engine))) for each in ("vulkan1.1", "vulkan1.0")] == [0, 1]
