"""Print what clang binds each call of a C project to, as JSON lines for the calls scorer.

    python3 oracle.py ROOT BUILD

BUILD is the folder that holds compile_commands.json. Needs clang on the PATH
and the packages in requirements.txt. A call is a function or a macro whose
name is written, with arguments, in the text. Calls in a macro's definition, or
in a branch that this build leaves out, are unknown.
"""

import ctypes
import functools
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from clang import cindex
from clang.cindex import Cursor, CursorKind, SourceRange, TranslationUnit

# The binding leaves out two of libclang's functions, so they are called directly.
LIBCLANG = cindex.conf.lib


class Place(NamedTuple):
    """A line of a file, whose path is empty outside the project."""

    file: str
    line: int


class Ranges(ctypes.Structure):
    """libclang's CXSourceRangeList, which its Python binding lacks."""

    _fields_ = (("count", ctypes.c_uint), ("items", ctypes.POINTER(SourceRange)))


class Oracle:
    """Collects the calls and definitions of one translation unit after another."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.relative = functools.cache(self._relative)
        self.read = functools.cache(lambda file: (root / file).read_bytes())
        self.seen: set[tuple[Place, str, bool]] = set()
        # A call's target is a place, or None if it is the linker's to find.
        self.calls: set[tuple[Place, str, Place | None]] = set()
        self.unexpanded: set[tuple[str, int, int]] = set()
        self.globals: dict[str, set[Place]] = defaultdict(set)

    def _relative(self, name: str) -> str:
        path = Path(name).resolve()
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else ""

    def place(self, cursor: Cursor) -> Place:
        """Return where a cursor stands once macros are expanded."""
        at = cursor.location
        return Place(self.relative(str(at.file)) if at.file else "", at.line)

    def written(self, cursor: Cursor) -> Place | None:
        """Return where the text has a cursor's name and then a parenthesis, if it does."""
        file, line, offset = ctypes.POINTER(ctypes.c_void_p)(), ctypes.c_uint(), ctypes.c_uint()
        locate = LIBCLANG.clang_getFileLocation
        locate(cursor.location, ctypes.byref(file), ctypes.byref(line), None, ctypes.byref(offset))
        path = self.relative(cindex.File(file).name) if file else ""
        text = self.read(path)[offset.value : offset.value + 200] if path else b""
        name = cursor.spelling.encode()
        if text.startswith(name) and text[len(name) :].lstrip().startswith(b"("):
            return Place(path, line.value)
        return None

    def leave_out(self, extent: SourceRange) -> None:
        """Note lines that the compiler does not read as code."""
        if extent.start.file and (path := self.relative(str(extent.start.file))):
            self.unexpanded.add((path, extent.start.line, extent.end.line))

    def visit(self, unit: TranslationUnit) -> None:
        """Record a translation unit. A function in a header counts for the first unit that has it."""
        all_skipped = LIBCLANG.clang_getAllSkippedRanges
        all_skipped.restype = ctypes.POINTER(Ranges)
        skipped = all_skipped(unit).contents
        for i in range(skipped.count):
            self.leave_out(skipped.items[i])
        for top in unit.cursor.get_children():
            key = (self.place(top), top.spelling, top.is_definition())
            if not key[0].file or key in self.seen:
                continue
            self.seen.add(key)
            if top.kind == CursorKind.MACRO_DEFINITION:
                self.leave_out(top.extent)
            elif top.kind == CursorKind.MACRO_INSTANTIATION:
                self.call(top, top.referenced)
            elif top.kind == CursorKind.FUNCTION_DECL and top.is_definition():
                if top.linkage == cindex.LinkageKind.EXTERNAL:
                    self.globals[top.spelling].add(key[0])
                for node in top.walk_preorder():
                    if node.kind == CursorKind.DECL_REF_EXPR and node.referenced.kind == CursorKind.FUNCTION_DECL:
                        self.call(node, node.referenced.get_definition())

    def call(self, name: Cursor, target: Cursor | None) -> None:
        """Record a call, if it is written in the text."""
        if (site := self.written(name)) is not None:
            self.calls.add((site, name.spelling, None if target is None else self.place(target)))

    def report(self) -> None:
        """Print each call. One of a name that several programs define is unknown."""
        for site, name, target in sorted(self.calls, key=lambda call: call[:2]):
            to, *twins = {target} if target is not None else self.globals.get(name, {Place("", 0)})
            answer = {"unknown": True} if twins else {"to_file": to.file, "to_line": to.line}
            print(json.dumps({**site._asdict(), "name": name, **answer}))
        unread = {Place(file, line) for file, first, last in self.unexpanded for line in range(first, last + 1)}
        for site in sorted(unread - {site for site, _, _ in self.calls}):
            print(json.dumps({**site._asdict(), "unknown": True}))


def main(root: Path, build: Path) -> None:
    """Parse each file of the build once."""
    resources = subprocess.check_output(["clang", "-print-resource-dir"], text=True).strip()
    oracle, index, done = Oracle(root), cindex.Index.create(), set()
    for command in cindex.CompilationDatabase.fromDirectory(str(build)).getAllCompileCommands():
        if command.filename not in done and oracle.relative(command.filename) and Path(command.filename).exists():
            done.add(command.filename)
            arguments = [*list(command.arguments)[1:], "-w", "-resource-dir", resources]
            options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
            unit = index.parse(None, arguments, options=options)
            oracle.visit(unit)
    oracle.report()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
