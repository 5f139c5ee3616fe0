import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hlsl_ls.cli.main import main

MAIN = "float4 main() : SV_Target { return 1; }\n"
WRONG = "float4 main() : SV_Target {\n\treturn missing;\n}\n"


def entry(file, *flags, **more):
    return {"directory": os.getcwd(), "file": file, "arguments": ["dxc", *flags, file], **more}


def codes(output):
    return [[found["code"] for found in json.loads(line)["diagnostics"]] for line in output.splitlines()]


def test_text(run):
    assert run("check a.hlsl", {"a.hlsl": WRONG}) == (
        1,
        "a.hlsl:2:9: error: use of undeclared identifier 'missing' [undeclared-identifier]\n"
        "    2 |     return missing;\n"
        "      |            ^~~~~~~\n",
        "Checked 1 file: 1 error, no warnings.\n",
    )


def test_colour_is_ours_alone(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    output = run("check a.hlsl", {"a.hlsl": "#error \x1b[2J"})[1]
    assert "\x1b[1;31merror:" in output
    assert "\x1b[2J" not in output


def test_target_stands_alone(run):
    files = {"a.hlsl": "// hlsl-ls: -D missing=1\n" + WRONG}
    assert run("check a.hlsl", files)[0] == 0
    assert run("check -pack-optimized a.hlsl /T ps_6_0")[0] == 1
    assert run("--no-lower check -Tps_6_0 -Dmissing=2 a.hlsl")[0] == 0


def test_every_entry_of_a_database_gets_its_whole_answer(run):
    database = [
        entry("x.cpp"),
        entry("a.hlsl", "-T", "ps_6_0"),
        entry("gone.hlsl"),
        entry("a.hlsl"),
        entry("b.hlsl", "-Tps_6_0"),
    ]
    database.append(entry("x.cpp"))
    files = {"compile_commands.json": database, "a.hlsl": '#include "h.hlsli"', "h.hlsli": WRONG, "b.hlsl": MAIN}
    status, output, _ = run("check -p . --format json", files)
    assert (status, codes(output)) == (
        1,
        [["undeclared-identifier"], ["unreadable-file"], ["undeclared-identifier"], []],
    )
    found = json.loads(output.splitlines()[0])["diagnostics"][0]
    assert (found["file"], found["line"], found["column"]) == (os.path.abspath("h.hlsli"), 2, 9)


def test_folder_reports_a_shared_header_once_and_checks_a_lone_one(run):
    shader = '#include "h.hlsli"'
    files = {"s/a.hlsl": shader, "s/b.hlsl": shader, "s/h.hlsli": WRONG, "s/lone.hlsli": "int x", "s/skip.hlsl": WRONG}
    _, _, summary = run("check s", files | {"s/.gitignore": "skip.*"})
    assert summary == "Checked 4 files: 2 errors in 2 files, no warnings.\n"


def test_variants(run):
    variants = [{"name": "fine", "default": True, "hlsl.preprocessorDefinitions": {"missing": 1}}, {"name": "broken"}]
    assert run("check .", {"a.hlsl": WRONG, "shadertoolsconfig.json": {"hlsl.variants": variants}})[0] == 0
    assert "(in variant 'broken')" in run("check . --all-variants")[1]
    assert run("check a.hlsl --variant broken")[0] == 1
    status, _, complaint = run("check a.hlsl --variant broken -T ps_6_0")
    assert status == 2 and "use -D, not --variant" in complaint
    assert "no file has" not in run("check . --variant broken")[2]
    assert "no file has the variant 'brokn'" in run("check . --variant brokn")[2]
    assert "variants: fine (in force), broken" in run("config a.hlsl")[1]


def test_sarif(run):
    (result,) = json.loads(run("check . --format sarif", {"a b.hlsl": WRONG})[1])["runs"][0]["results"]
    location = result["locations"][0]["physicalLocation"]
    assert (result["ruleId"], result["level"]) == ("undeclared-identifier", "error")
    assert (location["artifactLocation"]["uri"], location["region"]["endColumn"]) == ("a%20b.hlsl", 16)


def test_lowering_finds_more(run):
    source = (
        "float4 main(int n : N) : SV_Target { float x = 0; [unroll] for (int i = 0; i < n; ++i) x += i; return x; }"
    )
    assert run("check a.hlsl", {"a.hlsl": source})[0] == 1
    assert run("check a.hlsl --no-lower")[0] == 0


def test_config(run):
    output = run("config a.hlsl --format json", {"a.hlsl": "\n// hlsl-ls: -T ps_6_5\n" + MAIN})[1]
    facts = json.loads(output)
    assert facts["entries"] == [{"name": "main", "stage": "pixel"}]
    assert facts["flags"] == [{"flag": "-T ps_6_5", "origin": os.path.abspath("a.hlsl") + ":2"}]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("emit dxil a.hlsl", "dx.op.storeOutput"),
        ("emit ir a.hlsl --function twice", "fmul"),
        ("emit cost a.hlsl --function twice", "return x * 3;"),
        ("emit cost a.hlsl --format json", '"lines": ['),
        ("emit ast a.hlsl", "value: Binary '*'"),
        ("emit builtins saturate", "float4 saturate(float4 x);"),
    ],
)
def test_emit(run, command, expected):
    status, output, _ = run(command, {"a.hlsl": "float twice(float x) { return x * 3; }\n" + MAIN})
    assert (status, expected in output) == (0, True)


