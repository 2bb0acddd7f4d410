"""Print the functions and types that tree-sitter finds in a folder's files of one language.

Needs the packages in requirements.txt. Each file that parses without error gives
a line with its path, then a line for each definition: a tab, the line of its
name, a tab, its last line, a tab and its name. Any other file gives "!" and its path.
"""

import sys
from pathlib import Path
from typing import NamedTuple, cast

from tree_sitter import Node, Query, QueryCursor
from tree_sitter_language_pack import SupportedLanguage, get_language, get_parser


class Oracle(NamedTuple):
    """A grammar, its files, and a query that captures each definition as @d and its @heading or name, @n."""

    grammar: str
    suffixes: str
    query: str


def named(types: str, name: str = "name: (_) @n") -> str:
    """Return a query for nodes of some types that each hold their name in the same way."""
    return " ".join(f"({node_type} {name}) @d" for node_type in types.split())


def forms(heads: str, holder: str = "list_lit", symbol: str = "sym_lit", name: str = "(sym_lit) @n") -> str:
    """Return a query for the lists that start with one of some symbols."""
    choices = " ".join(f'"{head}"' for head in heads.split())
    return f"(({holder} . ({symbol}) @head . {name}) @d (#any-of? @head {choices}))"


C_FUNCTION = "(function_declarator declarator: [(identifier) (field_identifier)] @n)"
C_DEFINITIONS = (
    named("function_definition declaration", f"declarator: [{C_FUNCTION} (pointer_declarator {C_FUNCTION})]")
    + named("struct_specifier union_specifier enum_specifier", "name: (_) @n body: (_)")
    + named("type_definition", "declarator: (type_identifier) @n")
    + named("preproc_def preproc_function_def")
)
LUA_NAME = "[(identifier) @n (dot_index_expression field: (_) @n) (method_index_expression method: (_) @n)]"
HASKELL_VALUE = (
    "[(function name: (_) @n) (bind name: (_) @n) (signature name: (_) @n) (function (infix operator: (_) @n))] @d"
)
OCAML_FUNCTION = (
    "(value_definition [(let_binding pattern: [(value_name) (parenthesized_operator)] @n (parameter))"
    " (let_binding pattern: [(value_name) (parenthesized_operator)] @n body: [(fun_expression) (function_expression)])] @d)"
)
NIM_NAME = "name: [(identifier) @n (accent_quoted) @n (exported_symbol [(identifier) (accent_quoted)] @n)]"

