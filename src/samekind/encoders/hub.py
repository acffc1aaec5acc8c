"""Fetches a repository's files from the Hugging Face hub, or finds them in the hub's local cache."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import constants, get_cached_repo_tree, model_info, snapshot_download
from huggingface_hub.errors import GatedRepoError, HfHubHTTPError
from huggingface_hub.utils.tqdm import tqdm

from samekind.errors import InputError


def stop_telemetry() -> None:
    """Turn off the reports that the hub's client and hf_xet send about the machine and each transfer."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ["HF_XET_TELEMETRY_ENABLED"] = "0"
    constants.HF_HUB_DISABLE_TELEMETRY = True  # the client read the variable when it was imported


def cached_snapshot(repository: str, revision: str | None, patterns: Sequence[str]) -> Path | None:
    """The repository's cached folder if it is known to hold all these files, or None. No request is made."""

    try:
        # Without the repository's list of files, a part that another program fetched would pass for all.
        get_cached_repo_tree(repository, revision=revision)
        return _snapshot(repository, revision, patterns, local_files_only=True)
    except Exception:  # whatever is wrong, the download will repair it or report it
        return None


def download(
    repository: str, revision: str | None, patterns: Sequence[str], gigabytes: float | None = None
) -> Path:
    """Download the files that match the patterns, and return their folder in the hub's cache.

    The first pattern names the file that is needed, and the others what comes with it. If the download fails,
    the `InputError` says why, and how to fetch the files on another machine.
    """
    stop_telemetry()

    class DelayedBar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"delay": 2})

    try:
        # The download's own first request would wait for ever on a hub that does not answer.
        model_info(repository, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        return _snapshot(repository, revision, patterns, tqdm_class=DelayedBar)
    except Exception as error:  # the hub, its HTTP client and the disk share no base class
        with suppress(Exception):  # what another program has cached may be enough
            folder = _snapshot(repository, revision, patterns, local_files_only=True)
            if any(folder.glob(patterns[0])):
                return folder
        by_hand = _how_to_download(repository, revision, patterns, gigabytes)
        raise InputError(f"{_why_not_downloaded(repository, error)} {by_hand}") from error


def _snapshot(repository: str, revision: str | None, patterns: Sequence[str], **options: Any) -> Path:

    return Path(
        snapshot_download(
            repository, revision=revision, allow_patterns=list(patterns), ignore_patterns="*/*", **options
        )
    )


def _why_not_downloaded(repository: str, error: BaseException) -> str:
    """Two sentences for the user: why the download failed, and what to check."""

    if isinstance(error.__cause__, HfHubHTTPError):  # the client reports some refusals as a lost connection
        error = error.__cause__
    cause = str(error).strip().partition("\n")[0]
    advice = "Check its name and the connection."
    if constants.HF_HUB_OFFLINE:
        cause = "HF_HUB_OFFLINE is set"
    elif isinstance(error, HfHubHTTPError):
        reason = " ".join((error.server_message or error.response.reason_phrase).split())
        cause = f"error {error.response.status_code}: {reason[:500]}"
        if isinstance(error, GatedRepoError):
            advice = f"Ask for access at {constants.ENDPOINT}/{repository}, and sign in with `hf auth login`."
        elif error.response.status_code in (401, 403, 404):
            advice = "Check its name and, if it is private, sign in with `hf auth login`."
    return f"The encoder {repository} could not be downloaded from {constants.ENDPOINT} ({cause}). {advice}"


def _how_to_download(
    repository: str, revision: str | None, patterns: Sequence[str], gigabytes: float | None
) -> str:
    """A sentence for the user, with the command that downloads the same files on another machine."""

    command = f"hf download {repository} --cache-dir weights"
    size = ""
    if revision is not None:
        command += f" --revision {revision}"
    if gigabytes:  # only for a preset is it known which weight files there are
        command += "".join(f' --include "{pattern}"' for pattern in patterns)
        size = f" ({gigabytes} GB)"
    return (
        f"Or run `{command}` on a machine that can download it{size}, "
        f"and copy what is in the folder `weights` into {constants.HF_HUB_CACHE}"
    )
