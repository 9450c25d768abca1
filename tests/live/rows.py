"""Checks and measures `gridtick serve` against mosquitto and other people's vehicles.

GRIDTICK names the program. With GRIDTICK_DATA, `peers` runs on public sites, and checks every
message against the standard's schemas. It needs mosquitto, `npm ci --prefix tests/live` and
`pip install -r tests/live/requirements.txt`.
"""

import argparse
import itertools
import json
import math
import os
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import jsonschema
from rig import HERE, PEERS, PROGRAM, Ear, Rig, rig_on, wait_for

DATA = os.environ.get("GRIDTICK_DATA")
EXAMPLE = ["--layout", str(HERE / "../../examples/site/layout.lif.json")]
SHARED = ["rmf/office.building.yaml", "opentcs/Demo-01.xml", "rmf/airport_terminal.building.yaml"]
#: The events of a fleet to which nothing happens that should not.
USUAL = re.compile(r"order_(?!failed)|picked|vehicle_(found|ready)|accounted|broker_connected")


def check(holds: object, fault: str) -> None:
    if not holds:
        raise RuntimeError(fault)


def validator(version: str, subject: str) -> jsonschema.Draft202012Validator:
    schema = Path(DATA or "", "vda5050", version, f"{subject}.schema").read_text()
    return jsonschema.Draft202012Validator(json.loads(schema))


def check_schemas(sent: list[tuple[float, str, Any]], version: str = "2.1.0") -> str:
    """Holds all that the server sent to the schemas, once a profile's spellings are undone."""
    if not DATA:
        return "schemas not checked"
    validators = {subject: validator(version, subject) for subject in ("order", "instantActions")}
    for _, subject, body in sent:
        text = json.dumps(body)
        if body["version"] == "2.0.0":
            text = text.replace("DeviationXy", "DeviationXY").replace("instantActions", "actions")
        validators[subject].validate(json.loads(text))
    return f"{len(sent)} messages pass the schemas"


def check_outcome(rig: Rig, ear: Ear, count: int) -> None:
    """Every order finished with one pick, no vehicle complained, and no two touched."""
    states = [rig.call(f"/api/orders/{number}")["state"] for number in range(count)]
    check(states == ["finished"] * count, f"the orders are {states}")
    check(not ear.errors, f"the vehicles report {ear.errors}")
    check(list(ear.picks.values()) == [1] * count, f"{count} orders had the picks {ear.picks}")
    check(rig.count_touches() == 0, "two bodies touched")


def peers(args: argparse.Namespace) -> None:
    """Each independent vehicle on each site."""
    sites = [["--layout", f"{DATA}/layouts/{name}"] for name in SHARED] if DATA else [EXAMPLE]
    sites = [site.split() for site in args.site] or sites[: args.sites]
    for site, peer in itertools.product(sites, args.peer or PEERS):
        with rig_on(site) as rig:
            rig.start_broker()
            ear = rig.listen()
            rig.start_vehicles(peer, args.vehicles, args.lapse)
            rig.start_server()
            started = time.monotonic()
            for order in itertools.islice(rig.orders(args.seed), args.orders):
                rig.call("/api/orders", order)
            rig.wait_for_orders(300 + 60 * args.orders)
            events = re.findall(r'events_total\{kind="(\w+)"', rig.text("/metrics"))
            check(all(USUAL.match(kind) for kind in events), f"the events are {events}")
            check_outcome(rig, ear, args.orders)
            took = f"{args.orders} orders in {time.monotonic() - started:.0f} s"
            print(f"{Path(site[1]).name}, {peer}: {took}, none rejected; {check_schemas(ear.sent)}")


def third(_args: argparse.Namespace) -> None:
    """Version 3.0, with a stand-in that is at the end of each update as soon as it has it."""
    header = {"timestamp": "2027-01-01T00:00:00Z", "version": "3.0.0", "headerId": 0}
    state: dict[str, Any] = header | {"manufacturer": "peer", "serialNumber": "v0", "orderId": ""}
    state |= {"orderUpdateId": 0, "lastNodeId": "", "lastNodeSequenceId": 0, "driving": False}
    state |= {key: [] for key in ("nodeStates", "edgeStates", "actionStates", "errors")}
    state |= {"instantActionStates": [], "operatingMode": "AUTOMATIC"}
    state["powerSupply"] = {"stateOfCharge": 90, "charging": False}
    state["safetyState"] = {"activeEmergencyStop": "NONE", "fieldViolation": False}
    with rig_on(EXAMPLE, 20) as rig:
        rig.start_broker()
        position = state["mobileRobotPosition"] = rig.starts(1)[0] | {"localized": True}
        ear = rig.listen("vda5050/v3")
        (rig.folder / "curves.yaml").write_text("trajectories: true")
        rig.flags = ["--broker", f"mqtt://127.0.0.1:{rig.port}", "--fleet", "peer/*"]
        rig.flags += ["--profile", str(rig.folder / "curves.yaml")]
        rig.start_server()
        rig.call("/api/orders", next(rig.orders(0)))

        def answer() -> bool:
            for order in [body for _, subject, body in ear.sent if subject == "order"][-1:]:
                node = order["nodes"][-1]
                state.update({key: order[key] for key in ("orderId", "orderUpdateId")})
                state.update(lastNodeId=node["nodeId"], lastNodeSequenceId=node["sequenceId"])
                position.update({k: v for k, v in node["nodePosition"].items() if k in position})
                done = {"actionStatus": "FINISHED"}
                state["actionStates"] = [
                    done | {"actionId": a["actionId"]} for a in node["actions"]
                ]
            state["headerId"] += 1
            ear.client.publish("vda5050/v3/peer/v0/state", json.dumps(state))
            return bool(rig.call("/api/orders/0")["state"] == "finished")

        wait_for("the order", answer, 300)
        if DATA:
            validator("3.0.0", "state").validate(state)
        print(f"3.0: an order is finished; {check_schemas(ear.sent, '3.0.0')}")


