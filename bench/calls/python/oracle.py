"""Prints what jedi makes of each call in a folder, for ../score.

    python oracle.py FOLDER [STEP]

Jedi is slow, so with STEP only every STEPth file is judged.
"""

import ast
import json
import sys
from pathlib import Path
from typing import Any

import jedi  # type: ignore[import-untyped, unused-ignore]

# Guessing a parameter's type from the function's callers is no proof.
jedi.settings.dynamic_params = False
jedi.settings.dynamic_array_additions = False

Name = Any  # jedi.api.classes.Name, which has no type hints


def is_module_variable(name: Name) -> bool:
    return bool(name.type == "statement" and name.parent().type == "module")


class Oracle:
    """Answers for the files below one root."""

    def __init__(self, root: Path) -> None:
        self.root = root
        top = root.parent if (root / "__init__.py").exists() else root
        paths = [str(top / "src"), str(top), *sys.path[1:]]
        self.project = jedi.Project(top, sys_path=paths, smart_sys_path=False)
        self.environment = jedi.InterpreterEnvironment()
        self.constructors: dict[str, list[Name]] = {}

    def script(self, **source: Any) -> Any:
        return jedi.Script(project=self.project, environment=self.environment, **source)

    def is_ours(self, name: Name) -> bool:
        return name.module_path is not None and name.module_path.is_relative_to(self.root)

    def is_stub_of_ours(self, name: Name) -> bool:
        """Jedi carries stubs for some packages, and may answer with those in place of the project's own files."""
        return not self.is_ours(name) and name.module_name.partition(".")[0] == self.root.name

    def constructor(self, cls: Name) -> Name | None:
        """Returns the project's __init__ that builds a class, or else the class; None if jedi cannot say."""
        for member in reversed(cls.defined_names()):
            if member.name == "__init__":
                return member
        if not cls.full_name:
            return None
        if cls.full_name not in self.constructors:
            code = f"import {cls.module_name}\n{cls.full_name}.__init__"
            self.constructors[cls.full_name] = self.script(code=code).goto()
        found = self.constructors[cls.full_name]
        if not found or self.is_stub_of_ours(found[-1]):
            return None
        return found[-1] if self.is_ours(found[-1]) else cls

    def targets(self, script: Any, line: int, column: int) -> list[Name] | None:
        """Returns what the name at a place calls, or None if jedi cannot tell."""
        names = script.goto(line, column, follow_imports=True)
        if any(name.type not in ("function", "class") and self.is_ours(name) for name in names):
            held = script.infer(line, column)
            # A function that a call makes, as in shout = cached(speak), is known by its variable.
            made = any(is_module_variable(name) and "(" in name.description for name in names)
            kinds = ("class",) if made else ("function", "class")
            if held and all(name.type in kinds and name.name != "<lambda>" for name in held):
                names = held
        # Of overloads and redefinitions the last stands for all.
        names = list({name.full_name or name: name for name in names}.values())
        if any(map(self.is_stub_of_ours, names)):
            return None
        found = []
        for name in filter(self.is_ours, names):
            if name.type == "class":
                found.append(self.constructor(name))
            elif name.type == "function" or is_module_variable(name):
                found.append(name)
            else:
                found.append(None)
        return None if not names or not all(found) else found

    def report(self, path: Path) -> None:
        file = path.relative_to(self.root).as_posix()
        text = path.read_text(encoding="utf-8")
        script, lines = self.script(code=text, path=path), text.split("\n")
        print(json.dumps({"file": file}))
        for node in ast.walk(ast.parse(text)):
            if not isinstance(node, ast.Call):
                continue
            callee = node.func
            line = callee.end_lineno or 1
            name = callee.attr if isinstance(callee, ast.Attribute) else callee.id if isinstance(callee, ast.Name) else ""
            column = len(lines[line - 1].encode()[: callee.end_col_offset].decode()) - 1
            site = {"file": file, "line": line, "name": name}
            try:
                targets = self.targets(script, line, column) if name else None
            except (AttributeError, AssertionError, RecursionError, TypeError, ValueError, KeyError):  # faults within jedi
                targets = None
            if not targets:
                print(json.dumps(site | {"unknown": targets is None}))
            for target in targets or []:
                print(json.dumps(site | {"to_file": target.module_path.relative_to(self.root).as_posix(), "to_line": target.line}))


def main() -> None:
    oracle = Oracle(Path(sys.argv[1]).resolve())
    step = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    for path in sorted(oracle.root.rglob("*.py"))[::step]:
        oracle.report(path)


if __name__ == "__main__":
    main()
