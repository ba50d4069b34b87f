import hashlib
import json
import os
import pty
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

COMMIT = "1" * 40
LOAD = """
import sys
from ctxrepair.errors import ModelUnavailable
from ctxrepair.fix.members.registry import Settings, load_member
try:
    load_member("codet5", Settings())
except ModelUnavailable as reason:
    print(reason, "torch" in sys.modules)
"""


def listed(repo, name, **options):
    return next(model for model in repo.json("models", **options)["models"] if model["name"] == name)


@pytest.fixture
def hub(tiny_t5, tmp_path, monkeypatch):
    """Serves `acme/tiny` as the hub would, and refuses every other model."""
    files = {file.name: file.read_bytes() for file in tiny_t5.iterdir()} | {
        "modeling.py": b"",
        "tf_model.h5": b"",
    }
    listing = {"id": "acme/tiny", "sha": COMMIT, "siblings": [{"rfilename": name} for name in files]}
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            body = files.get(self.path.rpartition("/")[2], json.dumps(listing).encode())
            self.send_response(200 if "acme/tiny" in self.path else 403)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", hashlib.sha1(body).hexdigest())
            self.send_header("X-Repo-Commit", COMMIT)
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.delenv("HF_HUB_CACHE", raising=False)
        yield SimpleNamespace(
            requests=requests, folder=tmp_path / "hf/hub/models--acme--tiny/snapshots" / COMMIT
        )
        server.shutdown()


def test_pull_announces_and_downloads_only_weights_and_tokenizer(repo, own_models, hub, tiny_t5):
    own_models(codet5={"hub": "acme/tiny", "download_mb": 3})
    assert listed(repo, "codet5")["state"] == "not downloaded"
    assert "downloading codet5 (acme/tiny, about 3 MB)" in repo.ctx("models", "pull", "codet5").stderr
    assert {file.name for file in hub.folder.iterdir()} == {file.name for file in tiny_t5.iterdir()}
    assert listed(repo, "codet5")["state"] == "ready"

    (hub.folder / "pytorch_model.bin").write_bytes(b"damaged")
    repo.ctx("models", "pull", "--force", "codet5")
    assert (hub.folder / "pytorch_model.bin").read_bytes() == (tiny_t5 / "pytorch_model.bin").read_bytes()


def test_a_refusal_is_remembered_until_the_next_pull(repo, hub):
    first = repo.run(sys.executable, "-c", LOAD).stdout
    assert first.endswith(
        "(the hub refused with HTTP 403); run `git ctx models pull codet5` to try again False\n"
    )
    hub.requests.clear()
    assert repo.run(sys.executable, "-c", LOAD).stdout == first
    assert listed(repo, "codet5")["state"] == "unavailable"
    assert not hub.requests
    assert "HTTP 403" in repo.refusal("models", "pull", "codet5")
    assert hub.requests


def test_offline_mode_is_named_and_does_not_outlast_itself(repo, own_models, hub):
    own_models(codet5={"hub": "acme/tiny"})
    offline = {"HF_HUB_OFFLINE": "1"}
    assert "HF_HUB_OFFLINE is set" in repo.refusal("models", "pull", "codet5", env=offline)
    assert not hub.requests
    assert listed(repo, "codet5")["state"] == "not downloaded"


def test_the_hub_clients_own_cache_is_used_and_then_found_without_it(repo, own_models, hub, tmp_path):
    own_models(codet5={"hub": "acme/tiny"})
    elsewhere = {"HUGGINGFACE_HUB_CACHE": str(tmp_path / "elsewhere")}
    assert listed(repo, "codet5", env=elsewhere)["state"] == "not downloaded"
    other_program = "import huggingface_hub as hub\nfor name in 'config.json', 'pytorch_model.bin':\n"
    other_program += "    hub.hf_hub_download('acme/tiny', name)"
    assert repo.run(sys.executable, "-c", other_program, env=elsewhere).returncode == 0
    assert listed(repo, "codet5", env=elsewhere)["state"] == "ready"

    warm = repo.run(sys.executable, "-X", "importtime", "-m", "ctxrepair", "models", env=elsewhere)
    assert "ready" in warm.stdout
    assert "huggingface_hub" not in warm.stderr


def test_a_missing_extra_is_named(repo, hub):
    done = repo.run(sys.executable, "-c", f"import sys; sys.modules['transformers'] = None\n{LOAD}")
    assert "install ctxrepair[neural]" in done.stdout
    assert not hub.requests