def kills(args: argparse.Namespace) -> None:
    """Kills the server at random moments, and once the broker too."""
    with rig_on(args.site[0].split() if args.site else EXAMPLE) as rig:
        rig.start_broker()
        ear, draw = rig.listen(), random.Random(args.seed)
        rig.start_vehicles(
            "vda-5050-lib", args.vehicles, args.lapse, percent=100 if args.site else 9
        )
        rig.start_server()
        orders, count, pauses = rig.orders(args.seed), 0, []
        for kill in range(args.kills + 1):
            # The last order is acknowledged just before the kill.
            time.sleep(draw.uniform(0, 1.5))
            for _ in range(max(0, args.vehicles + 1 - rig.call("/api/fleet")["open_orders"])):
                rig.call("/api/orders", next(orders))
                count += 1
            time.sleep(draw.choice([0, draw.uniform(0, 0.3)]))
            if kill == args.kills:
                break
            rig.kill_server()
            killed = time.monotonic()
            rig.start_server()
            pauses.append(wait_for_release(ear, time.monotonic()) - killed)
        rig.wait_for_orders(300 + 60 * args.vehicles)
        rig.broker.kill()
        rig.broker.wait()
        wait_for("the alarm", lambda: rig.call("/api/fleet")["status"] == "no_broker", 60)
        rig.start_broker()
        wait_for("the ear", ear.client.is_connected, 60)
        rig.call("/api/orders", next(orders))
        rig.wait_for_orders(300)
        check_outcome(rig, ear, count + 1)
        check(
            args.site or "startCharging" in str(ear.sent), "the vehicle that is low did not charge"
        )
        print(
            f"{args.kills} kills and a restart of the broker: {count + 1} orders, none lost,",
            end=" ",
        )
        print(f"no pick repeated, no touch; the next release came within {max(pauses):.1f} s")


def wait_for_release(ear: Ear, since: float) -> float:
    def times() -> list[float]:
        return [when for when, subject, _ in ear.sent if subject == "order" and when > since]

    wait_for("a release", times, 120)
    return times()[0]


