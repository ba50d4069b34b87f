import pytest
from tiny_models import recite, with_markers

from ctxrepair.feedback import quiet
from ctxrepair.fix.members.member import Bug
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

    assert [ballot.window for ballot in ballots[:6]] == ["40/0", "32/8", "24/16", "16/24", "8/32", "0/40"]
    assert {ballot.proposals[0].replacement for ballot in ballots[:6]} == {("\ty",)}
    if form == "infill":
        assert {("\treturn y + 1;",), ("\treturn y;",)} <= {each.replacement for each in ballots[6].proposals}


def test_a_bug_too_long_for_the_model_is_not_cut(own_models, tiny_t5):
    own_models(mine={"folder": tiny_t5, "format": "t5apr", "input_tokens": 16})
    with quiet() as notices:
        assert load_member("mine", CPU).propose(python_bug("x = " + "1 + " * 50, 1)) == []
    assert "too long for mine" in notices[0]
