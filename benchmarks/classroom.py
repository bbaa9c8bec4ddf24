"""Thirty simulated students on loopback, beside one student alone in the same run.

    python -m benchmarks.classroom [--minutes 10] [--students 30]

Each student has a Streamlit session and a stage socket, as a tab does. Every three seconds they drag a
slider for one second, at up to 60 moves a second with one in flight, and now and then turn the page.
One of them runs the paper's whole protocol again and again, each time with a new seed. Each has a τ of
their own, which every answer must still hold. Memory is read from /proc, so on Linux only.
"""

import argparse
import asyncio
import json
import os
import random
import time
from collections import defaultdict
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.asyncio.client import connect

from tests.browser.driver import Server

SLIDERS = {
    "/losses": ("theta1", 0.5, 1.5),
    "/decomposition": ("theta2", 0.5, 1.5),
    "/bregman": ("z1", -2, 2),
    "/bapgs": ("theta1", 0.6, 1.5),
    "/noise": ("noise", 0, 0.5),
}


class Student:
    def __init__(self, number, port, waits, faults):
        self.number, self.port, self.waits, self.faults = number, port, waits, faults
        self.random = random.Random(number)
        self.tau, self.state, self.count = f"{0.301 + number / 100:.3f}", "", 0

    async def attend(self, until, work):
        address = f"ws://127.0.0.1:{self.port}"
        options = {"proxy": None, "max_size": None}
        async with (
            connect(f"{address}/_stcore/stream", subprotocols=["streamlit"], **options) as session,
            connect(f"{address}/stage/live", **options) as self.socket,
        ):
            self.session = session
            listening = asyncio.create_task(self.listen())
            await asyncio.sleep(3 * self.random.random())
            while time.monotonic() < until:
                await work(self)
            listening.cancel()

    async def listen(self):
        async for _ in self.session:
            pass

    async def turn(self, link):
        message = BackMsg()
        message.rerun_script.page_name = link[1:].partition("?")[0]
        await self.session.send(message.SerializeToString())
        await self.ask({"link": link, "open": True})

    async def ask(self, request):
        self.count += 1
        await self.socket.send(json.dumps({"id": self.count, **request}))
        await self.hear()

    async def hear(self):
        reply = json.loads(await self.socket.recv())["message"]
        changes = reply["changes"]
        for name in ("state", "progress", "abridged"):
            if isinstance(changes, list):
                setattr(self, name, changes[0][name])
            elif name in changes:
                setattr(self, name, changes[name][0])
        tau = dict(parse_qsl(self.state.partition("?")[2])).get("tau")
        if reply.get("said") or reply["id"] != self.count or tau != self.tau:
            self.faults.append((self.number, self.state, reply.get("said")))

    async def drag(self):
        began = time.monotonic()
        if not self.state or self.random.random() < 0.2:
            page = self.random.choice(list(SLIDERS))
            seed = f"&seed={self.random.randrange(1000)}" * (page in ("/bapgs", "/noise"))
            await self.turn(f"{page}?tau={self.tau}{seed}")
        link = self.state
        page = link.partition("?")[0]
        name, low, high = SLIDERS[page]
        start, end = (self.random.uniform(low, high) for _ in "ab")
        grabbed = time.monotonic()
        while (sent := time.monotonic()) < grabbed + 1:
            position = round(start + (end - start) * (sent - grabbed), 2)
            await self.ask({"link": link, "slide": [name, position], "held": True})
            self.waits[page].append(time.monotonic() - sent)
            await asyncio.sleep(sent + 1 / 60 - time.monotonic())
        if self.abridged:
            await self.ask({"link": self.state})
        await asyncio.sleep(began + 3 - time.monotonic())

    async def tables(self):
        began = time.monotonic()
        await self.turn(f"/results?repeats=50&tau={self.tau}&seed={self.count}")
        while self.progress is not None:
            await self.hear()
        self.waits["the whole protocol"].append(time.monotonic() - began)


def megabytes(pid):
    status = Path(f"/proc/{pid}/status")
    return (
        int(status.read_text().split("VmRSS:")[1].split()[0]) / 1000 if status.exists() else np.nan
    )


async def lecture(server, students, seconds):
    waits, faults, memory = defaultdict(list), [], []
    until = time.monotonic() + seconds

    async def watch_memory():
        while time.monotonic() < until:
            await asyncio.sleep(seconds / 10)
            memory.append(megabytes(server.process.pid))

    works = [Student.drag] * max(students - 1, 1) + [Student.tables] * (students > 1)
    room = [
        Student(n, server.port, waits, faults).attend(until, work) for n, work in enumerate(works)
    ]
    await asyncio.gather(watch_memory(), *room)
    print(f"\n{students} for {seconds:.0f} s: {len(faults)} errors or crossed states", *faults[:3])
    print(f"{'':22}{'answers':>9}{'median ms':>11}{'95th ms':>9}{'worst ms':>10}")
    for page, times in sorted(waits.items()):
        median, high, worst = 1000 * np.percentile(times, [50, 95, 100])
        print(f"{page:22}{len(times):9}{median:11.0f}{high:9.0f}{worst:10.0f}")
    print("server's MB at each tenth:", *(f"{size:.0f}" for size in memory), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--students", type=int, default=30)
    args = parser.parse_args()
    with Server(os.environ.get("QTPSVM_DATA_DIR", "")) as server:
        asyncio.run(lecture(server, 1, 30))
        asyncio.run(lecture(server, args.students, 60 * args.minutes))


if __name__ == "__main__":
    main()
