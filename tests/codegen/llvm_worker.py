"""Verifies LLVM text, and runs it, in a process of its own: LLVM may abort on bad input."""

import ctypes
import json
import re
import sys

import llvmlite.binding as llvm


def answer(text, function):
    llvm.parse_assembly(text).verify()
    if function is None:
        return None
    module = llvm.parse_assembly(re.sub(r"^target .*$", "", text, flags=re.MULTILINE))
    machine = llvm.Target.from_default_triple().create_target_machine(opt=0)
    with llvm.create_mcjit_compiler(module, machine) as engine:
        engine.finalize_object()
        engine.run_static_constructors()
        return ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int32)(engine.get_function_address(function))(1)


llvm.initialize_native_target()
llvm.initialize_native_asmprinter()
for line in sys.stdin:
    try:
        reply = {"result": answer(*json.loads(line))}
    except RuntimeError as error:
        reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)
