import pytest
from tiny_models import recite, with_markers

from ctxrepair.fix.members.member import Bug, StandsAside
from ctxrepair.fix.members.registry import load_member
from ctxrepair.models.local.tokenizer import Tokenizer
from ctxrepair.repo.settings import Settings

CPU = Settings(device="cpu")
JAVA = Bug("A.java", "java", ("int f(int x) {", "\treturn x + 1;", "}"), 2, 2)


def python_bug(text, line):
    return Bug("a.py", "python", tuple(text.split("\n")), line, line)


@pytest.mark.parametrize(
    ("form", "opening", "ending"),
    [
        ("t5apr", [], "</s>"),
        ("infill", ["<extra_id_0>"], "<extra_id_1>"),
        ("marked", ["<CHANGES>"], "<CHANGEE>"),
    ],
)
def test_each_format_is_cut_at_its_end_and_indented(
    tmp_path, own_models, codet5_shaped, form, opening, ending
):
    folder = with_markers(codet5_shaped, tmp_path / "marked") if form == "marked" else codet5_shaped
    own_models(mine={"folder": folder, "format": form, "output_tokens": 12, "beams": 2})
    member = load_member("mine", CPU)
    tokenizer = Tokenizer(folder)
    script = [1, *map(tokenizer.id_of, opening), *tokenizer.encode(" y"), tokenizer.id_of(ending)]
    with recite(member.models[member.spec.windows[0]].network, script + tokenizer.encode(" junk")):
        ballots = member.propose(JAVA)

    # In so short a method, the other windows show the same lines as one of these.
    assert [ballot.window for ballot in ballots[:3]] == ["40/0", "32/8", "0/40"]
    assert {ballot.proposals[0].replacement for ballot in ballots[:3]} == {("\ty",)}
    if form == "infill":
        assert {("\treturn y + 1;",), ("\treturn y;",)} <= {each.replacement for each in ballots[3].proposals}


def test_a_bug_too_long_for_the_model_is_not_cut(own_models, tiny_t5):
    own_models(mine={"folder": tiny_t5, "format": "t5apr", "input_tokens": 16})
    with pytest.raises(StandsAside, match="too long for mine"):
        load_member("mine", CPU).propose(python_bug("x = " + "1 + " * 50, 1))


def test_t5apr_stands_aside_in_other_languages(repo, ctx, own_models, tiny_t5):
    own_models(mine={"folder": tiny_t5, "format": "t5apr"})
    repo.commit({"a.go": "package a\n\nfunc f(x int) int {\n\treturn x + 1\n}\n"})
    done = ctx("fix", "a.go:4", "--models", "edits,mine", "--json")
    assert "mine stands aside" in done.stderr
    assert [model["used"] for model in done.json["models"]] == [True, False]
