"""Telling an edit from formatting. Each case is a method's body before and after."""

import pytest

from ctxrepair.fix.members.member import Ballot, Bug, Proposal
from ctxrepair.fix.merging import count_ballots, merge
from ctxrepair.syntax.compare import compare
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.parse import parse

FILES = {
    "py": "def f(x):\n    %s\n",
    "java": "class A {\n  void f() {\n    %s\n  }\n}\n",
    "js": "function f(x) {\n  %s\n}\n",
    "ts": "function f(x: T) {\n  %s\n}\n",
    "tsx": "function f(x: T) {\n  %s\n}\n",
    "go": "package a\n\nfunc f() {\n\t%s\n}\n",
    "rs": "#[inline]\nfn f() {\n    %s\n}\n",
    "c": "void f() {\n%s\n}\n",
    "cpp": "void f() {\n%s\n}\n",
    "cs": "class A {\n  void f() {\n%s\n  }\n}\n",
    "kt": "fun f() {\n    %s\n}\n",
}

EDITS = [
    ("py", "return (x,)", "return (x)"),
    ("py", "return x[1,]", "return x[1]"),
    ("py", "return x[1:2,  # why\n    ]", "return x[1:2]"),
    ("py", "(a,) = x", "(a) = x"),
    ("py", "for (a,) in x: pass", "for (a) in x: pass"),
    ("py", "a: T[int,] = x", "a: T[int] = x"),
    ("py", "match x:\n     case (a,): pass", "match x:\n     case (a): pass"),
    ("py", "return (yield x,)", "return (yield x)"),
    ("py", "return x ** 2", "return x * * 2"),
    ("py", "return r'a'", "return r 'a'"),
    ("py", "return 'a\\\n b'", "return 'a\\\n  b'"),
    ("py", 'return f"{x["a b"]}"', 'return f"{x["a  b"]}"'),
    ("py", 'f"{x.open()}"\n    pass', 'f"{x.close()}"\n    pass'),
    ("py", "if x:\n     a('(\\\n')\n     b()", "if x:\n     a('(\\\n')\n    b()"),
    ("py", "a = x\n    -1", "a = x \\\n    -1"),
    ("java", "s = n + 'a';", 's = n + "a";'),
    ("java", "n = a >> b;", "n = a > > b;"),
    ("java", "n = a - -b;", "n = a--b;"),
    ("java", "g(a);", "g(a,);"),
    ("java", 's = """\n a \\""" b  c""";', 's = """\n a \\""" b c""";'),
    ("js", "return `a ${x}`;", "return `a${x}`;"),
    ("js", "return `a\n b`;", "return `a\n  b`;"),
    ("js", "return `'a'`;", 'return `"a"`;'),
    ("js", "return `(a,)`;", "return `(a)`;"),
    ("js", "return `${x} `;", "return `${x}`;"),
    ("js", "return /a b/;", "return /a  b/;"),
    ("js", "return /a{1,}/;", "return /a{1}/;"),
    ("js", "return /'a'/;", 'return /"a"/;'),
    ("js", "return [,];", "return [];"),
    ("js", "return [a, ,];", "return [a,];"),
    ("js", "return x;", "return\n  x;"),
    ("js", "a\n  ++\n  b", "a++\n  b"),
    ("js", "l: for (;;) { break l; }", "l: for (;;) { break\nl; }"),
    ("js", "return <p><b/> <i/></p>;", "return <p><b/><i/></p>;"),
    ("js", "return <p><b/> <i/></p>;", "return <p><b/>\n<i/></p>;"),
    ("js", "return <p>a, b</p>;", "return <p>a,b</p>;"),
    ("js", "return <p>'a'</p>;", 'return <p>"a"</p>;'),
    ("tsx", "return <p>a {x}</p>;", "return <p>a{x}</p>;"),
    ("tsx", "return <p>a &amp; b</p>;", "return <p>a&amp; b</p>;"),
    ("ts", "let a: `a ${T}`;", "let a: `a${T}`;"),
    ("ts", "return x;", "return // why\n  x;"),
    ("go", "g('a')", 'g("a")'),
    ("go", "g(`a b`)", "g(`a  b`)"),
    ("go", "g(` a`)", "g(`a`)"),
    ("go", "return g()", "return\n\tg()"),
    ("go", "g(a &^ b)", "g(a & ^b)"),
    ("go", "a <- b", "a < -b"),
    ("rs", "g((x,))", "g((x))"),
    ("rs", "let (a,) = x;", "let (a) = x;"),
    ("rs", "let a: (T,) = x;", "let a: (T) = x;"),
    ("rs", "assert_eq!(a, (1,));", "assert_eq!(a, (1));"),
    ("rs", "g('a')", 'g("a")'),
    ("rs", 'g("a\n b")', 'g("a\n  b")'),
    ("rs", 'g(r#" a"b "#)', 'g(r#" a" b "#)'),
    ("rs", 'g(r" a\n")', 'g(r"a\n")'),
    ("rs", "let a: &'a T = ' ';", "let a: &'a T = '\t';"),
    ("rs", "let a: &'a T = g(' ', 'b');", "let a: &'a T = g(' ', \"b\");"),
    ("c", "g('a');", 'g("a");'),
    ("c", "G(a,);", "G(a);"),
    ("c", "#define F(x) x", "#define F (x) x"),
    ("c", "#define A\ng();", "#define A g();"),
    ("c", "#define A a ## b", "#define A a # # b"),
    ("c", "#if A\ng();\n#endif", "#if B\ng();\n#endif"),
    ("c", "#if A\n-1;\n#endif", "#if A -1\n;\n#endif"),
    ("c", "#if 0\ng('a');\n#endif", '#if 0\ng("a");\n#endif'),
    ("c", 'g("a\\\n b");', 'g("a\\\n  b");'),
    ("cpp", 'g(R"(a\n b)");', 'g(R"(a\n  b)");'),
    ("cpp", 'g(R"(\n a)");', 'g(R"(\na)");'),
    ("cpp", 'g(L"a");', 'g(L "a");'),
    ("cpp", "n = a >> b;", "n = a > > b;"),
    ("cs", "g('a');", 'g("a");'),
    ("cs", "var a = (x,);", "var a = (x);"),
    ("cs", "int[,] a;", "int[] a;"),
    ("cs", 'g(@"a\n b");', 'g(@"a\n  b");'),
    ("cs", 'g($@"{x}\n {x}");', 'g($@"{x}\n{x}");'),
    ("cs", 'g($@"\n{x: N}");', 'g($@"\n{x:N}");'),
    ("cs", 'g(@"\\", "a, b");', 'g(@"\\", "a,b");'),
    ("kt", "g('a')", 'g("a")'),
    ("kt", "return g()", "return\n    g()"),
    ("kt", "val a = b - c", "val a = b\n    - c"),
    ("kt", "val a = b(c)", "val a = b\n    (c)"),
    ("kt", "val a = b[c]", "val a = b\n    [c]"),
    ("kt", 'g("${h("a, b")}")', 'g("${h("a,b")}")'),
]

