from pathlib import Path

import pytest

from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.impact.wording import sentence

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        (Reason(ReasonKind.CALLED_BY_TARGET, Location("a.py", 7)), "called by it at line 7"),
        (Reason(ReasonKind.CALLED_BY_TARGET), "called by it"),
        (Reason(ReasonKind.SHARED_VARIABLES, names=("a",)), "shares variable a"),
        (Reason(ReasonKind.SHARED_FIELDS, names=("a", "b")), "shares fields a and b"),
        (Reason(ReasonKind.SHARED_NAMES, names=("a", "b", "c", "d")), "both use a, b and 2 more"),
        (
            Reason(ReasonKind.CHANGED_TOGETHER, count=1, total=1, commit="0123456789abcdef"),
            "changed together in 1 of 1 commit, last in 0123456",
        ),
    ],
)
def test_a_sentence_follows_its_values(reason, expected):
    assert sentence(reason) == expected


def test_every_kind_has_its_own_sentence_and_is_documented():
    manual = "".join((DOCS / page).read_text() for page in ("usage.md", "hook.md", "failures.md"))
    assert [kind for kind in ReasonKind if f"`{kind}`" not in manual] == []
    assert len({sentence(Reason(kind, names=("Cart", "Base"))) for kind in ReasonKind}) == len(ReasonKind)
