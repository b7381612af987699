"""Reads the client's messages. pygls would change threads three times for each."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

_LENGTH = b"content-length:"


async def read_messages(stream: BinaryIO, handle: Callable[[bytes, bool], None]) -> None:
    """Until the stream ends. `handle` is also told whether another message is waiting."""
    loop, bodies = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        # The loop may have closed meanwhile.
        with suppress(RuntimeError):
            while body := _next_body(stream):
                loop.call_soon_threadsafe(bodies.put_nowait, body)
            loop.call_soon_threadsafe(bodies.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    while body := await bodies.get():
        handle(body, not bodies.empty())
        if not bodies.empty():
            # A command's task, or a cancellation, must get its turn within a burst.
            await asyncio.sleep(0)


def _next_body(stream: BinaryIO) -> bytes:
    length = 0
    while (header := stream.readline()) and (header.strip() or not length):
        if header.lower().startswith(_LENGTH) and header[len(_LENGTH) :].strip().isdigit():
            length = int(header[len(_LENGTH) :])
    return stream.read(length)
