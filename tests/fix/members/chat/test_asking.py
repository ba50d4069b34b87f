"""`fix` with a model on a server: what it is sent, and each way in which it can fail."""

import os
import socket
import subprocess
import sys
import threading
import time

import pytest
from chat_servers import completion, fenced

from ctxrepair.models import server
from ctxrepair.models.spec import CAUTIOUS_WEIGHT

KEY = "sk-very-secret"
STEPS = "".join(f"    log({number})\n" for number in range(45))
FILES = {
    "rates.py": "SURCHARGE = 3\n\ndef convert(amount, currency):\n    return amount * currency.rate\n",
    "refunds.py": f"def refund(order):\n{STEPS}    return convert(order.paid, order.currency) - 1\n",
    "shop.py": f"from rates import *\n\ndef total(order):\n{STEPS}    due = convert(order.sum) + SURCHARGE\n"
    f"{STEPS}    return due\n",
}
PLACE = "shop.py:49"
FIX = "due = convert(order.sum, order.currency) + SURCHARGE"


@pytest.fixture
def shop(repo, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    repo.commit(FILES)
    return repo


def test_all_windows_are_asked_at_once_with_what_they_cannot_show(shop, ctx, chat_server):
    all_have_come = threading.Barrier(6, timeout=30)

    def answer(_):
        all_have_come.wait()
        return fenced(FIX)

    requests = chat_server(answer, api_key_env="MY_KEY")
    shop.write({"error.txt": "TypeError: convert() missing 1 required positional argument"})
    done = ctx("fix", PLACE, "--models", "local", "--hint", "in euros", "--error", "error.txt", "--json")

    (result,) = done.json["results"]
    assert result["replacement"] == f"    {FIX}\n"
    assert result["windows"] == {"local": ["40/0", "32/8", "24/16", "16/24", "8/32", "0/40"]}
    assert len({request.prompt for request in requests}) == 6
    wanted = ["def convert(amount", "SURCHARGE = 3", "def total(", "order.paid", "in euros", "missing 1 req"]
    for request in requests:
        assert (request.path, request.body["model"]) == ("/v1/chat/completions", "coder")
        assert request.headers["Authorization"] == f"Bearer {KEY}"
        assert [text for text in wanted if text not in request.prompt] == []
    assert done.stderr == ""


def test_it_needs_no_torch_and_sends_no_key_of_its_own_accord(shop, chat_server):
    requests = chat_server(lambda _: fenced(FIX), windows=["60/0", "90/0"])
    environment = {"PYTHONPROFILEIMPORTTIME": "1", "OPENAI_API_KEY": KEY}
    done = shop.ctx("fix", PLACE, "--models", "edits,local", env=environment)
    assert FIX in done.stdout
    assert " torch" not in done.stderr
    (request,) = requests  # both windows show the same lines
    assert KEY not in str(request.headers)


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (401, {"error": {"message": f"Wrong key {KEY[:9]}"}}, "refused the key (HTTP 401); check MY_KEY"),
        (429, {}, "rate limit"),
        (404, {"error": f"no coder\nfor {KEY}\x1b[0m"}, "HTTP 404: no coder for ***"),
        (502, "<html>", "HTTP 502"),
        (200, "<html>", "no chat completion"),
        (200, {"choices": []}, "no chat completion"),
    ],
)
def test_a_refusal_costs_one_line(shop, ctx, chat_server, status, body, words):
    chat_server(lambda _: (status, body), api_key_env="MY_KEY")
    done = ctx("fix", PLACE, "--models", "edits,local", "--json")
    (line,) = done.stderr.splitlines()
    assert words in line
    assert [model["used"] for model in done.json["models"]] == [True, False]
    assert done.json["results"]
    assert KEY[:9] not in done.stdout + done.stderr


def test_a_silent_server_a_dead_one_and_a_missing_key(shop, ctx, chat_server):
    released = threading.Event()
    chat_server(lambda _: released.wait() and fenced(FIX), timeout=0.1)
    assert "timed out after 0.1 seconds" in ctx("fix", PLACE, "--models", "local", code=2).stderr
    released.set()

    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        chat_server(None, url=f"http://127.0.0.1:{not_listening.getsockname()[1]}/v1?key={KEY}")
        stderr = ctx("fix", PLACE, "--models", "local", code=2).stderr
    assert ("cannot be reached" in stderr, KEY in stderr) == (True, False)

    requests = chat_server(None, api_key_env="UNSET_KEY")
    assert "UNSET_KEY is not set" in ctx("fix", PLACE, "--models", "local", code=2).stderr
    assert requests == []


def test_the_windows_that_answer_count(shop, ctx, chat_server):
    chat_server(lambda request: fenced(FIX) if "BUG END\n```" in request.prompt else (429, {}))
    done = ctx("fix", PLACE, "--models", "local", "--json")
    assert done.json["results"][0]["windows"] == {"local": ["40/0"]}
    assert "only some of its windows" in done.stderr


