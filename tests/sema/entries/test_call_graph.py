from random import Random

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.analysis.reports import reports
from hlsl_ls.sema import tree
from hlsl_ls.sema.entries import call_graph, check_program, find_entries
from hlsl_ls.sema.entries.late import Binding, confirm
from hlsl_ls.source.places import Place
from tests.support import analyse, check


def test_recursion_counts_only_where_it_is_reached():
    (report,) = check(
        """
        int unused(int n) { return unused(n); }
        int odd(int n);
        int even(int n) { return odd(n - 1); }   // error: [recursion]
        int odd(int n) { return even(n - 1); }
        int outer() { return even(4); }
        int main() : SV_Target { return outer(); }
        """,
        "-T ps_6_0",
    )
    assert [message for _, message in report.notes] == [
        "'main' calls 'outer'",
        "'outer' calls 'even'",
        "'even' calls 'odd'",
        "'odd' calls 'even'",
    ]


def test_initializers_of_statics_are_reached():
    check("int f() { return f(); } // error: [recursion]\nstatic int x = f(); void main() {}", "-T ps_6_0")


def test_some_intrinsics_are_judged_wherever_they_are_reached():
    source = """
        void sync() { if (false) Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC); }  %s
        %s void main() { sync(); }
    """
    check(source % ("", "[numthreads(1, 1, 1)]"), "-T cs_6_8")
    check(source % ("// error: [invalid-barrier]", ""), "-T ps_6_8")
    check(source % ("// error: [unavailable-in-shader-model]", "[numthreads(1, 1, 1)]"), "-T cs_6_7")


def calls_in(unit, name):
    body = unit.body(unit.lookup(name)[0])
    calls = (node for node in tree.walk(body.block) if isinstance(node, tree.IntrinsicCall))
    return [Place(body.piece, call.start, call.end) for call in calls]


def test_other_intrinsics_are_errors_only_if_they_survive():
    unit = analyse("void cut(float x) { clip(x); ddx(x); abs(x); } void main(float x : X) { cut(x); }", "-T vs_6_0")
    (entry,) = find_entries(unit)
    clip, _, absolute = calls_in(unit, "cut")
    assert check_program(unit) == confirm(unit, entry, {absolute}, []) == []
    (found,) = confirm(unit, entry, {clip, absolute}, [])
    assert (found.rule.code, found.place) == ("unavailable-in-stage", clip)
    assert [note.message for note in found.notes] == ["'main' calls 'cut'"]


def test_derivatives_in_compute_shaders():
    for threads, model, expected in (
        ("8, 8, 1", "6_6", []),
        ("8, 8, 1", "6_5", ["unavailable-in-shader-model"]),
        ("2, 1, 1", "6_6", ["unavailable-in-stage"]),
    ):
        unit = analyse(f"float x; [numthreads({threads})] void main() {{ ddx(x); }}", f"-T cs_{model}")
        found = confirm(unit, find_entries(unit)[0], set(calls_in(unit, "main")), [])
        assert [diagnostic.rule.code for diagnostic in found] == expected


def test_surviving_registers_must_not_overlap():
    unit = analyse("Buffer a[4], b, c, d; void main() {}", "-T ps_6_0")
    a, b, c, d = unit.symbols[:4]
    bindings = [Binding(a, "t", 0, 0, 4), Binding(b, "t", 0, 3, 1), Binding(c, "t", 0, 4, 1), Binding(d, "t", 1, 0, 1)]
    (found,) = confirm(unit, find_entries(unit)[0], set(), bindings)
    assert (found.rule.code, found.place) == ("register-overlap", b.place)


def test_an_edit_summarizes_only_the_changed_body(monkeypatch):
    engine = Engine()
    chain = "".join(f"int f{n + 1}() {{ return f{n}(); }}\n" for n in range(50))
    source = "int f0() { return %s; }\n" + chain + "int main() : SV_Target { return f50(); }"
    assert check_program(analyse(source % "1", "-T ps_6_0", engine)) == []
    summarized, summarize = [], call_graph._summarize
    monkeypatch.setattr(call_graph, "_summarize", lambda *given: summarized.append(given) or summarize(*given))
    (found,) = check_program(analyse(source % "f0()", "-T ps_6_0", engine))
    assert (found.rule.code, len(summarized)) == ("recursion", 1)


def outcome(unit):
    return [(each.rule.code, each.location.start, [at.start for at, _ in each.notes]) for each in reports(unit)]


def test_edits_give_what_a_fresh_analysis_gives():
    random, engine = Random(1), Engine()
    bodies = ["", "a();", "b();", "c();", " a(); c();", "Barrier(GROUP_SHARED_MEMORY, 0);"]
    parts = dict.fromkeys("abcm", "") | {"extra": ""}
    outcomes = set()
    for _ in range(150):
        name = random.choice(list(parts))
        parts[name] = random.choice(["", "static int x;"] if name == "extra" else bodies)
        source = "void b(); void c(); {extra} void a() {{{a}}} void b() {{{b}}} void c() {{{c}}} void main() {{{m}}}"
        found = [outcome(analyse(source.format(**parts), "-T ps_6_8", each)) for each in (engine, Engine())]
        assert found[0] == found[1]
        outcomes.update(code for code, _, _ in found[0])
    assert outcomes >= {"recursion", "invalid-barrier"}


def test_a_function_that_is_compiled_in_needs_a_body():
    source = """
        float missing(float x);
        static const bool FAST = true;
        float slow() { return missing(0); }
        float main(float x : X) : SV_Target {
            x = missing(x); %s
            if (!FAST) x = slow();
            if (FAST) { return FAST ? x : missing(1); }
            return missing(2);
        }
    """
    check(source % "// error: [undefined-function]", "-T ps_6_0")
    check(source % "", "")
    check(source.replace("float main", '[shader("pixel")] float main') % "", "-T lib_6_3")


def test_a_library_imports_no_function_that_takes_a_resource():
    source = "float first(Buffer<float> b); %s\nBuffer<float> values; export float f() { return first(values); }"
    check(source % "// error: [resource-in-export]", "-T lib_6_3")
    check(source % "", "-T lib_6_x")
