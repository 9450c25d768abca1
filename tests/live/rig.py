"""A broker, a server and other people's vehicles, all on loopback, with an ear on what they say."""

import contextlib
import http.client
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from paho.mqtt import client as mqtt
from paho.mqtt.enums import CallbackAPIVersion

HERE = Path(__file__).parent
PROGRAM = str(Path(os.environ.get("GRIDTICK", HERE / "../../target/release/gridtick")).resolve())
SIDES = [0.7, 0.5]
#: Each peer's launcher and its profile.
PEERS = {
    "vda-5050-lib": (["node", str(HERE / "vehicles.js")], "vda-5050-lib"),
    "vda5050-sdk": ([sys.executable, str(HERE / "vehicles.py")], "standard"),
}


def wait_for(what: str, holds: Callable[[], object], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds:.0f} s for {what}")
        time.sleep(0.1)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Ear:
    """Hears every message, as a third party."""

    def __init__(self, port: int, prefix: str) -> None:
        #: What the server sent, with when and the last level of its topic.
        self.sent: list[tuple[float, str, Any]] = []
        self.errors: set[str] = set()
        #: How often a pick began, by its id. One that is made again begins again.
        self.picks: Counter[str] = Counter()
        self._under_way: dict[str, set[str]] = {}
        self.client = mqtt.Client(CallbackAPIVersion.VERSION2)
        self.client.on_connect = lambda client, *_: client.subscribe(f"{prefix}/#")
        self.client.on_message = lambda _client, _data, message: self._hear(message)
        self.client.reconnect_delay_set(1, 1)
        self.client.connect("127.0.0.1", port)
        self.client.loop_start()

    def _hear(self, message: mqtt.MQTTMessage) -> None:
        subject, body = message.topic.rsplit("/", 1)[1], json.loads(message.payload)
        if subject in ("order", "instantActions"):
            self.sent.append((time.monotonic(), subject, body))
        elif subject == "state":
            self.errors.update(json.dumps(error) for error in body["errors"])
            picks = (own for own in body["actionStates"] if own.get("actionType") == "pick")
            begun = {own["actionId"] for own in picks if own["actionStatus"] != "WAITING"}
            self.picks.update(begun - self._under_way.get(message.topic, set()))
            self._under_way[message.topic] = begun