def test_a_model_that_never_stops_thinking_is_named(shop, ctx, chat_server):
    chat_server(lambda _: completion(None, "length"))
    assert "raise its `output_tokens`" in ctx("fix", PLACE, "--models", "local").stderr


def test_a_reasoning_model_is_asked_in_its_own_terms(shop, ctx, chat_server):
    refusal = 400, {"error": {"param": "max_tokens"}}
    chat_server(lambda request: refusal if "max_tokens" in request.body else fenced(FIX))
    assert FIX in ctx("fix", PLACE, "--models", "local").stdout


def test_a_remote_host_is_named_before_code_goes_there(shop, ctx, chat_server, monkeypatch):
    monkeypatch.setattr(server, "_is_this_machine", lambda _: False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    events = []
    monkeypatch.setattr(server, "notice", events.append)
    chat_server(lambda _: events.append("request") or fenced(FIX), windows=["2/2"])
    ctx("fix", PLACE, "--models", "local")
    assert events == ["local is on 127.0.0.1, so code from this repository is sent there", "request"]


@pytest.mark.parametrize(
    ("host", "is_here"),
    [("localhost", True), ("::1", True), ("localhost.example.com", False), ("192.0.2.1", False)],
)
def test_which_hosts_are_this_machine(host, is_here):
    assert server._is_this_machine(host) == is_here


def test_a_server_is_listed_and_asked_only_by_name(shop, ctx, chat_server):
    requests = chat_server(None)
    assert "on a server" in ctx("models").stdout
    assert "nothing to download" in ctx("models", "pull", "local").stdout
    ctx("fix", PLACE)
    assert requests == []


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"url": "localhost:11434"}, "takes an address"),
        ({"url": f"https://me:{KEY}@example.com/v1"}, "with no password"),
        ({"api_key_env": KEY}, "not the key"),
        ({"api_key_env": "gsk_very_secret"}, "is not set"),
        ({"api_key": KEY}, "api_key_env"),
        ({"weight": -1}, "from 0 to"),
        ({"format": "causal"}, 'format = "chat"'),
    ],
)
def test_a_mistake_in_the_entry_is_named_without_the_key(shop, ctx, chat_server, keys, words):
    chat_server(None, **keys)
    stderr = ctx("fix", PLACE, "--models", "local", code=2).stderr
    assert words in stderr
    assert "secret" not in stderr


@pytest.fixture
def real_server(own_models, tmp_path):
    """`transformers serve`, with SmolLM2-135M-Instruct."""
    from ctxrepair.models.catalog import load_catalog
    from ctxrepair.models.download import fetch

    spec = load_catalog().find("smollm")
    folder = str(fetch(spec, spec.checkpoint))
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", folder, *options]
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}
    log = tmp_path / "server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output) as process,
    ):
        try:
            while not is_listening(port):
                assert process.poll() is None, log.read_text()
                time.sleep(0.2)
            yield {"format": "chat", "url": f"http://127.0.0.1:{port}/v1", "model": folder, "timeout": 600}
        finally:
            process.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_real_server_answers(repo, ctx, own_models, real_server):
    own_models(local=real_server | {"windows": ["1/0"], "output_tokens": 24})
    repo.commit({"a.py": "def area(width, height):\n    return width * heigth\n"})
    report = ctx("fix", "a.py:2", "--models", "local", "--json").json
    assert report["models"] == [{"name": "local", "used": True}]
    assert [result["replacement"] for result in report["results"]] == ["    return width * height\n"]


def test_a_fix_that_fails_the_tests_earns_one_more_try(repo, ctx, chat_server):
    def answer(request):
        return fenced("return a * 100 + b * 7" if "got 104" in request.prompt else "return a * 100 + b * 2")

    requests = chat_server(answer, windows=["1/0"])
    check = "from a import mix\nassert mix(1, 2) == 114, f'got {mix(1, 2)}'\n"
    repo.commit({"a.py": "def mix(a, b):\n    return a - b\n", "test_a.py": check})
    report = ctx("fix", "a.py:2", "--models", "local", "--test", f"{sys.executable} test_a.py", "--json").json
    assert [result["replacement"] for result in report["results"]] == ["    return a * 100 + b * 7\n"]
    assert len(requests) == 2
    assert "b * 2" in requests[1].prompt


def test_eval_says_what_weight_the_history_supports(repo, ctx, chat_server):
    repo.commit({"a.py": "def fee(order):\n    return order.total\n"})
    for number in range(4):
        repo.commit({"a.py": f"def fee(order):\n    return rate_{number}(order, 'x') * 7\n"}, "Fix the fee")

    def weight(answer):
        chat_server(answer, windows=["1/0"])
        return ctx("eval", "fix", "--models", "edits,local", "--json").json["weights"]["local"]

    def right(request):
        number = next((each + 1 for each in range(4) if f"rate_{each}" in request.prompt), 0)
        return fenced(f"return rate_{number}(order, 'x') * 7")

    assert weight(lambda _: fenced("return order")) < CAUTIOUS_WEIGHT < weight(right)
