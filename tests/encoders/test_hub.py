"""Checks what a download sends and what its failure says, against a hub of the test's own."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

# The program has imported the hub's client first, and so has had its settings read.
FIND = """
import huggingface_hub.constants
from samekind import InputError
from samekind.encoders import find_weights
try:
    find_weights("owner/model")
except InputError as error:
    print(error)
import hf_xet
print("xet reports:", hf_xet.XetConfig().get("telemetry.enabled"))
"""
REASON = "Access to model owner/model is restricted and you are not in the authorized list."


class GatedHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        body = json.dumps({"error": REASON}).encode()
        self.send_response(403)
        self.send_header("X-Error-Code", "GatedRepo")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture(scope="module")
def attempt(tmp_path_factory):
    """Look for a gated model, and return what the program printed and the hub's requests."""
    with ThreadingHTTPServer(("127.0.0.1", 0), GatedHub) as hub:
        hub.requests = []
        threading.Thread(target=hub.serve_forever).start()
        opt_outs = ("HF_", "DO_NOT_TRACK", "DISABLE_TELEMETRY", "TRANSFORMERS_OFFLINE")
        environment = {name: value for name, value in os.environ.items() if not name.startswith(opt_outs)}
        environment |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path_factory.mktemp("hub")),
            "NO_PROXY": "127.0.0.1",
        }
        try:
            done = subprocess.run(
                [sys.executable, "-c", FIND], env=environment, capture_output=True, text=True, check=True
            )
        finally:
            hub.shutdown()
    return done.stdout, hub.requests


def test_a_download_sends_no_telemetry(attempt):
    printed, requests = attempt
    assert {path for path, _ in requests} == {"/api/models/owner/model"}
    assert {part.split("/")[0] for part in requests[0][1].split("; ")} == {"unknown", "hf_hub", "python"}
    assert "xet reports: False" in printed


def test_a_gated_model_s_error_gives_the_hub_s_reason_and_what_to_do(attempt):
    assert REASON in attempt[0]
    assert "/owner/model, and sign in with `hf auth login`" in attempt[0]
