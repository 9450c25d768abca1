"""Runs vehicles of vda5050-sdk until standard input closes.

`vehicles.py BROKER SETTINGS.json`, as for vehicles.js. These jump from node to node, so each
jump is checked against where the others stand, and the count of touches is printed at the end.
"""

import asyncio
import contextlib
import json
import math
import sys
from pathlib import Path

from vda5050 import VehicleClient, VehicleConfig
from vda5050.client.agv.executor import OrderExecutor
from vda5050.model import Node, Order


class Floor:
    """The vehicles, and how often two were nearer than their width."""

    def __init__(self, width: float) -> None:
        self.width = width
        self.vehicles: list[VehicleClient] = []
        self.touches = 0

    def check(self, _node: Node) -> None:
        places = [own.publisher.agv_position for own in self.vehicles]
        points = [(place.x, place.y) for place in places if place]
        pairs = ((a, b) for index, a in enumerate(points) for b in points[:index])
        self.touches += sum(math.dist(a, b) < self.width for a, b in pairs)

    async def work(self, vehicle: VehicleClient, inbox: asyncio.Queue[Order], pace: float) -> None:
        executor = OrderExecutor(
            vehicle.publisher, node_delay=pace, action_delay=pace, on_node_arrived=self.check
        )
        while True:
            await executor.run(await inbox.get())


async def main(broker: str, path: str) -> None:
    settings = json.loads(Path(path).read_text())
    floor, tasks = Floor(settings["sides"][1]), []
    async with contextlib.AsyncExitStack() as stack:
        for number, start in enumerate(settings["starts"]):
            config = VehicleConfig(
                manufacturer="peer", serial_number=f"v{number}", broker_url=broker
            )
            vehicle = await stack.enter_async_context(VehicleClient(config))
            vehicle.update_position(
                x=start["x"], y=start["y"], theta=start["theta"], map_id=start["mapId"]
            )
            inbox: asyncio.Queue[Order] = asyncio.Queue()
            vehicle.on_order(inbox.put_nowait)
            floor.vehicles.append(vehicle)
            tasks.append(asyncio.create_task(floor.work(vehicle, inbox, 0.5 / settings["lapse"])))
        print("ready", flush=True)
        await asyncio.to_thread(sys.stdin.read)
        print(floor.touches, flush=True)
        for task in tasks:
            task.cancel()


asyncio.run(main(*sys.argv[1:]))
