"""Each sample is a small repository in one text, whose comments say what must be found in it.

`=== PATH` starts a file. `//: SYMBOL` marks the first line of a method that results may show, and
` -> A; B` after it lists all that the method calls. A method without a mark must be left out, as a test is.
"""

import re
from pathlib import Path

import pytest

from ctxrepair.index.project import open_project
from ctxrepair.index.targets import resolve
from ctxrepair.syntax.compare import compare
from ctxrepair.syntax.extract import definitions, outline
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.lexer import tokenize
from ctxrepair.syntax.outline import ANY_NUMBER
from ctxrepair.syntax.parse import parse
from ctxrepair.syntax.usage import fields_used

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.txt"))


def files_in(sample):
    _, *parts = re.split(r"^=== (.+)\n", sample.read_text(), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def marked_in(files):
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            if mark := line.partition("//: ")[2]:
                symbol, _, callees = mark.partition(" -> ")
                yield path, number, symbol, tuple(sorted(filter(None, callees.split("; "))))


def found_in(index):
    for number in index.shown.nonzero()[0]:
        method = index.method(number)
        callees = [index.method(callee).symbol for callee in index.callees(number)]
        yield method.path, method.line, method.symbol, tuple(sorted(callees))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_methods_calls_and_targets(repo, sample):
    files = files_in(sample)
    repo.commit(files)
    project = open_project(repo.path)
    snapshot = project.snapshot()
    index = project.index(snapshot)

    assert set(found_in(index)) == set(marked_in(files))
    for number in range(len(index)):
        assert number in resolve(project, snapshot, [index.method(number).symbol])[1]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_a_diff_sees_a_method_as_the_index_does(sample):
    """It reads only the stretch that changed, which may be the method's last byte."""

    def facts(method):
        return method.local_name, method.signature, method.start, method.end, method.is_test

    for path, text in files_in(sample).items():
        parsed = parse(language_of(path), text)
        for method in outline(parsed, path).methods:
            assert facts(method) in map(facts, definitions(parsed, (method.end - 1, method.end)).methods)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "class A {\n  @retry(1)\n  load() {}\n  save() {}\n}\n"),
        ("a.rs", "#[retry(1)]\n#[inline]\nfn load() {}\nfn save() {}\n"),
        ("a.cpp", "template <int N = 1>\nvoid load() {}\nvoid save() {}\n"),
    ],
)
def test_what_stands_above_a_method_is_part_of_it(path, text):
    old, new = (parse(language_of(path), each) for each in (text, text.replace("1", "2")))
    assert [(each.old.method.name, each.new.method.name) for each in compare(old, new)] == [("load", "load")]


@pytest.mark.parametrize(
    ("path", "text", "fewest", "most"),
    [
        ("a.js", "function f(a, { b }, c = 1) {}", 2, 3),
        ("a.js", "const f = a => a", 1, 1),
        ("a.ts", "function f(this: T, a: T, b?: T, ...c: T[]) {}", 1, ANY_NUMBER),
        ("a.go", "package a\nfunc (t T) f(a, b int, _ string) {}", 3, 3),
        ("a.rs", "fn f(&mut self, (a, b): T) {}", 1, 1),
        ("a.c", "void f(void) {}", 0, 0),
        ("a.c", "void f(char *format, ...) {}", 1, ANY_NUMBER),
        ("a.cpp", "void f(T&& a, int b = 1) {}", 1, 2),
        ("a.cs", "class A { void F(int a, int b = 1, params int[] c) {} }", 1, ANY_NUMBER),
        ("a.kt", "fun f(a: Int = 1, b: Int) {}", 1, 2),
    ],
)
def test_how_many_arguments_a_method_takes(path, text, fewest, most):
    [method] = outline(parse(language_of(path), text), path).methods
    assert (method.fewest_arguments, method.most_arguments) == (fewest, most)


@pytest.mark.parametrize(
    ("path", "text", "field"),
    [
        ("a.cpp", "void Cart::Add(int step_) { total_ += step_; }", "total_"),
        ("a.cs", "partial class Cart { void Add(int step) { _total += step; } }", "_total"),
        ("a.go", "package a\nfunc (c *Cart) Add(step T) { c.total += step.size }", "total"),
    ],
)
def test_a_field_declared_in_another_file_is_still_a_field(path, text, field):
    found = outline(parse(language_of(path), text), path)
    [method] = found.methods
    tokens = tokenize(language_of(path), found.code_of(method))
    assert fields_used(language_of(path), method, tokens) == ([field], [field])
