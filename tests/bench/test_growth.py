"""The part `growth` of the speed benchmark leaves out no command or route. No test asserts a timing."""

import re
import shlex
import sys

import pytest
from fastapi.routing import iter_route_contexts
from typer.main import get_command

from samekind import InputError
from samekind.bench import run_speed
from samekind.bench.speed.commands import COMMANDS
from samekind.bench.speed.growth import Timing
from samekind.bench.speed.processes import Cost, cost_of, serving
from samekind.bench.speed.routes import LAST_REQUESTS, REQUESTS
from samekind.cli.commands import app
from samekind.web import Access
from samekind.web.app import create_app

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the measurements need Linux")


def without_names(address):
    return re.sub(r"\{\w+\}", "{}", address.partition("?")[0])


def test_every_command_that_takes_items_is_timed():
    timed = {shlex.split(command.line)[0] for command in COMMANDS}
    assert timed | {"serve"} == get_command(app).commands.keys() - {"demo"}


def test_every_route_is_timed(library):
    served = set()
    for access in (Access("token"), Access("token", only_columns=())):
        for route in iter_route_contexts(create_app(library, access).routes):
            methods = (route.methods or {"GET"}) - {"HEAD"}  # the mount of the page's files names none
            served |= {(method, without_names(route.path or "/")) for method in methods}
    assert {(one.method, without_names(one.address)) for one in (*REQUESTS, *LAST_REQUESTS)} == served


def test_a_ratio_is_the_large_library_s_cost_over_the_small_one_s():
    assert Timing("work", small=Cost(2, 1, 100), large=Cost(6, 5, 200)).ratios == [3, 5, 2]


@on_linux
def test_a_command_s_memory_is_its_own_and_not_that_of_the_process_that_measures_it(tmp_path):
    held = b"x" * 200_000_000
    idle = cost_of([sys.executable, "-c", "pass"], tmp_path)
    busy = cost_of([sys.executable, "-c", "b'x' * 100_000_000"], tmp_path)
    assert idle.peak_bytes < 100_000_000 < busy.peak_bytes < len(held)


@on_linux
def test_a_command_or_a_server_that_fails_is_reported_and_not_timed(tmp_path):
    failing = [sys.executable, "-c", "raise SystemExit('no room')"]
    with pytest.raises(InputError, match="failed: no room"):
        cost_of(failing, tmp_path)
    with pytest.raises(InputError, match="failed: no room"), serving(tmp_path, failing):
        pass


@on_linux
@pytest.mark.slow
def test_every_command_and_request_succeeds_on_both_libraries(tmp_path):
    rows = [line.split(" | ") for line in run_speed(tmp_path, parts=["growth"], most_items=1000)][4:]
    assert rows[0][1:3] == ["1,000 items", "100 items"]
    works = {row[0].removeprefix("| ") for row in rows}
    assert {f"`{command.line}`" for command in COMMANDS} <= works
    assert {f"`{request}`" for request in (*REQUESTS, *LAST_REQUESTS)} <= works
    assert all(re.match(r"time [\d.]+, CPU [\d.]+, memory [\d.]+", row[3]) for row in rows[1:])
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]
