"""A telemetry service's work: tasks send readings over sockets, and numpy summarises them."""

import asyncio
import json
import socket

import numpy as np

SENSORS = 20
MESSAGES = 100


async def send(sensor: int, end: socket.socket) -> None:
    reader, writer = await asyncio.open_connection(sock=end)
    generator = np.random.default_rng(sensor)
    for number in range(MESSAGES):
        readings = generator.integers(1000, size=64).tolist()
        writer.write(json.dumps({"number": number, "readings": readings}).encode() + b"\n")
        await reader.readline()
    writer.close()


async def summarise(end: socket.socket) -> int:
    reader, writer = await asyncio.open_connection(sock=end)
    history = np.zeros(0)
    total = 0
    async for line in reader:
        history = np.append(history, json.loads(line)["readings"])[-4096:]
        smooth = np.convolve(history, np.ones(8) / 8, mode="valid")
        total += int(np.median(smooth) + smooth.std())
        writer.write(b"%d\n" % total)
    writer.close()
    return total


async def main() -> None:
    pairs = [socket.socketpair() for _ in range(SENSORS)]
    senders = (send(sensor, near) for sensor, (near, _) in enumerate(pairs))
    print(await asyncio.gather(*senders, *(summarise(far) for _, far in pairs)))


asyncio.run(main())
