"""Sends a gridtick mission to Nav2, a goal at a time. Run it again to carry on where it stopped."""

from __future__ import annotations

import argparse
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

import rclpy
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseStamped
from nav2_msgs.action import FollowPath
from rclpy.action import ActionClient
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from std_msgs.msg import Bool, String
from tf2_ros import Buffer, TransformException, TransformListener

NEAR = 0.15
"""A robot that is more metres than this from its path is not on it."""
TEAM_TOPIC = "/gridtick/progress"


class StoppedError(Exception):
    """The mission cannot go on."""


class Sender:
    """One robot's mission, and how far it has got."""

    def __init__(self, node: Any, options: argparse.Namespace) -> None:
        self.node, self.options = node, options
        self.mission = json.loads(options.mission.read_text())
        self.saved = options.mission.with_suffix(".progress")
        self.state = {"plan": self.mission["plan"], "step": 0, "pose": 0, "move": 0}
        saved = json.loads(self.saved.read_text()) if self.saved.exists() else {}
        carries_on = saved.get("plan") == self.state["plan"] and not options.restart
        self.state = saved if carries_on else self.state
        self.log = options.mission.with_suffix(".driven.csv")
        if not (carries_on and self.log.exists()):
            self.log.write_text("x,y,action\n")
        self.others: dict[int, int] = {}
        self.doing, self.goal = "wait", None
        self.client = ActionClient(node, FollowPath, "follow_path")
        self.tool = node.create_publisher(Bool, "tool_on", 10)
        self.team = node.create_publisher(String, TEAM_TOPIC, 10)
        self.frames = Buffer()
        self.listener = TransformListener(self.frames, node)
        node.create_subscription(String, TEAM_TOPIC, self.hear, 10)
        node.create_timer(0.2, self.report)

    def hear(self, message: Any) -> None:
        """Takes another robot's report. Those of any other plan mean nothing here."""
        report = json.loads(message.data)
        if report["plan"] == self.state["plan"]:
            self.others[report["robot"]] = report["move"]

    def where(self) -> tuple[float, float] | None:
        """The robot's position, if it is known."""
        try:
            found = self.frames.lookup_transform(
                self.mission["frame_id"], self.options.base, Time()
            )
        except TransformException:
            return None
        return found.transform.translation.x, found.transform.translation.y

    def report(self) -> None:
        """Tells the team and the tool what the robot does, and saves how far it has got."""
        self.team.publish(
            String(data=json.dumps(self.state | {"robot": self.mission["robot"]}))
        )
        self.tool.publish(Bool(data=self.doing == "clean"))
        if self.goal and (here := self.where()):
            with self.log.open("a") as log:
                log.write(f"{here[0]:.4f},{here[1]:.4f},{self.doing}\n")
            poses, at = (
                self.mission["steps"][self.state["step"]]["poses"],
                self.state["pose"],
            )
            ahead = range(at, min(at + 12, len(poses)))
            self.state["pose"] = min(
                ahead, key=lambda pose: math.dist(poses[pose][:2], here)
            )
        draft = self.saved.with_suffix(".draft")
        draft.write_text(json.dumps(self.state))
        draft.replace(self.saved)

    def wait_for(self, is_done: Any, seconds: float = math.inf) -> bool:
        """Keeps listening and reporting until something is done, or the time is up."""
        clock = self.node.get_clock()
        end = clock.now().nanoseconds + seconds * 1e9
        while not is_done() and clock.now().nanoseconds < end:
            rclpy.spin_once(self.node, timeout_sec=0.05)
        return bool(is_done())

    def drive(self, step: dict[str, Any]) -> None:
        """Follows what is left of a step's path."""
        poses = step["poses"][min(self.state["pose"], len(step["poses"]) - 2) :]
        here = self.where() if self.wait_for(self.where, 10) else None
        if here is None:
            raise StoppedError(f"found no position of {self.options.base}; give --base")
        # Nav2 would drive straight at the path, through whatever is between.
        if math.dist(here, poses[0][:2]) > NEAR:
            raise StoppedError(
                f"the robot is off its path; put it at {poses[0][:2]}, or plan again"
            )
        goal = FollowPath.Goal()
        goal.path.header.frame_id = self.mission["frame_id"]
        for x, y, yaw in poses:
            stamped = PoseStamped(header=goal.path.header)
            stamped.pose.position.x, stamped.pose.position.y = float(x), float(y)
            stamped.pose.orientation.z = math.sin(yaw / 2)
            stamped.pose.orientation.w = math.cos(yaw / 2)
            goal.path.poses.append(stamped)
        sent = self.client.send_goal_async(goal)
        if not (self.wait_for(sent.done, 10) and sent.result().accepted):
            raise StoppedError("Nav2 did not take the goal")
        self.doing, self.goal = step["do"], sent.result()
        self.report()
        result = sent.result().get_result_async()
        self.wait_for(result.done)
        self.report()
        self.goal = None
        if result.result().status != GoalStatus.STATUS_SUCCEEDED:
            raise StoppedError("Nav2 gave up the goal")

    def charge(self, seconds: float) -> None:
        """Runs the user's command, or else stands for the time that a charge takes."""
        if not self.options.charge:
            self.wait_for(lambda: False, seconds)
            return
        with subprocess.Popen(self.options.charge) as command:
            self.wait_for(lambda: command.poll() is not None)
        if command.returncode:
            raise StoppedError("the command to charge failed")

    def run(self) -> None:
        """Does the steps that are left."""
        if not self.client.wait_for_server(timeout_sec=30.0):
            raise StoppedError("found no follow_path action; is Nav2 running?")
        steps = self.mission["steps"]
        for step in steps[self.state["step"] :]:
            print(
                f"Step {self.state['step'] + 1} of {len(steps)}: {step['do']}",
                flush=True,
            )
            after = step.get("after")
            if after or step["do"] == "charge":
                self.doing = "wait"
            if after:
                self.wait_for(
                    lambda a=after: self.others.get(a["robot"], 0) >= a["move"]
                )
            if step["do"] == "charge":
                self.charge(step["seconds"])
            elif step["do"] != "wait":
                self.drive(step)
            self.state.update(
                step=self.state["step"] + 1, pose=0, move=step.get("move", 0)
            )
            self.report()
        self.doing = "wait"
        print("The mission is done. To drive it again, give --restart.", flush=True)
        if self.state["move"]:
            print(
                "Others may still wait for this robot, so press Ctrl-C only when all are done."
            )
            self.wait_for(lambda: False)

    def halt(self) -> None:
        """Stops the robot and its tool. The log then shows that it cleans nothing from here."""
        self.doing = "wait"
        if self.goal:
            self.wait_for(self.goal.cancel_goal_async().done, 5)
        self.report()
        if here := self.where():
            with self.log.open("a") as log:
                log.write(f"{here[0]:.4f},{here[1]:.4f},wait\n")


def main() -> int:
    """Returns 0 if the mission was finished."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mission", type=Path)
    parser.add_argument(
        "--restart", action="store_true", help="begin at the first step"
    )
    parser.add_argument("--base", default="base_link", help="the robot's frame")
    parser.add_argument("--charge", help="a program that docks, charges and undocks")
    options, ros_arguments = parser.parse_known_args()
    # Ctrl-C must leave ROS running, so that the goal can be cancelled.
    rclpy.init(
        args=[sys.argv[0], *ros_arguments],
        signal_handler_options=SignalHandlerOptions.NO,
    )
    sender = Sender(rclpy.create_node("gridtick_mission"), options)
    try:
        sender.run()
    except StoppedError as error:
        print(f"Stopped: {error}. Run this again to carry on.", file=sys.stderr)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
    finally:
        sender.halt()
        rclpy.shutdown()
    return int(sender.state["step"] < len(sender.mission["steps"]))


if __name__ == "__main__":
    sys.exit(main())
