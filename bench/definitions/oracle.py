"""Print the function definitions that tree-sitter finds in a folder's C and C# files.

Needs the packages in requirements.txt. Each line is PATH, the line of the
name, the name, and whether the definition parsed without error, with tabs between.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_c
import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser

CSHARP_DEFINITIONS = {"method_declaration", "constructor_declaration", "local_function_statement"}


def c_name(definition: Node) -> Node | None:
    """Return the name inside a C definition's declarators, if they declare a function."""
    node, is_function = definition.child_by_field_name("declarator"), False
    while node is not None and node.type != "identifier":
        is_function = is_function or node.type == "function_declarator"
        node = node.child_by_field_name("declarator") or node.named_child(0)
    return node if is_function else None


def definitions(root: Node) -> Iterator[tuple[Node, Node]]:
    """Yield each definition with its name, except in code that "#if 0" leaves out."""
    pending = [root]
    while pending:
        node = pending.pop()
        condition = node.child_by_field_name("condition") if node.type == "preproc_if" else None
        if condition is not None and condition.text in (b"0", b"false"):
            pending.extend(node.children_by_field_name("alternative"))
            continue
        name = None
        if node.type == "function_definition":
            name = c_name(node)
        elif node.type in CSHARP_DEFINITIONS:
            name = node.child_by_field_name("name")
        if name is not None:
            yield node, name
        # C has no nested functions: what looks like one is a loop macro.
        if node.type != "function_definition":
            pending.extend(node.named_children)


def main(folder: Path) -> None:
    """Print the definitions below a folder."""
    c = Parser(Language(tree_sitter_c.language()))
    parsers = {".c": c, ".h": c, ".cs": Parser(Language(tree_sitter_c_sharp.language()))}
    for path in sorted(folder.rglob("*")):
        if path.suffix in parsers and path.is_file():
            text = path.read_bytes()
            for node, name in definitions(parsers[path.suffix].parse(text).root_node):
                line = text.count(b"\n", 0, name.start_byte) + 1
                spelling = text[name.start_byte : name.end_byte].decode(errors="replace")
                print(path.relative_to(folder).as_posix(), line, spelling, not node.has_error, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
