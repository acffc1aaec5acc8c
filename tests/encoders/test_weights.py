"""Tests weights without a hub. Its client reads settings on import, so each case is a process."""

import os
import shlex
import shutil
import socket
import subprocess
import sys

import pytest

from samekind import InputError
from samekind.encoders import PRESETS, Weights, find_weights

FETCH = """
import sys
from samekind import InputError
from samekind.encoders import find_weights
for name in sys.argv[1:]:
    try:
        print(find_weights(name).fetch())
    except InputError as error:
        print(error)
"""


@pytest.fixture
def silent_hub():
    """A server that accepts connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def fetch(names, hub, **settings):
    """Fetch each model in a new process, and return each one's folder or error message."""
    address = f"http://127.0.0.1:{hub.getsockname()[1]}"
    usual = {
        "HF_ENDPOINT": address,
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_ETAG_TIMEOUT": "1",
        "NO_PROXY": "127.0.0.1",
    }
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", FETCH, *names],
        env=os.environ | usual | {name: str(value) for name, value in settings.items()},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=True,
    )
    return done.stdout.splitlines()


def was_asked(hub):
    try:
        hub.accept()[0].close()
    except BlockingIOError:
        return False
    return True


@pytest.fixture
def copied_model(tiny_encoder, tmp_path):
    """The tiny model's folder in a cache of its own, which is `tmp_path`."""
    snapshot = find_weights(tiny_encoder).fetch()
    repository = snapshot.parents[1]
    return shutil.copytree(repository, tmp_path.resolve() / repository.name) / "snapshots" / snapshot.name


@pytest.mark.parametrize("offline", [0, 1])
def test_cached_weights_need_no_request(silent_hub, tiny_encoder, offline):
    names = ["fast", tiny_encoder, f"timm/{tiny_encoder}"]
    folders = [str(find_weights(name).fetch()) for name in names]
    assert fetch(names, silent_hub, HF_HUB_OFFLINE=offline) == folders
    assert not was_asked(silent_hub)


@pytest.mark.parametrize("hub", ["silent", "refusing", "offline"])
def test_without_the_weights_the_message_says_what_to_download(silent_hub, tiny_encoder, tmp_path, hub):
    with socket.socket() as refusing_hub:
        refusing_hub.bind(("127.0.0.1", 0))
        preset, named = fetch(
            ["fast", tiny_encoder],
            refusing_hub if hub == "refusing" else silent_hub,
            HF_HUB_CACHE=tmp_path,
            HF_HUB_OFFLINE=int(hub == "offline"),
        )
    fast = PRESETS["fast"]
    assert "0.6 GB" in preset
    assert f"`hf download {fast.name} --cache-dir weights --revision {fast.revision} --include" in preset
    assert f"`hf download timm/{tiny_encoder} --cache-dir weights`" in named
    assert named.endswith(f"into {tmp_path}")
    assert ("HF_HUB_OFFLINE is set" in named) == (hub == "offline")
    assert was_asked(silent_hub) == (hub == "silent")


def test_doing_as_the_message_says_gives_the_weights(silent_hub, tiny_encoder, tmp_path):
    cache = tmp_path.resolve() / "cache"
    (message,) = fetch([tiny_encoder], silent_hub, HF_HUB_CACHE=cache, HF_HUB_OFFLINE=1)
    _, *arguments = shlex.split(message.split("`")[1])
    subprocess.run([sys.executable, "-m", "huggingface_hub.cli.hf", *arguments], cwd=tmp_path, check=True)
    shutil.copytree(tmp_path / "weights", cache)
    (folder,) = fetch([tiny_encoder], silent_hub, HF_HUB_CACHE=cache)
    assert folder == str(next(cache.glob("*/snapshots/*/model.safetensors")).parent)
    assert not was_asked(silent_hub)


def test_an_interrupted_download_is_not_taken_for_the_model(silent_hub, tiny_encoder, copied_model, tmp_path):
    (copied_model / "model.safetensors").unlink()
    (message,) = fetch([tiny_encoder], silent_hub, HF_HUB_CACHE=tmp_path, HF_HUB_OFFLINE=1)
    assert f"--revision {copied_model.name}`" in message


def test_a_model_that_another_program_cached_serves_offline(silent_hub, tiny_encoder, copied_model, tmp_path):
    shutil.rmtree(copied_model.parents[1] / "trees")
    assert fetch([tiny_encoder], silent_hub, HF_HUB_CACHE=tmp_path, HF_HUB_OFFLINE=1) == [str(copied_model)]


@pytest.mark.parametrize("folder", ["/models/gone", "C:\\models\\gone"])
def test_a_folder_from_any_system_is_not_taken_for_a_repository(folder):
    with pytest.raises(InputError, match="is missing or has changed"):
        Weights(folder, "0" * 64, "timm").fetch()
    with pytest.raises(InputError, match="does not exist"):
        find_weights(folder)
