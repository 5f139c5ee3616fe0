from tests.support import analyse, check


def test_arguments_are_evaluated():
    unit = analyse('static const int N = 4; [NumThreads(N * 2, N, 1)] [Shader("compute")] void f() {}')
    (function,) = unit.lookup("f")
    found = [(attribute.name, attribute.arguments) for attribute in function.annotations.attributes]
    assert found == [("numthreads", (8, 4, 1)), ("shader", ("compute",))]


def test_wrong_arguments():
    check(
        """
        int n;
        [numthreads(1, 1)] void a() {}            // error: [invalid-attribute-argument]
        [numthreads(n, 1, 1)] void b() {}         // error: [invalid-attribute-argument]
        [numthreads(64, 64, 1)] void c() {}       // warning: [ignored-attribute]
        [domain("square")] void d() {}            // error: [invalid-attribute-argument]
        [domain(3)] void e() {}                   // error: [invalid-attribute-argument]
        [outputcontrolpoints(33)] void f() {}     // error: [invalid-attribute-argument]
        [WaveSize(24)] void g() {}                // error: [invalid-attribute-argument]
        [WaveSize(8, 32, 64)] void h() {}         // error: [invalid-attribute-argument]
        [NodeDispatchGrid(0, 1, 1)] void i() {}   // error: [invalid-attribute-argument]
        [clipplanes(n)] void j() {}               // error: [invalid-attribute-argument]
        void main() {}
        """,
        "-T ps_6_8",
    )


def test_an_argument_in_error_does_not_make_the_attribute_missing():
    check("[numthreads(SIZE, 1, 1)] // error: [undeclared-identifier]\nvoid main() {}", "-T cs_6_0")


def test_placement_and_conflicts():
    check("""
        [numthreads(1, 1, 1)] float x;                      // error: [misplaced-attribute]
        [unroll] void f(bool b) {                           // warning: [wrong-statement-for-attribute]
            [branch] while (b) {}                           // warning: [wrong-statement-for-attribute]
            [earlydepthstencil] if (b) {}                   // error: [misplaced-attribute]
            [loop] [unroll] for (int i = 0; i < 2; i++) {}  // error: [conflicting-attributes]
            [flatten] switch (1) { default: break; }
            float y : Y;                                    // error: [misplaced-semantic]
        }
    """)


def test_count_may_depend_on_a_template():
    check("template <int N> void f() { [unroll(N)] for (int i = 0; i < N; i++) {} } export void g() { f<2>(); }")


def test_misspelt_attribute_gets_a_suggestion():
    (report,) = check("void f() { [unrol] while (false) {} } // warning: [unknown-attribute]")
    assert "did you mean 'unroll'" in report.message


def test_vulkan_attributes_need_spirv():
    check("[[vk::binding(1, 2)]] Texture2D t; // warning: [ignored-attribute]")
    check("[[vk::binding(1, 2)]] Texture2D t;", "-T lib_6_6 -spirv")
    check("[[vk::push_constant]] float x; // error: [misplaced-attribute]", "-T lib_6_6 -spirv")


def test_constants_are_folded_as_strictly_as_in_dxc():
    check(
        """
        static const uint2 SIZE = uint2(8, 8);
        static const uint WIDTH = SIZE.x, AREA = 8 * (int)8.5;
        [numthreads(SIZE.x, 1, 1)] void a() {}  // error: [invalid-attribute-argument]
        [numthreads(WIDTH, 1, 1)] void b() {}   // error: [invalid-attribute-argument]
        [numthreads(AREA, 1, 1)] void main() {}
        """,
        "-T cs_6_0",
    )


def test_unroll_takes_any_variable():
    check("""
        void f(int given) {
            int three = 3, unknown = given;
            [unroll(three)] while (given--) {}
            [unroll(given)] while (given--) {}    // warning: [attribute-argument-not-unsigned]
            [unroll(unknown)] while (given--) {}  // error: [invalid-attribute-argument]
            [loop(4)] while (given--) {}
        }
    """)