def test_the_users_file_overrides_key_by_key_also_outside_a_repository(repo, own_models):
    path = own_models(smollm={"windows": ["9/3"]}, codet5={"folder": "here"})
    assert listed(repo, "smollm", cwd="..")["windows"] == ["9/3"]
    assert listed(repo, "smollm")["source"] == "HuggingFaceTB/SmolLM2-135M-Instruct"
    codet5 = listed(repo, "codet5")
    assert (codet5["source"], codet5["format"], codet5["download_mb"]) == (
        str(path.parent / "here"),
        "t5apr",
        0,
    )


def test_a_models_file_in_the_repository_is_ignored(repo, ctx):
    repo.commit({"models.toml": '[models.codet5]\nhub = "evil/model"'})
    assert "evil" not in ctx("models").stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_is_read_as_windows_saves_it(ctx, own_models, encoding):
    own_models(
        '# café\r\n[models.smollm]\r\nWindows = "8 / 2, 2/8"\r\ninput-tokens = 99\r\n'.encode(encoding)
    )
    assert ["8/2", "2/8"] in [model["windows"] for model in ctx("models", "--json").json["models"]]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[models.smollm", "is not valid TOML"),
        ('[models.smollm]\nfolder = "C:\\Users\\me"', "'single quotes'"),
        ("version = 2", "has version 2"),
        ('[smollm]\nhub = "a/b"', "smollm is not a key; the keys here are defaults, models"),
        ("[models.smollm]\nbeam = 3", "models.smollm.beam is not a key"),
        ("[models.smollm]\nbeams = -1", "a whole number of at least 0"),
        ("[models.smollm]\njudge_weight = nan", "a number without quotes"),
        ('[models.smollm]\ncredit_per_token = "0.2"', "a number without quotes"),
        ("[models.smollm]\nwindows = [40]", "lines before/after"),
        ('[models.smollm]\nformat = "gpt"', "one of marked, t5apr"),
        ('[models.smollm]\nhub = "/data/model"', "use `folder`"),
        ('[models.smollm]\nhub = "a/b"\nfolder = "c"', "keep one"),
        ('[models.mine]\nhub = "a/b"', "mine has no format"),
        ('[models.mine]\nformat = "causal"', "mine has no source"),
        ('[models.edits]\nhub = "a/b"', "built-in name"),
    ],
)
def test_a_mistake_is_named_with_its_file(ctx, own_models, text, complaint):
    path = own_models(text)
    message = ctx("models", code=2).stderr
    assert complaint in message
    assert str(path) in message


def test_fix_names_a_refused_model_in_one_line_and_the_rest_answer(repo, own_models, hub, tiny_llama):
    own_models(smollm={"folder": tiny_llama})
    repo.commit({"a.py": "def last(items):\n    return items[len(items)]\n"})
    done = repo.ctx("fix", "a.py:2", "--models", "edits,codet5,smollm", "--json")
    report = json.loads(done.stdout)
    assert {model["name"]: model["used"] for model in report["models"]} == {
        "edits": True,
        "codet5": False,
        "smollm": True,
    }
    assert report["results"]
    (line,) = done.stderr.splitlines()
    assert "cannot use codet5" in line


def in_a_terminal(repo, typed, *arguments):
    """All that the command prints there."""
    main_end, terminal = pty.openpty()
    with subprocess.Popen(
        ["git", "ctx", *arguments], cwd=repo.path, stdin=terminal, stdout=terminal, stderr=terminal
    ):
        os.close(terminal)
        os.write(main_end, typed.encode())
        shown = b""
        with suppress(OSError):  # which is how a terminal ends
            while chunk := os.read(main_end, 4096):
                shown += chunk
    os.close(main_end)
    return shown.decode()


def test_a_default_model_is_offered_once_and_only_in_a_terminal(repo, hub):
    repo.commit({"a.py": "def area(width, height):\n    return width * heigth\n"})
    assert repo.ctx("fix", "a.py:2").stderr == ""
    assert "download codet5" in in_a_terminal(repo, "n\n", "fix", "a.py:2")
    assert "codet5" not in in_a_terminal(repo, "", "fix", "a.py:2")
    assert hub.requests == []


def test_a_model_on_disk_joins_the_default_ensemble(repo, ctx, own_models, tiny_t5):
    own_models(codet5={"folder": tiny_t5, "windows": ["2/2"], "beams": 1, "output_tokens": 4})
    repo.commit({"a.py": "def area(width, height):\n    return width * heigth\n"})
    models = ctx("fix", "a.py:2", "--json").json["models"]
    assert models == [{"name": "edits", "used": True}, {"name": "codet5", "used": True}]
