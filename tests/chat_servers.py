"""A stand-in for an OpenAI-compatible server, on this machine's loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest


def completion(text, finish_reason="stop"):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}


def fenced(code):
    return completion(f"```\n{code}\n```")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = body["messages"][-1]["content"]
        request = SimpleNamespace(path=self.path, headers=self.headers, body=body, prompt=prompt)
        self.server.requests.append(request)
        status, answer = self.server.answer(request)
        content = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 32

    def handle_error(self, *_):
        """A client that has timed out is gone before its answer."""


@pytest.fixture
def chat_server(own_models):
    """Makes the model `local` answer each request with a function's status and body. Gives the requests."""
    server = Server(("127.0.0.1", 0), Handler)
    server.requests = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def serve(answer, **keys):
        server.answer = answer
        server.requests.clear()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        own_models(local={"format": "chat", "url": url, "model": "coder", **keys})
        return server.requests

    yield serve
    server.shutdown()
    server.server_close()