def test_recursion_has_ir_beside_its_error(run):
    status, output, error = run("emit ir a.hlsl", {"a.hlsl": "float main(float x : X) : SV_Target { return main(x); }"})
    assert (status, "define" in output, "[recursion]" in error) == (1, True, True)


def test_an_entry_that_fails_leaves_no_output(run):
    database = [entry("bad.hlsl", "-Tps_6_0", output="bad.ll"), entry("a.hlsl", "-Tps_6_0", output="out/a.ll")]
    assert run("emit dxil -p db.json", {"db.json": database, "bad.hlsl": MAIN, "a.hlsl": MAIN})[0] == 0
    status = run("emit dxil -p db.json", {"bad.hlsl": WRONG})[0]
    assert (status, Path("bad.ll").exists(), "@main" in Path("out/a.ll").read_text()) == (1, False, True)


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "check gone.hlsl",
        "check a.hlsl -T xs_6_0",
        "check -p a.hlsl",
        "check a.hlsl --variant x",
        "emit a.hlsl",
        "emit ir a.hlsl --format json",
        "check a.hlsl /no/such/folder",
        "check *.fx",
    ],
)
def test_wrong_call(run, command):
    status, output, error = run(command, {"a.hlsl": MAIN})
    assert (status, output, error.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [("-v", 2, "choice: '-v'"), ("check a.hlsl --formats", 2, "unknown option"), ("check /?", 0, "--all-variants")],
)
def test_usage(capsys, command, status, words):
    with pytest.raises(SystemExit) as stop:
        main(command.split())
    assert (stop.value.code, words in "".join(capsys.readouterr())) == (status, True)


@pytest.mark.parametrize("command", ["emit ast a.hlsl --function main", "check a.hlsl --stdlib=libc++"])
def test_an_option_without_effect_gets_a_warning(run, command):
    status, _, error = run(command, {"a.hlsl": MAIN})
    assert (status, "hlsl-ls: warning: --" in error) == (0, True)


