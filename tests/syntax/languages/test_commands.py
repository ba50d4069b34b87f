"""The real commands, on a pair of twin functions in each language."""

import subprocess
import sys
from string import Template

import pytest

from ctxrepair.syntax.languages import EXTENSIONS

BODY = """
    $declare total = price * count + shipping;
    if (total > limit) {
        total = total - discount(price, count);
    }
    return total + rounding(total, limit);
"""
NAMES = ("price", "count", "shipping", "limit")

# Extension -> a file, a function's first line, a parameter, and the start of a declaration.
SHAPES = {
    "js": ("$code", "const $name = ($parameters) => {", "$name", "let"),
    "ts": ("$code", "export function $name($parameters): number {", "$name: number", "let"),
    "tsx": ("$code", "export const $name = ($parameters) => {", "$name: number", "let"),
    "go": ("package shop\n$code", "func (c *Cart) $name($parameters) int {", "$name int", "var"),
    "rs": ("impl Cart {\n$code}\n", "fn $name(&self, $parameters) -> u32 {", "$name: u32", "let mut"),
    "c": ("$code", "static int $name($parameters) {", "int $name", "int"),
    "cpp": ("namespace shop {\n$code}\n", "int Cart::$name($parameters) {", "int $name", "auto"),
    "cs": ("class Cart {\n$code}\n", "int $name($parameters) {", "int $name", "var"),
    "kt": ("$code", "fun Cart.$name($parameters): Int {", "$name: Int", "var"),
}


def twins(extension):
    file, header, parameter, declare = SHAPES[extension]
    parameters = ", ".join(Template(parameter).substitute(name=name) for name in NAMES)
    bodies = {"netCost": BODY, "unrelated": "\n    return 0;\n", "grossCost": BODY}
    code = "".join(
        Template(f"{header}{body}}}\n\n").substitute(name=name, parameters=parameters, declare=declare)
        for name, body in bodies.items()
    )
    return Template(file).substitute(code=code)


@pytest.mark.parametrize("extension", SHAPES)
def test_impact_fix_and_check(repo, extension):
    path, text = f"src/cart.{extension}", twins(extension)
    repo.commit({path: text})
    line = 1 + text[: text.index("total > limit")].count("\n")

    impact = repo.json("impact", f"{path}:{line}")
    assert [each["name"] for each in impact["targets"]] == ["netCost"]
    assert impact["results"][0]["name"] == "grossCost"

    suggestions = repo.json("fix", f"{path}:{line}", "--models", "edits", "--top", "20")["results"]
    assert "    if (total >= limit) {\n" in [each["replacement"] for each in suggestions]

    repo.edit(path, "total > limit", "total >= limit")
    repo.git("add", path)
    assert [each["name"] for each in repo.json("check")["results"]] == ["grossCost"]


def test_only_the_grammars_met_are_loaded_and_none_when_warm(repo):
    repo.commit({"cart.go": twins("go"), "cart.rs": twins("rs")})

    def grammars_loaded():
        done = repo.run(sys.executable, "-X", "importtime", "-m", "ctxrepair", "impact", "cart.go#netCost")
        assert "grossCost" in done.stdout, done.stderr
        modules = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
        return {name for name in modules if name.startswith("tree_sitter")}

    assert grammars_loaded() == {"tree_sitter", "tree_sitter_go", "tree_sitter_rust"}
    assert grammars_loaded() == set()


def test_no_spec_imports_the_parser():
    specs = "; ".join(f"import ctxrepair.syntax.languages.{name}" for name in EXTENSIONS)
    subprocess.run(
        [sys.executable, "-c", f"{specs}; import sys; assert 'tree_sitter' not in sys.modules"], check=True
    )
