"""The C headers as facts, a line each: functions, types, the places of fields, and constants."""

import subprocess
import tempfile
from pathlib import Path

from pycparser import c_ast, c_generator, c_parser

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "include"
PATHS = [*sorted(INCLUDE.glob("*/*.h")), ROOT / "integrations/engine/pixweld_engine.h"]
HEADERS = "".join(f'#include "{path}"\n' for path in PATHS)
SYSTEM_TYPES = ["size_t", "ptrdiff_t", "int32_t", "uint32_t", "int64_t", "uint64_t"]


def walk(node):
    yield node
    for child in node:
        yield from walk(child)


def spelt(kind):
    """With no names, which a caller never sees."""
    for node in walk(kind):
        if isinstance(node, c_ast.TypeDecl):
            node.declname = None
    text = c_generator.CGenerator().visit(c_ast.Typename(None, [], None, kind))
    return " ".join(text.split())


def declarations(scratch):
    for name in ("stddef.h", "stdint.h"):
        (scratch / name).touch()
    flags = ["-E", "-P", "-nostdinc", "-D__attribute__(x)=", f"-I{scratch}", f"-I{INCLUDE}"]
    text = subprocess.check_output(["cc", *flags, "-"], input=HEADERS, text=True)
    stand_ins = "".join(f"typedef int {name};" for name in SYSTEM_TYPES)
    return c_parser.CParser().parse(stand_ins + text).ext[len(SYSTEM_TYPES) :]


def questions(declaration):
    """Each is a fact's words, and the C expression of its number or None."""
    kind = declaration.type
    inner = kind.type if isinstance(kind, c_ast.TypeDecl) else kind
    if isinstance(kind, c_ast.FuncDecl):
        yield f"function {declaration.name}: {spelt(kind)}", None
    elif isinstance(inner, c_ast.Enum):
        for constant in inner.values:
            yield f"constant {constant.name} is", constant.name
    elif isinstance(inner, c_ast.Struct) and inner.decls:
        yield f"struct {inner.name} has at least", f"sizeof({inner.name})"
        for field in inner.decls:
            place = f"offsetof({inner.name}, {field.name})"
            yield f"field {inner.name}.{field.name}: {spelt(field.type)} at", place
    else:
        yield f"type {declaration.name}: {spelt(kind)}", None


def facts():
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        prints = [
            f'printf("{words} %lld\\n", (long long)({number}));' if number else f'puts("{words}");'
            for declaration in declarations(scratch)
            for words, number in questions(declaration)
        ]
        program = f"#include <stdio.h>\n{HEADERS}int main(void) {{ {' '.join(prints)} }}"
        command = ["cc", "-xc", f"-I{INCLUDE}", "-", "-o", scratch / "facts"]
        subprocess.run(command, input=program, text=True, check=True)
        return subprocess.check_output([scratch / "facts"], text=True).splitlines()
