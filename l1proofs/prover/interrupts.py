"""Ctrl-C during a call into compiled code, where Python would act on it only once the call returns."""

from __future__ import annotations

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache


class _Watcher:
    """A thread that reads the number of each signal from a socket."""

    def __init__(self) -> None:
        self.stop: Callable[[], object] | None = None
        self.reader, self.writer = socket.socketpair()
        self.writer.setblocking(False)
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while numbers := self.reader.recv(64):
            if signal.SIGINT in numbers and (stop := self.stop):
                stop()


@cache
def _watcher(process: int) -> _Watcher:
    """A forked process needs its own."""
    return _Watcher()


@contextmanager
def on_ctrl_c(stop: Callable[[], object]) -> Iterator[None]:
    """At Ctrl-C another thread calls `stop`, to end the call inside. Python then raises KeyboardInterrupt."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    watcher = _watcher(os.getpid())
    previous = signal.set_wakeup_fd(watcher.writer.fileno())
    try:
        if previous != -1:  # an event loop is listening, and must miss no signal
            signal.set_wakeup_fd(previous)
        watcher.stop = stop
        yield
    finally:
        watcher.stop = None
        signal.set_wakeup_fd(previous)
