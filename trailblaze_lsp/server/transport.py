"""Reads the client's messages. pygls would change threads three times for each."""

import asyncio
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

_LENGTH = b"content-length:"
_READ_BYTES = 1 << 16


async def read_messages(
    stream: BinaryIO, handle: Callable[[bytes], None], on_idle: Callable[[], None]
) -> None:
    """Until the stream ends. `on_idle` follows the last message of each burst."""
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
    idle = loop.call_later(0, on_idle)

    def feed(data: bytes) -> None:
        idle.cancel()
        if data:
            reader.feed_data(data)
        else:
            reader.feed_eof()

    _pump(stream, loop, feed)
    with suppress(asyncio.IncompleteReadError):
        while body := await _next_body(reader):
            idle.cancel()
            handle(body)
            # A timer's turn comes after that of any input that is already there.
            idle = loop.call_later(0, on_idle)
            # A command's task, or a cancellation, must get its turn within a burst.
            await asyncio.sleep(0)


def _pump(stream: BinaryIO, loop: asyncio.AbstractEventLoop, feed: Callable[[bytes], None]) -> None:
    def read() -> bytes:
        # This keeps the stream open: on Windows, closing one waits for its pending read.
        return os.read(stream.fileno(), _READ_BYTES)

    def read_in_thread() -> None:
        # The loop may have closed meanwhile.
        with suppress(RuntimeError):
            while data := read():
                loop.call_soon_threadsafe(feed, data)
            loop.call_soon_threadsafe(feed, b"")

    try:
        loop.add_reader(stream, lambda: feed(read()))
    except (NotImplementedError, OSError):
        # The loop cannot wait for a pipe on Windows, nor anywhere for a file.
        threading.Thread(target=read_in_thread, daemon=True).start()


async def _next_body(reader: asyncio.StreamReader) -> bytes:
    length = 0
    while (header := await reader.readline()) and (header.strip() or not length):
        if header.lower().startswith(_LENGTH) and header[len(_LENGTH) :].strip().isdigit():
            length = int(header[len(_LENGTH) :])
    return await reader.readexactly(length)
