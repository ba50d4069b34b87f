"""A long file of C is read in sections, and must give what it would give whole."""

import pytest

from ctxrepair.syntax import sections
from ctxrepair.syntax.compare import compare
from ctxrepair.syntax.extract import outline
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.parse import parse

C = language_named("c")


def functions(first, count):
    body = "    int total = 0;\n\n" + "    total += weigh(total);\n" * 20 + "\nout:\n    return total;\n"
    return "".join(f"int step{number}(void) {{\n{body}}}\n\n" for number in range(first, first + count))


TRAPS = """\
/* An example:
void in_comment(void) {
};

*/
#define BLOCK(x) do { x; \\
    } while (0)

typedef struct { int size; }

Cart;

#ifdef FAST
int either(int a) {
#else
int either(long a) {
#endif
    return quote("};") + '}';
}

int old_style(a)
int a;

{ return a; }

"""
LONG = functions(0, 25) + TRAPS + functions(25, 25)


def described(found):
    methods = [(method.name, method.line, method.end_line, len(method.calls)) for method in found.methods]
    return methods, [(declared.local_name, declared.line) for declared in found.declarations]


def edits(old, new):
    changes = compare(parse(C, old), parse(C, new))
    return [(each.old and each.old.method.name, each.new and each.new.method.name) for each in changes]


@pytest.mark.parametrize("shortest", [1, sections.SHORTEST_SECTION])
def test_sections_give_the_outline_of_the_whole(monkeypatch, shortest):
    code = f"// {shortest}\n{LONG}"
    monkeypatch.setattr(sections, "SHORTEST_SECTION", shortest)
    assert sections.is_divided(parse(C, code))
    divided = described(outline(parse(C, code), "a.c"))

    monkeypatch.setattr(sections, "SHORTEST_DIVIDED", 10**9)

    assert divided == described(outline(parse(C, code), "a.c"))


def test_edits_far_apart_parse_only_their_own_sections(monkeypatch):
    parsed_bytes = []
    parse_span = sections.parse_span

    def counting(language, code, start, end):
        parsed_bytes.append(end - start)
        return parse_span(language, code, start, end)

    monkeypatch.setattr(sections, "parse_span", counting)
    new = LONG.replace("step1(void) {", "step1(void) { a();").replace("step48(void) {", "step48(void) { b();")

    assert edits(LONG, new) == [("step1", "step1"), ("step48", "step48")]
    assert sum(parsed_bytes) < len(LONG) / 5


def test_a_comment_or_a_move_is_no_edit_and_a_distant_if_0_is_one():
    assert edits(LONG, LONG.replace("step7(void) {", "step7(void) { /* why */")) == []
    assert edits(LONG, functions(25, 25) + TRAPS + functions(0, 25)) == []
    hidden = LONG.replace("int step3(", "#if 0\nint step3(").replace("int step6(", "#endif\nint step6(")
    assert edits(LONG, hidden) == [("step3", None), ("step4", None), ("step5", None)]


def test_a_removed_function_is_missed_unless_another_section_still_defines_it(repo):
    def definition(name):
        return f"int {name}(void) {{\n    return 1;\n}}\n\n"

    user = "int first(void) { return twice(); }\nint second(void) { return once(); }\n"
    repo.commit({"a.c": definition("twice") + definition("once") + LONG + definition("twice"), "b.c": user})
    repo.write({"a.c": LONG + definition("twice")})
    repo.git("add", ".")

    (warning,) = [result for result in repo.json("check")["results"] if result["certain"]]

    assert (warning["path"], warning["name"]) == ("b.c", "second")
