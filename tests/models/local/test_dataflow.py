"""Edges are written `use<source`, where `x2` is the second `x` of the method and `1_` the literal 1."""

from collections import Counter
from dataclasses import replace

import pytest

from ctxrepair.models.local.dataflow import data_flow
from ctxrepair.syntax.languages import language_named

JAVA = {
    "int f(int a) { int b = a + 1; return b; }": "a2<a1 b1<a2 b1<1_ b2<b1",
    "int f(int x) { x = 1; x = 2; return x; }": "x2<1_ x3<2_ x4<x3",
    "int f(int x) { if (c) x = 1; return x; }": "x2<1_ x3<x1 x3<x2",
    "int f(int x) { if (c) x = 1; else x = x; return x; }": "x2<1_ x4<x1 x3<x4 x5<x2 x5<x3",
    "void f(int x) { while (x > 0) x = y; }": "x2<x1 x2<x3 x3<y1",
    "void f() { for (int i = 0; i < n; i++) { } }": "i1<0_ i2<i1 i2<i3 i3<i1 i3<i3",
    "void f(int[] a) { for (int v : a) use(v); }": "a2<a1 v1<a2 v2<v1",
    'A(String s) { /* s */ t = s + "s"; }': 's2<s1 t1<s2 t1<"s"_',
}
PYTHON = {
    "def f(a, b=2):\n    a, b = b, a\n    return a": "b1<2_ b3<b1 a3<a1 a2<b3 b2<a3 a4<a2",
    "def f(x):\n  if c: x = 1\n  elif d: x = 2\n  return x": "x2<1_ x3<2_ x4<x1 x4<x2 x4<x3",
    "def f(x):\n  if c: x = 1\n  else: x = 2\n  return x": "x2<1_ x3<2_ x4<x2 x4<x3",
    "def f(a, t):\n  for v in a:\n    t = t + v": "a2<a1 v1<a2 t3<t1 t3<t2 v2<v1 t2<t3 t2<v2",
    "def f(a):\n  return [v for v in a]": "a2<a1 v2<a2 v1<v2",
    "@cached\n    def f(a):\n        b = a": "a2<a1 b1<a2",
}


def edges(language, method):
    flow, seen, names = data_flow(language, method), Counter(), []
    for token in flow.tokens:
        seen[token] += 1
        names.append(f"{token}{seen[token] if token.isidentifier() else '_'}")
    found = {(token, source) for token, sources in flow.sources.items() for source in sources}
    assert list(flow.sources) == sorted({end for edge in found for end in edge})
    return {f"{names[token]}<{names[source]}" for token, source in found}


@pytest.mark.parametrize("method", [*JAVA, *PYTHON])
def test_edges(method):
    language = language_named("java" if method in JAVA else "python")
    assert edges(language, method) == set((JAVA | PYTHON)[method].split())


def test_the_tokens_are_the_methods_own_without_comments():
    flow = data_flow(language_named("java"), 'A() { f("a b"); } // done')
    assert flow.tokens == ["A", "(", ")", "{", "f", "(", '"a b"', ")", ";", "}"]


@pytest.mark.parametrize(
    "body", ["x = " + "x + " * 5000 + "1;", "while (x) " * 40 + "x = 1;"], ids=["deep", "loops"]
)
def test_code_too_intricate_to_analyse_gives_tokens_alone(body):
    flow = data_flow(language_named("java"), f"void f(int x) {{ {body} }}")
    assert (flow.tokens[:2], flow.sources) == (["void", "f"], {})


def test_another_language_gives_tokens_alone():
    other = replace(language_named("java"), name="go")
    assert data_flow(other, "x := x") == (["x", ":=", "x"], {})
