"""These tests run the real command in their own process, which spares each call the start of Python."""

import json
from typing import NamedTuple

import pytest

from ctxrepair import feedback
from ctxrepair.cli.main import main


class Printed(NamedTuple):
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def ctx(repo, monkeypatch, capsys):
    monkeypatch.chdir(repo.path)

    def run(*arguments, code=0):
        monkeypatch.setattr(feedback, "_said", set())
        exit_code = main(list(arguments))
        printed = Printed(*capsys.readouterr())
        assert exit_code == code, printed
        return printed

    return run