FORMATTING = [
    ("py", "return g(x,'a')", 'return g(\n        x,  # why\n        "a",\n    )'),
    ("py", "return g(x), [x], {x}, (x, x), x[1, 2]", "return g(x,), [x,], {x,}, (x, x,), x[1, 2,]"),
    ("py", "return (x,)", "return (\n        x,\n    )"),
    ("py", "return x**2+ b'a' 'b'", 'return x ** 2 + b"a"   "b"'),
    ("py", "return x + \\\n      1", "return x + 1"),
    ("py", "'Old.'\n    from a import (b)", '"""New."""\n    from a import (b,)'),
    ("py", "with (a as b, c as d):\n     pass", "with (a as b, c as d,):\n        pass"),
    ("py", "with (a, c):\n     pass", "with (a, c,):\n        pass"),
    ("py", "with (a as b):\n     pass", "with (a as b,):\n        pass"),
    ("py", "if x is  not a: pass", "if x is not a: pass  # why"),
    ("java", "int[] a={1,2}; L<L<T> > b;", "int[] a = {\n1,\n2,\n};\nL<L<T>> b; /* why */"),
    ("js", "g('a',[x],{x},`a${x+1}`);", 'g(\n"a",\n[x,],\n{ x, },\n`a${x + 1}`,\n);'),
    ("js", "g(function h() {});", "g(\nfunction h() {},\n);"),
    ("js", "return x.a().b();", "return x\n    .a() // why\n    .b();"),
    ("js", "if (x) { g() } else { h() }", "if (x) {\n g()\n}\nelse {\n h()\n}"),
    ("js", "g(<p a='b'><b/>one two</p>);", 'g(\n<p a="b">\n  <b />\n  one\n  two\n</p>,\n);'),
    ("ts", "let a: [T] = g<L<T>>(x as string);", "let a: [\nT,\n] = g< L<T> >(\nx as  string,\n);"),
    ("go", "if x { g(a+b, T{1}) }", "if x {\n\t\tg(\n\t\t\ta + b, // why\n\t\t\tT{1,},\n\t\t)\n\t}"),
    ("go", "switch x { case 1: g() }", "switch x {\n\tcase 1:\n\t\tg()\n\n\t}"),
    ("rs", "g(x, (a, b), S{a}, Some(x))", "g(\nx,\n(a, b,),\nS { a, },\nSome(x,),\n)"),
    ("rs", "match x { Some(a) => 1, _ => 2 }", "match x {\n Some(a,) => 1,\n _ => 2, // why\n}"),
    ("rs", "vec![a]; m!(g(a), b=-1);", "vec![\na,\n];\nm!(g(a,), b = -1,);"),
    ("c", "int a[]={1}; a=(b)-1; c=- 1;", "int a[] = {\n1,\n};\na = (b) - 1;\nc = -1;"),
    ("c", "#if A&&B\n#define F(x) x+1\n#endif", "#  if A && B\n#    define F( x )  x + 1\n#  endif"),
    ("c", 'EACH(a, b) { g("a" "b"); } int ?', 'EACH(a, b)\n{\n  g("a"\n    "b");\n}\nint ?'),
    ("cpp", "V<V<T> > a; T &b=c;", "V<V<T>> a;\nT& b = c;"),
    ("cs", 'var a = new T{B=$"{x}"};', 'var a = new T\n{\n    B = $"{x}",\n};'),
    ("kt", "return g(a).h { it }", "return g(\n        a,\n    )\n        .h {\n            it\n        }"),
    ("kt", "val a = -g(b - c)", "val a =\n        -g(b\n        - c)"),
    ("kt", "val a = b ?: c && d", "val a =\n        b\n        ?: c &&\n        d"),
]  # fmt: skip


