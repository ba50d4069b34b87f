"""A model on an OpenAI-compatible server. Prompts go in, and replies come out.

Nothing but the prompts and the entry's own key is sent, and only to the entry's host.
"""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from ctxrepair.errors import ModelUnavailable
from ctxrepair.feedback import checkpoint, notice, shortened
from ctxrepair.models.spec import ModelSpec

if TYPE_CHECKING:
    import httpx2

MOST_REQUESTS_AT_ONCE = 16
SECONDS_TO_CONNECT = 10.0
SECONDS_BETWEEN_CHECKPOINTS = 0.1

Messages = list[dict[str, str]]  # each with a role and a content


class Reply(NamedTuple):
    text: str
    cut_off: bool  # at the limit of tokens


def address_of(spec: ModelSpec) -> str:
    """The URL as it may be shown, which is without a query, since that can hold a key."""
    return urlsplit(spec.url)._replace(query="", fragment="").geturl()


def key_problem(spec: ModelSpec) -> str | None:
    key = _key(spec)
    if spec.api_key_env and not key:
        return f"{_key_variable(spec)} is not set; export the key in it"
    if not (key.isascii() and key.isprintable()):
        return f"{_key_variable(spec)} holds characters that no key has; export the key alone"
    return None


class Server:
    def __init__(self, spec: ModelSpec) -> None:
        if problem := key_problem(spec):
            raise ModelUnavailable(problem)
        self.spec = spec
        self.address = address_of(spec)
        self.host = urlsplit(spec.url).hostname or ""

    def ask(self, conversations: Sequence[Messages]) -> list[Reply | ModelUnavailable]:
        """One request for each, all at once. Each gets its reply, or the reason why there is none."""
        # Unlike an executor's threads, this pool's do not keep the program alive after Ctrl-C.
        from multiprocessing.pool import ThreadPool

        if not _is_this_machine(self.host):
            notice(f"{self.spec.name} is on {self.host}, so code from this repository is sent there")
        deadline = time.monotonic() + self.spec.timeout
        with self._client() as client, ThreadPool(min(len(conversations), MOST_REQUESTS_AT_ONCE)) as pool:
            requests = [pool.apply_async(self._outcome, (client, messages)) for messages in conversations]
            for request in requests:
                while not request.ready() and time.monotonic() < deadline:
                    checkpoint()
                    request.wait(SECONDS_BETWEEN_CHECKPOINTS)
            return [request.get() if request.ready() else self._timed_out() for request in requests]

    def _client(self) -> "httpx2.Client":
        import httpx2

        headers = {"Authorization": f"Bearer {_key(self.spec)}"} if self.spec.api_key_env else {}
        timeout = httpx2.Timeout(self.spec.timeout, connect=SECONDS_TO_CONNECT)
        try:
            # With a transport of its own the client uses no proxy, which would take the code elsewhere.
            transport = httpx2.HTTPTransport() if _is_this_machine(self.host) else None
            return httpx2.Client(headers=headers, timeout=timeout, transport=transport)
        except (ImportError, OSError, ValueError, httpx2.InvalidURL):
            raise ModelUnavailable(
                "the proxy or the certificates cannot be used; check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE"
            ) from None

    def _outcome(self, client: "httpx2.Client", messages: Messages) -> Reply | ModelUnavailable:
        import httpx2

        try:
            response = self._post(client, messages)
        except (httpx2.ReadTimeout, httpx2.WriteTimeout):
            return self._timed_out()
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            return ModelUnavailable(
                f"{self.address} cannot be reached ({self._shown(str(error) or type(error).__name__)}); "
                "start the server, or correct `url` in models.toml"
            )
        if not response.is_success:
            return ModelUnavailable(self._refusal(response))
        return _reply_in(response) or ModelUnavailable(
            f"{self.address} answered, but with no chat completion; check `url` in models.toml"
        )

    def _post(self, client: "httpx2.Client", messages: Messages) -> "httpx2.Response":
        base = urlsplit(self.spec.url)
        url = base._replace(path=f"{base.path}/chat/completions").geturl()
        request = {"model": self.spec.model, "messages": messages}
        limit = self.spec.output_tokens
        response = client.post(url, json=request | {"temperature": 0, "max_tokens": limit})
        # Hosted reasoning models take no temperature, and know the limit by another name.
        if response.status_code == 400 and _error_in(response).get("param") in ("temperature", "max_tokens"):
            return client.post(url, json=request | {"max_completion_tokens": limit})
        return response

    def _refusal(self, response: "httpx2.Response") -> str:
        status = f"HTTP {response.status_code}"
        if response.status_code in (401, 403):  # the server's own words are left out: they may quote the key
            if self.spec.api_key_env:
                return f"{self.address} refused the key ({status}); check {_key_variable(self.spec)}"
            return f"{self.address} wants a key ({status}); set `api_key_env` in models.toml"
        if response.status_code == 429:
            return f"{self.address} has reached a rate limit ({status}); try later, or with fewer `windows`"
        if message := _error_in(response).get("message"):
            status += f": {self._shown(str(message))}"
        cure = "try later, or see its log" if response.is_server_error else "check its entry in models.toml"
        return f"{self.address} turned the request down ({status}); {cure}"

    def _timed_out(self) -> ModelUnavailable:
        return ModelUnavailable(
            f"{self.address} timed out after {self.spec.timeout:g} seconds; "
            "raise `timeout` in models.toml, or give it fewer `windows`"
        )

    def _shown(self, text: str) -> str:
        """Another program's words, on one short line and without secrets."""
        for secret in filter(None, [_key(self.spec), urlsplit(self.spec.url).query]):
            text = text.replace(secret, "***")
        return shortened(" ".join(text.split()))


def _key(spec: ModelSpec) -> str:
    return os.environ.get(spec.api_key_env, "").strip()


def _key_variable(spec: ModelSpec) -> str:
    """Its name, unless that may be a key which was pasted in its place."""
    if spec.api_key_env.isupper() or spec.api_key_env in os.environ:
        return spec.api_key_env
    return "the variable that `api_key_env` names"


def _is_this_machine(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _reply_in(response: "httpx2.Response") -> Reply | None:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        choice = response.json()["choices"][0]
        content = choice["message"].get("content") or ""
        if isinstance(content, list):  # in parts, of which some may be thoughts
            content = "".join(part["text"] for part in content if part["type"] == "text")
        text = content.encode(errors="replace").decode()  # JSON can spell half a character
        return Reply(text, cut_off=choice.get("finish_reason") == "length")
    return None


def _error_in(response: "httpx2.Response") -> dict[str, Any]:
    """OpenAI's error object. Other servers give its message alone."""
    with suppress(ValueError, AttributeError):
        body = response.json()
        error = body.get("error") or body.get("detail") or body
        return error if isinstance(error, dict) else {"message": error}
    return {}
