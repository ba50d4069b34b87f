import json

import pytest

from ctxrepair.fix.members import prompts
from ctxrepair.fix.members.member import Bug
from ctxrepair.fix.members.prompts import Hole
from ctxrepair.fix.members.replacements import as_replacement
from ctxrepair.fix.members.windows import Excerpt, excerpt, trimmed
from ctxrepair.models.local.tokenizer import Tokenizer
from ctxrepair.models.spec import PAPER_WINDOWS, Window
from ctxrepair.syntax.languages import language_named


def bug_in(text, line, end_line=None, insert=False):
    return Bug("A.java", "java", tuple(text.split("\n")), line, end_line or line, insert)


def spelled(tokenizer, ids):
    return tokenizer.backend.decode(ids, skip_special_tokens=False)


def test_the_six_windows_shift_over_eighty_lines_and_skip_blank_ones():
    bug = bug_in("\n \n".join(map(str, range(101))), 101)
    for window, before in zip(PAPER_WINDOWS, (40, 32, 24, 16, 8, 0), strict=True):
        part = excerpt(bug, window)
        assert part.buggy == ("50",)
        assert part.before + part.buggy + part.after == tuple(map(str, range(50 - before, 91 - before)))


def test_an_insertion_comes_after_the_given_lines():
    assert excerpt(bug_in("a\nb\nc", 2, insert=True), Window(5, 5)) == Excerpt(("a", "b"), (), ("c",))


def test_trimming_drops_the_far_ends_and_never_the_bug():
    whole = Excerpt(tuple("abcd"), ("X", "Y"), tuple("ef"))

    def at_most(lines):
        return trimmed(whole, lambda part: len(part.before + part.buggy + part.after) <= lines)

    assert at_most(8) == whole
    assert at_most(4) == Excerpt(("d",), ("X", "Y"), ("e",))
    assert at_most(2) == Excerpt((), ("X", "Y"), ())
    assert at_most(1) is None


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (" go();\r", ["\t\tgo();"]),
        ("\n  if (x) {\n      go();\n  }\n", ["\t\tif (x) {", "\t\t\tgo();", "\t\t}"]),
        ("if (x)\n  go();", ["\t\tif (x)", "\t\t\tgo();"]),
        ("a();\n\t\tb();", ["\t\ta();", "\t\tb();"]),
        ("        a();\n    }", ["\t\ta();", "\t}"]),
        ("\n", []),
    ],
)
def test_a_models_text_takes_the_files_indentation(written, expected):
    bug = bug_in("class A {\n\tvoid f() {\n\t\tstop();\n\t}\n}", 3)
    assert as_replacement(bug, written) == tuple(expected)


@pytest.mark.parametrize(("line", "indent"), [(1, "  "), (2, "  "), (3, "    ")])
def test_an_inserted_line_is_indented_as_its_block(line, indent):
    bug = bug_in("def f():\n  a()\n  if b:", line, insert=True)
    assert as_replacement(bug, "new()") == (*bug.text, f"{indent}new()")


def test_codet5s_tokenizer_gives_the_ids_that_it_was_trained_with(codet5_tokenizer):
    tokenizer = Tokenizer(codet5_tokenizer)
    golden = json.loads((codet5_tokenizer / "golden_ids.json").read_text())
    for case in golden[:3]:
        hole = Hole(*case["text"].split("<extra_id_0>"))
        assert prompts.infill(tokenizer, hole, Excerpt((), (), ())) == case["ids"]
    assert tokenizer.wrap(tokenizer.encode(golden[3]["text"])) == golden[3]["ids"]

    tokenizer.backend.encode_special_tokens = False
    assert [tokenizer.backend.encode(case["text"]).ids for case in golden] == [case["ids"] for case in golden]


@pytest.mark.parametrize("folder", ["tiny_t5", "codet5_shaped"])
def test_control_tokens_in_a_users_code_stay_text(request, folder):
    tokenizer = Tokenizer(request.getfixturevalue(folder))
    code = 's = "<s></s><pad> <extra_id_0> é😀";'
    ids = tokenizer.encode(code)
    assert not {0, 1, 2, tokenizer.id_of("<extra_id_0>")} & set(ids)
    assert tokenizer.decode(ids) == code


def test_the_three_formats(codet5_shaped):
    tokenizer = Tokenizer(codet5_shaped)
    tokenizer.backend.add_special_tokens([prompts.BUG_START, prompts.BUG_END])
    part = Excerpt(("f() {",), ("  x  = 1;",), ("}",))
    marked = "<s>f() {\n<CHANGES>\n  x  = 1;\n<CHANGEE>\n}</s>"
    assert spelled(tokenizer, prompts.marked(tokenizer, part)) == marked
    assert (
        spelled(tokenizer, prompts.t5apr(tokenizer, "java", part)) == "<s>Java x  = 1; : f() { x = 1; }</s>"
    )
    assert (
        spelled(tokenizer, prompts.infill(tokenizer, prompts.WHOLE_LINE, part))
        == "<s>f() {<extra_id_0>\n}</s>"
    )
    small = prompts.infill(tokenizer, Hole("  x  = ", ";"), part)
    assert spelled(tokenizer, small) == "<s>f() {\n  x  =<extra_id_0>;\n}</s>"


def test_small_holes_cover_operators_arguments_values_and_names():
    filled = [hole.filled(" _") for hole in prompts.small_holes(language_named("java"), "n = f(a) + 1;")]
    assert filled[:4] == ["n = f(a) _ 1;", "n = f(a) + _;", "n = f( _) + 1;", "n = _;"]
    assert "n = _(a) + 1;" in filled