def changed_methods(extension, *bodies):
    old, new = (parse(language_of(f"a.{extension}"), FILES[extension] % body) for body in bodies)
    return [change.new.method.name for change in compare(old, new) if change.new]


@pytest.mark.parametrize(("extension", "old", "new"), EDITS)
def test_an_edit_is_never_taken_for_formatting(extension, old, new):
    assert changed_methods(extension, old, new) == changed_methods(extension, new, old) == ["f"]


@pytest.mark.parametrize(("extension", "old", "new"), FORMATTING)
def test_what_a_formatter_does_is_no_edit(extension, old, new):
    assert changed_methods(extension, old, new) == changed_methods(extension, new, old) == []


@pytest.mark.parametrize(("cases", "are_edits"), [(EDITS, True), (FORMATTING, False)])
def test_the_check_sees_the_same(repo, cases, are_edits):
    files = {f"case{number}.{case[0]}": case for number, case in enumerate(cases)}
    some = dict(list(files.items())[::7])  # many more would be a bulk change
    repo.commit({path: (FILES[extension] % old).encode() for path, (extension, old, _) in some.items()})
    repo.commit({path: (FILES[extension] % new).encode() for path, (extension, _, new) in some.items()})
    targets = repo.json("check", "--commit", "HEAD")["targets"]
    assert {each["path"] for each in targets} == (set(some) if are_edits else set())


def test_fix_keeps_a_proposal_that_only_joins_lines_where_that_matters():
    bug = Bug("a.js", "javascript", ("function f(x) {", "  return", "    x + 1;", "}"), 2, 3)
    texts = [("  return", "  x+1; // why"), ("  return x + 1;",), ("  return x+1;",)]
    ranking = Ballot("model", [Proposal(text, 1) for text in texts])
    assert [each.replacement for each in merge(count_ballots(bug, [ranking]))] == [("  return x + 1;",)]


def test_a_method_that_moves_to_another_file_takes_its_edit_along(repo):
    repo.commit({"a.py": "def f(x):\n    return (x,)\n\ndef g(x):\n    return [x]\n"})
    repo.write({"a.py": "", "b.py": "def f(x):\n    return (x)\n\ndef g(x):\n    return [x,]\n"})
    targets = repo.json("impact")["targets"]
    assert [(target["name"], target["kind"]) for target in targets] == [("f", "method"), ("a.py", "file")]