def test_help_on_a_console_without_unicode(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp437", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    with pytest.raises(SystemExit):
        main(["check", "-h"])
    assert b"--all-variants" in console.buffer.getvalue()


def test_wildcards_that_the_shell_left(run):
    files = {"[1]/a.hlsl": MAIN, "[1]/b.hlsl": MAIN, "[1]/c.fx": WRONG}
    assert run("check -- [1]/*.hlsl", files)[2] == "Checked 2 files: no errors, no warnings.\n"


def test_emit_tells_of_mistakes_in_the_configuration(run):
    status, output, error = run("emit dxil a.hlsl", {"a.hlsl": "// hlsl-ls: -HV 21\n" + MAIN})
    assert (status, "@main" in output, "[bad-configuration]" in error) == (0, True, True)


def test_compatibility_mode_means_hlsl_2016_by_default(run):
    assert run("check a.hlsl -Tps_6_0 -Gec", {"a.hlsl": MAIN + '_Static_assert(__HLSL_VERSION == 2016, "");'})[0] == 0
    assert run("check a.hlsl -Tps_6_0 -HV 2018 -Gec")[0] == 1


def test_processes_keep_the_order_and_do_without_the_protocol(run):
    expected = run("check . --format json -j1", {f"{number}.hlsl": (MAIN, WRONG)[number % 2] for number in range(5)})
    # Started afresh, as on Windows and macOS, a process gets nothing from its parent but what is pickled.
    script = (
        "import multiprocessing, sys; multiprocessing.set_start_method('spawn');"
        "from hlsl_ls.cli.main import main; main(); sys.exit('lsprotocol' in sys.modules)"
    )
    command = [sys.executable, "-c", script, "check", ".", "--format", "json", "-j2"]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    assert subprocess.check_output(command, text=True, env=environment) == expected[1]


def test_several_variants_at_once(run):
    variants = [{"name": name, "hlsl.preprocessorDefinitions": {name: 1}} for name in "AB"]
    files = {"a.hlsl": MAIN.replace("1", "A + B + C"), "shadertoolsconfig.json": {"hlsl.variants": variants}}
    assert run("check a.hlsl --variant A -D C", files)[0] == 1
    assert run("check a.hlsl --variant A --variant B -D C")[0] == 0


def test_config_says_which_compiler_and_why(run):
    output = run("config a.hlsl", {"a.hlsl": "// hlsl-ls: -T ps_5_0\n" + MAIN})[1]
    assert "  compiler: fxc (the profile is ps_5_0, from a.hlsl:1)\n" in output
    assert "  compiler: dxc (" in run("config a.hlsl --compiler dxc")[1]


def test_branches_are_checked_under_a_whole_command_too(run):
    source = "float4 main(float4 tint : C) : SV_Target {\n#if MODE == 2\nreturn tnit;\n#endif\nreturn tint; }"
    assert run("check a.hlsl -T ps_6_0", {"a.hlsl": source})[0] == 0
    assert "(in variant 'MODE=2')" in run("check a.hlsl -T ps_6_0 --all-variants")[1]
    assert "  switches: MODE=2\n" in run("config a.hlsl")[1]


def test_a_response_file(run):
    assert run("check @flags.rsp", {"a b.hlsl": WRONG, "flags.rsp": '"a b.hlsl"\r\n-D missing=1'})[0] == 0


def test_all_variants_of_a_folder_takes_the_branches_of_its_headers(run):
    header = "float f(float amount) {\n#if FOG\nreturn amonut;\n#endif\nreturn 0; }"
    files = {"a.hlsl": '#include "h.hlsli"\n' + MAIN, "h.hlsli": header}
    assert run("check .", files)[0] == 0
    status, output, _ = run("check . --all-variants")
    assert (status, output.count("error:"), "(in variant 'FOG')" in output) == (1, 1, True)


def test_a_header_for_another_platform_brings_no_errors_to_its_includer(run):
    shader = '#ifdef CONSOLE\n#include "console.hlsli"\n#else\n#define BUFFER cbuffer\n#endif\nBUFFER B { float x; }\n'
    files = {"a.hlsl": shader + MAIN, "console.hlsli": "#define BUFFER ConsoleBuffer\nfloat f() { return missing; }"}
    assert codes(run("check . --format json", files)[1]) == [[], ["undeclared-identifier"]]