def write_grid(folder: Path, vehicles: int) -> list[str]:
    """One-way streets 6 m apart, with a station on a spur in each block. Gives its flags."""
    side = 2 * math.ceil(math.sqrt(vehicles * 2) / 2 + 0.5)
    points: dict[tuple[float, float], int] = {}
    lanes, rows = [], ["name,node,kind,seconds"]
    for street, block in itertools.product(range(side), range(side - 1)):
        along, across = [6.0 * block, 6.0 * block + 3, 6.0 * block + 6], 6.0 * street
        east = [(x, across) for x in (along[::-1] if street % 2 else along)]
        north = [(across, y) for y in (along if street % 2 else along[::-1])[::2]]
        lanes += [*itertools.pairwise(east), *itertools.pairwise(north)]
        if street + 1 < side:
            spur = (along[1], across + 3)
            lanes += [(east[1], spur), (spur, east[1])]
            rows.append(f"S{len(rows)},{points.setdefault(spur, len(points))},any,5")
    ends = [[points.setdefault(point, len(points)) for point in lane] for lane in lanes]

    def feature(kind: str, coordinates: object, **properties: int) -> dict[str, Any]:
        geometry = {"type": kind, "coordinates": coordinates}
        return {"type": "Feature", "properties": properties, "geometry": geometry}

    features = [feature("Point", point, id=number) for point, number in points.items()]
    for lane, (start, end) in zip(lanes, ends, strict=True):
        features.append(feature("LineString", lane, id=len(features), startid=start, endid=end))
    (folder / "grid.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    (folder / "stations.csv").write_text("\n".join(rows))
    return ["--layout", str(folder / "grid.geojson"), "--stations", str(folder / "stations.csv")]


def scale(args: argparse.Namespace) -> None:
    """Many busy vehicles: how soon a state is answered, and the server's memory."""
    with (
        tempfile.TemporaryDirectory() as folder,
        rig_on(write_grid(Path(folder), args.vehicles), 1.0) as rig,
    ):
        rig.start_broker()
        rig.start_vehicles("vda-5050-lib", args.vehicles, 1, ticks=5)
        rig.start_server()
        orders, memory = rig.orders(args.seed), []
        wait_for("the fleet", lambda: rig.call("/api/fleet")["status"] == "ok", 120)
        deadline = time.monotonic() + 60 * args.minutes
        while time.monotonic() < deadline:
            for _ in range(max(0, args.vehicles + 10 - rig.call("/api/fleet")["open_orders"])):
                rig.call("/api/orders", next(orders))
            resident = subprocess.check_output(["ps", "-o", "rss=", "-p", str(rig.server.pid)])
            memory.append(int(resident) / 1000)
            time.sleep(2)
        metrics = rig.metrics()
        used = subprocess.check_output(["ps", "-o", "times=", "-p", str(rig.server.pid)], text=True)
        events = {
            name.split('"')[1]: int(n) for name, n in metrics.items() if "events_total" in name
        }
        print(
            f"{args.vehicles} vehicles for {args.minutes} min, on {used.strip()} s of CPU: {events}"
        )
        for name in ("release", "planning"):
            total = metrics[f"gridtick_{name}_seconds_count"]
            bounds = [
                (float(key.split('"')[1]), n)
                for key, n in metrics.items()
                if f"{name}_seconds_bucket" in key
            ]
            shares = (
                f"{share:.0%} within {1000 * min(le for le, n in bounds if n >= share * total):g} ms"
                for share in (0.5, 0.99)
            )
            print(f"{name}: {total:.0f} times, {', '.join(shares)}")
        quarters = [f"{memory[(len(memory) - 1) * part // 4]:.0f}" for part in range(1, 5)]
        print(
            f"memory after each quarter: {', '.join(quarters)} MB, and {max(memory):.0f} MB at most"
        )
        check(rig.count_touches() == 0, "two bodies touched")


def login(_args: argparse.Namespace) -> None:
    """TLS and a password: the right ones get in, and wrong ones end the server with their cause."""
    with rig_on(EXAMPLE) as rig:
        # Started as root, mosquitto reads its files as a user of its own.
        rig.folder.chmod(0o755)
        key, pem, other, users, right, wrong = (
            str(rig.folder / name) for name in ("key", "pem", "other", "users", "right", "wrong")
        )
        for certificate in (other, pem):
            make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
            make += (
                " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
            )
            subprocess.run(
                [*make.split(), "-keyout", key, "-out", certificate],
                check=True,
                capture_output=True,
            )
        subprocess.run(["mosquitto_passwd", "-c", "-b", users, "fleet", "open sesame"], check=True)
        for path, text in ((right, "open sesame\n"), (wrong, "open barley\n")):
            Path(path).write_text(text)
        for path in (key, users):
            Path(path).chmod(0o644)
        rig.start_broker(f"certfile {pem}", f"keyfile {key}", f"password_file {users}")
        flags = ["--broker", f"mqtts://fleet@127.0.0.1:{rig.port}", "--fleet", "peer/*"]
        for trusted, password, cause in (
            (pem, wrong, "NotAuthorized"),
            (other, right, "certificate"),
        ):
            command = [PROGRAM, "serve", *rig.site, "--state", str(rig.folder / "state"), *flags]
            command += [
                "--listen",
                "127.0.0.1:0",
                "--ca-file",
                trusted,
                "--password-file",
                password,
            ]
            ended = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
            check(
                ended.returncode == 2 and cause in ended.stderr and "open " not in ended.stderr,
                ended.stderr,
            )
        rig.flags = [*flags, "--ca-file", pem, "--password-file", right]
        rig.start_server()
        wait_for("the login", lambda: rig.call("/api/fleet")["status"] == "ok", 60)
        print("TLS and a password: the right ones get in, and wrong ones are refused")


def main() -> None:
    rows = {row.__name__: row for row in (peers, third, kills, scale, login)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="+", choices=rows)
    parser.add_argument("--vehicles", type=int, default=4)
    parser.add_argument("--orders", type=int, default=20, help="for each run of `peers`")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=10, help="of `scale`")
    parser.add_argument(
        "--lapse", type=float, default=8, help="how much faster the vehicles' time runs"
    )
    parser.add_argument(
        "--sites", type=int, default=len(SHARED), help="how many of the public sites"
    )
    parser.add_argument(
        "--site", action="append", default=[], help="the flags of a site, in their place"
    )
    parser.add_argument("--peer", action="append", choices=PEERS)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for row in args.rows:
        rows[row](args)


if __name__ == "__main__":
    main()