ORACLES = {
    "clojure": Oracle(
        "clojure",
        ".clj .cljc",
        forms(
            "defn defn- defmacro defmulti defmethod deftest defprotocol defrecord deftype",
            name="(sym_lit name: (_) @n)",
        )
        + '((list_lit . (sym_lit) @head (list_lit . (sym_lit) @n) @d) (#any-of? @head "defprotocol" "defrecord" "deftype"))',
    ),
    "common-lisp": Oracle(
        "commonlisp",
        ".lisp",
        "(defun (defun_header function_name: [(sym_lit) @n (list_lit (sym_lit) @n .)])) @d"
        + forms("defclass define-condition defstruct deftype"),
    ),
    "cuda": Oracle("cuda", ".cu .cuh", C_DEFINITIONS + named("class_specifier", "name: (_) @n body: (_)")),
    "d": Oracle(
        "d",
        ".d",
        named(
            "function_declaration struct_declaration class_declaration interface_declaration union_declaration enum_declaration",
            "(identifier) @n",
        )
        + named("constructor destructor", "(this) @n")
        + named("unittest_declaration", "(unittest) @n")
        + named("alias_declaration", "(alias_initializer . (identifier) @n)"),
    ),
    "dart": Oracle(
        "dart",
        ".dart",
        named("class_definition enum_declaration extension_type_declaration")
        + named("mixin_declaration", "(identifier) @n")
        + named("type_alias", '(type_identifier) @n . [(type_parameters) "=" (formal_parameter_list)]')
        + "(function_signature name: (_) @n) (getter_signature name: (_) @n) (setter_signature name: (_) @n)"
        + "(operator_signature [(binary_operator) \"[]\" \"[]=\"] @n)"
        + "(constructor_signature (identifier) @n . (formal_parameter_list))"
        + "(constant_constructor_signature (identifier) @n . (formal_parameter_list))"
        + "(redirecting_factory_constructor_signature (identifier) @n . (formal_parameter_list))"
        + "(factory_constructor_signature (identifier) @n . (formal_parameter_list))",
    ),
    "elixir": Oracle(
        "elixir",
        ".ex .exs",
        "((call target: (identifier) @head (arguments . (_) @heading)) @d"
        ' (#any-of? @head "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate"))'
        "((unary_operator operand: (call target: (identifier) @head (arguments . (_) @heading))) @d"
        ' (#any-of? @head "type" "typep" "opaque" "callback" "macrocallback"))',
    ),
    "emacs-lisp": Oracle(
        "elisp",
        ".el",
        named("function_definition macro_definition")
        + forms(
            "cl-defun cl-defmacro cl-defmethod cl-defgeneric defclass define-minor-mode define-derived-mode"
            " define-globalized-minor-mode ert-deftest",
            "list",
            "symbol",
            "(symbol) @n",
        ),
    ),
    "erlang": Oracle(
        "erlang",
        ".erl .hrl",
        named("function_clause record_decl")
        + named("type_alias opaque", "name: (type_name name: (_) @n)")
        + named("callback", "fun: (_) @n")
        + named("pp_define", "lhs: (macro_lhs name: (_) @n)"),
    ),
    "haskell": Oracle(
        "haskell",
        ".hs",
        named("data_type newtype type_synomym class type_family data_family")
        + " ".join(
            f"({holder} {HASKELL_VALUE})" for holder in ("declarations", "class_declarations", "instance_declarations")
        ),
    ),
    "julia": Oracle(
        "julia",
        ".jl",
        named("function_definition macro_definition", "(signature) @heading")
        + named("assignment", ". [(call_expression) (where_expression) (typed_expression (call_expression))] @heading")
        + named("struct_definition abstract_definition", "(type_head) @heading"),
    ),
    "lua": Oracle(
        "lua",
        ".lua",
        named("function_declaration", f"name: {LUA_NAME}")
        + named("assignment_statement", f"(variable_list . {LUA_NAME}) (expression_list . (function_definition))")
        + named("field", "name: (identifier) @n value: (function_definition)"),
    ),
    "matlab": Oracle("matlab", ".m", named("function_definition class_definition")),
    "nim": Oracle(
        "nim",
        ".nim",
        named(
            "proc_declaration func_declaration method_declaration iterator_declaration converter_declaration"
            " template_declaration macro_declaration",
            NIM_NAME,
        )
        + named("type_declaration", f"(type_symbol_declaration {NIM_NAME})"),
    ),
    "objective-c": Oracle(
        "objc",
        ".m",
        C_DEFINITIONS
        + named("class_interface class_implementation", '. (identifier) @n !category')
        + named("protocol_declaration", ". (identifier) @n")
        + named("method_definition method_declaration", "(method_type) . (identifier) @n"),
    ),
    "ocaml": Oracle(
        "ocaml",
        ".ml",
        f"(compilation_unit {OCAML_FUNCTION}) (structure {OCAML_FUNCTION})"
        + named("type_binding")
        + named("method_definition", "(method_name) @n")
        + named("module_type_definition", "(module_type_name) @n")
        + named("exception_definition", "(constructor_declaration (constructor_name) @n)")
        + named("external value_specification", "[(value_name) (parenthesized_operator)] @n"),
    ),
    "powershell": Oracle(
        "powershell",
        ".ps1 .psm1",
        named("function_statement", "(function_name) @n")
        + named("class_statement enum_statement", ". (simple_name) @n")
        + named("class_method_definition", "(simple_name) @n"),
    ),
    "r": Oracle("r", ".R .r", named("binary_operator", "lhs: (_) @n rhs: (function_definition)")
                + named("argument", "name: (_) @n value: (function_definition)")),
    "scala": Oracle(
        "scala",
        ".scala",
        named(
            "function_definition function_declaration class_definition object_definition trait_definition"
            " enum_definition type_definition package_object"
        ),
    ),
    "shell": Oracle("bash", ".sh .bash", named("function_definition")),
    "solidity": Oracle(
        "solidity",
        ".sol",
        named(
            "contract_declaration library_declaration interface_declaration struct_declaration enum_declaration"
            " function_definition modifier_definition event_definition error_declaration"
        )
        + named("constructor_definition", '"constructor" @n')
        + named("fallback_receive_definition", '["fallback" "receive"] @n'),
    ),
    "swift": Oracle(
        "swift",
        ".swift",
        named("function_declaration protocol_function_declaration", '"func" . [(simple_identifier) (custom_operator) "==" "<" "+" "+=" "-="] @n')
        + named("class_declaration", "name: (type_identifier) @n")
        + named("protocol_declaration")
        + named("typealias_declaration", '"typealias" . (type_identifier) @n')
        + named("associatedtype_declaration", '"associatedtype" . (type_identifier) @n')
        + named("init_declaration", '"init" @n')
        + named("deinit_declaration", '"deinit" @n')
        + named("subscript_declaration", '"subscript" @n'),
    ),
    "zig": Oracle(
        "zig",
        ".zig",
        "(Decl (FnProto function: (_) @n)) @d"
        + named("VarDecl", "variable_type_function: (_) @n . (ErrorUnionExpr (SuffixExpr . [(ContainerDecl) (ErrorSetDecl)] .))"),
    ),
}


def name_in(heading: Node) -> Node:
    """Return the name that a heading starts with, without its qualifier."""
    while heading.named_children:
        heading = heading.named_children[-1 if heading.type == "field_expression" else 0]
    return heading


def end_of(node: Node) -> int:
    """Return where a node's code ends. Some grammars give it the comments that follow."""
    while code := [child for child in node.children if "comment" not in child.type and child.end_byte > child.start_byte]:
        if code[-1].end_byte < node.children[-1].end_byte or code[-1].end_byte == node.end_byte:
            node = code[-1]
        else:
            break
    return node.end_byte


def main(oracle: Oracle, folder: Path) -> None:
    """Print the definitions below a folder."""
    grammar = cast("SupportedLanguage", oracle.grammar)
    parser, query = get_parser(grammar), Query(get_language(grammar), oracle.query)
    for path in sorted(folder.rglob("*")):
        if path.suffix not in oracle.suffixes.split() or not path.is_file():
            continue
        text = path.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        root = parser.parse(text).root_node
        print("!" * root.has_error + path.relative_to(folder).as_posix())
        for _, captures in [] if root.has_error else QueryCursor(query).matches(root):
            name = captures["n"][0] if "n" in captures else name_in(captures["heading"][0])
            end = len(text[: end_of(captures["d"][0])].rstrip()) if "d" in captures else None
            last = 0 if end is None else text.count(b"\n", 0, end) + 1
            spelling = text[name.start_byte : name.end_byte].decode(errors="replace")
            print("", text.count(b"\n", 0, name.start_byte) + 1, last, spelling, sep="\t")


if __name__ == "__main__":
    main(ORACLES[sys.argv[1]], Path(sys.argv[2]))
