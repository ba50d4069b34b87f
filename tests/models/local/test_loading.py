import shutil

import pytest

from ctxrepair.errors import ModelUnavailable
from ctxrepair.fix.members.registry import load_member
from ctxrepair.models.local.device import in_batches
from ctxrepair.repo.settings import Settings

CPU = Settings(device="cpu")


@pytest.mark.parametrize("file", ["pytorch_model.bin", "vocab.json", "config.json"])
def test_a_damaged_file_is_named_until_it_is_replaced(own_models, tiny_t5, tmp_path, file):
    folder = shutil.copytree(tiny_t5, tmp_path / "copy")
    own_models(mine={"folder": folder, "format": "infill"})
    (folder / file).write_bytes((tiny_t5 / file).read_bytes()[:100])
    with pytest.raises(ModelUnavailable, match=r"^[^\n]*is damaged[^\n]*replace its files$"):
        load_member("mine", CPU)
    shutil.copy(tiny_t5 / file, folder)
    assert load_member("mine", CPU).name == "mine"


def test_a_librarys_error_is_neither_called_damage_nor_remembered(own_models, tiny_t5, tmp_path, monkeypatch):
    import transformers

    def lacking(*_, **__):
        raise ImportError("this needs the package einops")

    own_models(mine={"folder": shutil.copytree(tiny_t5, tmp_path / "copy"), "format": "infill"})
    with monkeypatch.context() as patch:
        patch.setattr(transformers.AutoModelForSeq2SeqLM, "from_pretrained", lacking)
        with pytest.raises(ModelUnavailable, match="needs the package einops") as refusal:
            load_member("mine", CPU)
    assert "is damaged" not in str(refusal.value)
    assert load_member("mine", CPU).name == "mine"


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_code_in_a_weights_file_is_not_run(own_models, tiny_t5, tmp_path):
    import torch

    folder = shutil.copytree(tiny_t5, tmp_path / "copy")
    torch.save({"shared.weight": Payload(tmp_path / "ran")}, folder / "pytorch_model.bin")
    own_models(mine={"folder": folder, "format": "infill"})
    with pytest.raises(ModelUnavailable, match="is damaged"):
        load_member("mine", CPU)
    assert not (tmp_path / "ran").exists()


def test_a_device_that_is_absent_is_named(own_models, tiny_t5):
    own_models(mine={"folder": tiny_t5, "format": "infill"})
    with pytest.raises(ModelUnavailable, match="cuda:99, which torch does not see"):
        load_member("mine", Settings(device="cuda:99"))


def test_batches_are_halved_until_they_fit():
    sizes = []

    def double(batch, room=2):
        sizes.append(len(batch))
        if len(batch) > room:
            raise RuntimeError("CUDA out of memory.")
        return [2 * number for number in batch]

    assert list(in_batches(range(9), 8, double)) == list(range(0, 18, 2))
    assert sizes == [8, 4, 2, 2, 2, 2, 1]
    with pytest.raises(ModelUnavailable, match="out of memory"):
        list(in_batches(range(9), 8, lambda batch: double(batch, room=0)))
