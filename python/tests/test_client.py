import os
import shutil
import subprocess
import sys
from datetime import datetime, timezone
from pathlib import Path

import pytest

from gridtick.client import Client, RefusedError


@pytest.fixture
def url(root):
    """A server with two quick vehicles, on a site whose stations take no time."""
    shutil.copytree(root / "tests/data/serve", ".", dirs_exist_ok=True)
    Path("stations.csv").write_text("name,node,kind,seconds\nA,6,pick,0\nB,7,drop,0\n")
    script = shutil.which("gridtick", path=str(Path(sys.executable).parent))
    line = "serve --simulate 2 --state state --listen 127.0.0.1:0"
    line += " --layout loop.geojson --vehicle quick.yaml --stations stations.csv"
    command = [script or os.environ["GRIDTICK"], *line.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[1]
        finally:
            server.terminate()


def test_an_order_is_added_followed_and_replayed(url):
    client = Client(url, token_file="state/token")
    due = datetime(2030, 1, 2, 3, 4, tzinfo=timezone.utc)
    assert client.add_order("7/ä?", ["A", "B"], due=due)["due"] == "2030-01-02T03:04:00.000Z"
    assert client.wait("7/ä?")["state"] == "finished"
    assert next(e for e in client.events(after=0) if e["kind"] == "picked")["order"] == "7/ä?"
    client.save_replay("past.html")
    assert Path("past.html").read_text("utf-8").startswith("<!doctype html>")


def test_the_controls(url):
    client = Client(url, token=Path("state/token").read_text())
    client.pause()
    for number in range(120):
        client.add_order(str(number), ["A", "B"])
    assert client.cancel("3")["state"] == "cancelled"
    assert len(list(client.orders("queued"))) == 119
    with pytest.raises(TimeoutError):
        client.wait("4", timeout=0)
    lane, vehicle = client.site()["lanes"][0], client.fleet()["vehicles"][0]["vehicle"]
    for change, holds in ((client.pause, True), (client.resume, False)):
        change(vehicle)
        assert client.fleet()["vehicles"][0]["paused"] == holds
    for change, holds in ((client.close_lane, True), (client.open_lane, False)):
        change(lane)
        assert (lane in client.fleet()["closed_lanes"]) == holds
    client.unloaded(vehicle)
    refusals = [
        (lambda: client.add_order("x", ["A", "Z"]), 422, "no station `Z`"),
        (lambda: client.resolve("4", done=True), 409, "no stop in doubt"),
        (lambda: client.remove(vehicle), 409, "still sending"),
        (Client(url, token="wrong").fleet, 401, "Bearer"),
    ]
    for call, status, cause in refusals:
        with pytest.raises(RefusedError, match=cause) as caught:
            call()
        assert caught.value.status == status
