import pytest

from ctxrepair.errors import CtxError, ModelUnavailable
from ctxrepair.fix.members.registry import default_names, load_member
from ctxrepair.repo.settings import Settings

CPU = Settings(device="cpu")


def test_the_default_members_can_be_changed(own_models):
    own_models('[defaults]\nfix = ["smollm"]')
    assert default_names() == ["edits", "smollm"]


@pytest.mark.parametrize(("name", "complaint"), [("nope", "there is no model"), ("minilm", "is an encoder")])
def test_a_wrong_name_is_bad_input(name, complaint):
    with pytest.raises(CtxError, match=complaint) as raised:
        load_member(name, CPU)
    assert not isinstance(raised.value, ModelUnavailable)
