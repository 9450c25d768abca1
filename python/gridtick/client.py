"""A client of `gridtick serve`.

Each answer is the API's JSON, as the server's `/openapi.json` describes it.
"""

import http.client
import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from gridtick.errors import Error, InputError

__all__ = ["Client", "RefusedError"]

#: How often a request is made, a second apart, while the server says that it is past its rate.
_TRIES = 10


class RefusedError(Error):
    """The server turned a request down, and changed nothing.

    Attributes:
        status: The status of HTTP, such as 404 for an unknown order.
    """

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class Client:
    """Adds and follows the orders of a running server, and works its controls.

    A method raises `RefusedError` if the server refuses, and `OSError` if it cannot be reached.
    Each is safe to call again after that. The token goes to `url` alone: no proxy is used, and no
    redirect is followed.

    Args:
        url: Where the server listens.
        token: Its token, or
        token_file: the file `token` in its folder.
        timeout: The seconds to wait for an answer.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:5050",
        *,
        token: str | None = None,
        token_file: str | os.PathLike[str] | None = None,
        timeout: float = 60,
    ) -> None:
        self._url, self._timeout = urlsplit(url), timeout
        if self._url.scheme not in ("http", "https") or not self._url.hostname:
            raise InputError("expected `url` to be like http://127.0.0.1:5050")
        if (token is None) == (token_file is None):
            raise InputError("expected one of `token` and `token_file`")
        self._token = (Path(token_file).read_text() if token_file else token or "").strip()

    def add_order(
        self,
        order: str,
        stops: Sequence[str],
        *,
        priority: int | None = None,
        due: datetime | None = None,
        vehicle: str | None = None,
    ) -> dict[str, Any]:
        """Adds an order, and returns it once it is stored.

        Args:
            order: Your name for it. The same order again changes nothing.
            stops: Stations: the picks, and then the drop.
            priority: 1 goes before 2, and any number goes before none.
            due: When it should be finished.
            vehicle: The one vehicle that may do it, as `MAKER/SERIAL`.
        """
        if isinstance(stops, str):
            raise InputError("expected `stops` to be a list of stations")
        body = {"order": order, "stops": list(stops), "priority": priority, "vehicle": vehicle}
        return self._object("POST", "orders", body | {"due": _time(due)})

    def order(self, order: str) -> dict[str, Any]:
        """An order, whose `state` is queued, running, finished, cancelled or failed."""
        return self._object("GET", _path("orders", order))

    def orders(self, state: str | None = None) -> Iterator[dict[str, Any]]:
        """Every order that is kept, or those in one state, the newest first."""
        before = None
        while page := json.loads(self._read("GET", _query("orders", state=state, before=before))):
            yield from page
            before = page[-1]["order"]

    def wait(self, order: str, timeout: float = float("inf")) -> dict[str, Any]:
        """Returns an order once it has ended, or raises `TimeoutError` after so many seconds."""
        deadline = time.monotonic() + timeout
        while (found := self.order(order))["ended"] is None:
            if time.monotonic() >= deadline:
                raise TimeoutError(f"order {order!r} is still {found['state']}")
            time.sleep(0.2)
        return found

    def cancel(self, order: str) -> dict[str, Any]:
        """Cancels an order. A load that is already picked stays aboard, and raises an alarm."""
        return self._object("POST", _path("orders", order, "cancel"))

    def resolve(self, order: str, *, done: bool) -> dict[str, Any]:
        """Says whether the stop of an order that is `unsure` was made."""
        return self._object("POST", _path("orders", order, "resolve"), {"done": done})

    def fleet(self) -> dict[str, Any]:
        """The `vehicles`, the `alarms` and the `closed_lanes`, with the server's `status`."""
        return self._object("GET", "fleet")

    def site(self) -> dict[str, Any]:
        """The `stations` and the `lanes`."""
        return self._object("GET", "site")

    def pause(self, vehicle: str | None = None) -> None:
        """Pauses a vehicle, which is named `MAKER/SERIAL`, or with none the fleet."""
        self._read("POST", f"{_whom(vehicle)}/pause")

    def resume(self, vehicle: str | None = None) -> None:
        """Ends the pause of a vehicle, or with none of the fleet."""
        self._read("POST", f"{_whom(vehicle)}/resume")

    def unloaded(self, vehicle: str) -> None:
        """Says that a vehicle carries nothing, so that it takes orders again."""
        self._read("POST", f"{_whom(vehicle)}/unloaded")

    def remove(self, vehicle: str) -> None:
        """Forgets a silent vehicle that is off the floor. Others will drive where it was."""
        self._read("DELETE", _whom(vehicle))

    def close_lane(self, lane: str) -> None:
        """Sends no more vehicles onto a lane, either way."""
        self._read("POST", _path("lanes", lane, "close"))

    def open_lane(self, lane: str) -> None:
        """Opens a lane again."""
        self._read("POST", _path("lanes", lane, "open"))

    def events(self, after: int | None = None) -> Iterator[dict[str, Any]]:
        """Follows the events after the one with this `id`, until the server stops.

        With none, it starts with the last 50.
        """
        with self._open("GET", _query("events", after=after)) as response:
            yield from (json.loads(line[5:]) for line in response if line.startswith(b"data:"))

    def save_replay(
        self, path: str | os.PathLike[str], start: datetime | None = None, seconds: int = 3600
    ) -> None:
        """Saves up to an hour of the past as a page. With no `start`, it ends now."""
        query = _query("replay", seconds=seconds, **{"from": _time(start)})
        Path(path).write_bytes(self._read("GET", query))

    def _object(self, method: str, path: str, body: object = None) -> dict[str, Any]:
        return dict(json.loads(self._read(method, path, body)))

    def _read(self, method: str, path: str, body: object = None) -> bytes:
        with self._open(method, path, body) as response:
            return response.read()

    @contextmanager
    def _open(
        self, method: str, path: str, body: object = None
    ) -> Iterator[http.client.HTTPResponse]:
        is_plain = self._url.scheme == "http"
        connect = http.client.HTTPConnection if is_plain else http.client.HTTPSConnection
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body)
        for left in reversed(range(_TRIES)):
            with closing(connect(self._url.netloc, timeout=self._timeout)) as link:
                link.request(method, f"{self._url.path.rstrip('/')}/api/{path}", data, headers)
                response = link.getresponse()
                if response.status < 300:
                    yield response
                    return
                if response.status != 429 or not left:
                    is_ours = response.getheader("Content-Type") == "application/json"
                    cause = json.load(response).get("error") if is_ours else None
                    raise RefusedError(cause or response.reason, response.status)
            time.sleep(1)


def _path(*parts: str) -> str:
    return "/".join(quote(str(part), safe="") for part in parts)


def _whom(vehicle: str | None) -> str:
    return "fleet" if vehicle is None else _path("vehicles", *vehicle.split("/", 1))


def _query(path: str, **values: object) -> str:
    return f"{path}?{urlencode({key: own for key, own in values.items() if own is not None})}"


def _time(time: datetime | None) -> str | None:
    """A time with no zone is taken to be local."""
    return time.astimezone().isoformat() if time else None