class Rig:
    """One site's processes. Each is ended with the rig."""

    def __init__(self, stack: contextlib.ExitStack, site: Sequence[str], speed: float) -> None:
        self._stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.log = stack.enter_context((self.folder / "log").open("a"))
        self.speed = speed
        # These vehicles neither speed up nor take time to turn.
        kind = {"length": SIDES[0], "width": SIDES[1], "speed": speed}
        kind |= {"acceleration": 100, "turn_rate": 1000}
        battery = {"battery": {"hours": 8, "charge_hours": 0.005}}
        (self.folder / "vehicle.yaml").write_text(json.dumps(kind | battery))
        self.site = [*site, "--vehicle", str(self.folder / "vehicle.yaml")]
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port: int = free.getsockname()[1]
        self.flags: list[str] = []

    def spawn(self, command: Sequence[str]) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self.log, text=True)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def start_broker(self, *settings: str) -> None:
        lines = [f"listener {self.port} 127.0.0.1", "set_tcp_nodelay true", "log_dest none"]
        path = self.folder / "mosquitto.conf"
        path.write_text("\n".join([*lines, *(settings or ["allow_anonymous true"]), ""]))
        self.broker = self.spawn(
            [shutil.which("mosquitto") or "/usr/sbin/mosquitto", "-c", str(path)]
        )
        wait_for("mosquitto", lambda: is_listening(self.port), 30)

    def start_server(self, state: str = "state") -> None:
        folder = self.folder / state
        flags = ["--state", str(folder), "--listen", "127.0.0.1:0", *self.flags]
        self.server = self.spawn([PROGRAM, "serve", *self.site, *flags])
        self._address = line_of(self.server).split("/")[2]
        self._token = (folder / "token").read_text()

    def kill_server(self) -> None:
        self.server.kill()
        self.server.wait()

    def starts(self, count: int) -> list[dict[str, Any]]:
        """Where the simulation starts so many vehicles."""
        self.flags = ["--simulate", str(count)]
        self.start_server("simulated")
        wait_for("the starts", lambda: len(self.call("/api/fleet")["vehicles"]) == count, 120)
        starts = [
            {"x": own["x"], "y": own["y"], "theta": own["yaw"], "mapId": own["map"]}
            for own in self.call("/api/fleet")["vehicles"]
        ]
        self.kill_server()
        return starts

    def start_vehicles(
        self, peer: str, count: int, lapse: float, ticks: int = 40, percent: int = 100
    ) -> None:
        """Starts them, the first with `percent` of a battery, and readies the server's flags."""
        settings = {
            "starts": self.starts(count),
            "sides": SIDES,
            "speed": self.speed,
            "percent": percent,
        }
        path = self.folder / "vehicles.json"
        path.write_text(json.dumps(settings | {"lapse": lapse, "ticks": ticks}))
        (launcher, profile), url = PEERS[peer], f"mqtt://127.0.0.1:{self.port}"
        self.vehicles = self.spawn([*launcher, url, str(path)])
        line_of(self.vehicles)
        self.flags = ["--broker", url, "--fleet", "peer/*", "--profile", profile]

    def count_touches(self) -> int:
        """Ends the vehicles, and gives how often two of them touched."""
        return int(self.vehicles.communicate()[0])

    def listen(self, prefix: str = "uagv/v2") -> Ear:
        ear = Ear(self.port, prefix)
        self._stack.callback(ear.client.loop_stop)
        return ear

    def text(self, path: str, body: object = None) -> str:
        with contextlib.closing(http.client.HTTPConnection(self._address, timeout=60)) as link:
            method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
            link.request(method, path, data, {"Authorization": f"Bearer {self._token}"})
            response = link.getresponse()
            text = response.read().decode()
        if response.status >= 300:
            raise RuntimeError(f"{path}: {response.status} {text}")
        return text

    def call(self, path: str, body: object = None) -> Any:
        return json.loads(self.text(path, body))

    def metrics(self) -> dict[str, float]:
        lines = (line for line in self.text("/metrics").splitlines() if line[0] != "#")
        return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines)}

    def orders(self, seed: int) -> Iterator[dict[str, Any]]:
        """Random orders, named from 0."""
        stations = [own for own in self.call("/api/site")["stations"] if own["reachable"]]
        picks, drops = (
            [own["station"] for own in stations if own["kind"] in (kind, "any")]
            for kind in ("pick", "drop")
        )
        draw = random.Random(seed).choice
        for number in range(sys.maxsize):
            pick = draw(picks)
            yield {
                "order": str(number),
                "stops": [pick, draw([s for s in drops if s != pick] or drops)],
            }

    def wait_for_orders(self, seconds: float) -> None:
        try:
            wait_for("the orders", lambda: self.call("/api/fleet")["open_orders"] == 0, seconds)
        except TimeoutError as error:
            raise TimeoutError(f"{error}: {self.text('/api/fleet')}") from None


def line_of(process: subprocess.Popen[str]) -> str:
    line = process.stdout.readline() if process.stdout else ""
    if not line:
        raise RuntimeError(f"{process.args!r} has ended")
    return line


@contextlib.contextmanager
def rig_on(site: Sequence[str], speed: float = 1.5) -> Iterator[Rig]:
    """A rig, whose log is shown if anything fails."""
    with contextlib.ExitStack() as stack:
        rig = Rig(stack, site, speed)
        try:
            yield rig
        except Exception:
            print(*(rig.folder / "log").read_text().splitlines()[-40:], sep="\n", file=sys.stderr)
            raise
