"""Measures a Python process of a recording. Found through PYTHONPATH, and so imported before anything else."""

from __future__ import annotations

import _thread
import atexit
import contextlib
import hashlib
import importlib.machinery
import importlib.util
import json
import os
import socket
import sys
import threading
import time
import weakref
from types import CodeType, FrameType

HERE = os.path.dirname(os.path.abspath(__file__))
INSTALLED = ("site-packages", "dist-packages", "node_modules")
# Python makes these for a function's signature. They start on its line, and frameworks run them at start-up.
SIGNATURE_CODE = ("__annotate__", "<generic parameters of ")
# The ids below it belong to debuggers, coverage tools and profilers.
MONITORING_TOOL = 4
# Taken now, since the code under test may fake or patch them.
clock, start_thread, Socket = time.time, _thread.start_new_thread, socket.socket


class Recorder:
    """Notes each function that starts, and logs them whenever a test starts or ends."""

    def __init__(self, settings: dict[str, str]) -> None:
        self.settings = settings
        self.started: dict[tuple[str, int, str], None] = {}
        self.scripts: dict[str, str | None] = {}
        self.bound: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        self.ports: set[int] = set()
        self.begin()

    def begin(self) -> None:
        """Starts this process's log and socket. A forked child has its own."""
        self.taken_at = int(clock() * 1000)
        self.name = os.urandom(5).hex()
        self.is_starting = True
        self.address = os.path.join(self.settings["sockets"], self.name)
        self.lock = _thread.allocate_lock()
        self.listener = Socket(socket.AF_UNIX)
        self.listener.bind(self.address)
        self.listener.listen()
        start_thread(self.serve, ())

    def begin_in_child(self) -> None:
        self.listener.close()
        self.started = {}
        with contextlib.suppress(OSError):
            self.begin()

    def serve(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                connection, _ = self.listener.accept()
                with connection, contextlib.suppress(ConnectionError):
                    while connection.recv(4096):
                        pass
                    self.take("first" if self.is_starting else "timely")
                    self.is_starting = False

    def end(self) -> None:
        with contextlib.suppress(OSError):
            self.take("last")
            os.unlink(self.address)

    def watch(self) -> None:
        if sys.version_info >= (3, 12):
            monitoring = sys.monitoring

            def on_start(code: CodeType, _offset: int) -> object:
                self.started[code.co_filename, code.co_firstlineno, code.co_name] = None
                return monitoring.DISABLE

            monitoring.use_tool_id(MONITORING_TOOL, "e2e-impactd")
            monitoring.register_callback(MONITORING_TOOL, monitoring.events.PY_START, on_start)
            monitoring.set_events(MONITORING_TOOL, monitoring.events.PY_START)
        else:

            def on_call(frame: FrameType, _event: str, _argument: object) -> None:
                code = frame.f_code
                self.started[code.co_filename, code.co_firstlineno, code.co_name] = None

            threading.settrace(on_call)
            sys.settrace(on_call)

    def on_audit(self, event: str, arguments: tuple[object, ...]) -> None:
        if event == "socket.bind" and isinstance(arguments[0], Socket):
            self.bound.add(arguments[0])
            # An event loop such as uvloop takes the socket over, which then cannot be asked.
            self.note_port(arguments[1])

    def note_port(self, address: object) -> None:
        if isinstance(address, tuple) and len(address) > 1 and isinstance(address[1], int) and address[1]:
            self.ports.add(address[1])

    def take(self, kind: str) -> None:
        with self.lock:
            started, self.started = self.started, {}
            if sys.version_info >= (3, 12):
                sys.monitoring.restart_events()
            since, self.taken_at = self.taken_at, int(clock() * 1000)
            lines: dict[str, list[int]] = {}
            for file, line, name in list(started):
                script = self.script(file)
                if script and not name.startswith(SIGNATURE_CODE):
                    lines.setdefault(script, []).append(0 if name == "<module>" else line)
            hits = [{"script": script, "ran": ran} for script, ran in lines.items()]
            self.write({"server": {"side": "python", "kind": kind, "from": since, "to": self.taken_at, "hits": hits}})
            self.write_ports()

    def write_ports(self) -> None:
        """The ports tell `record` which of the servers that specs talked to were measured."""
        for bound in list(self.bound):
            self.bound.discard(bound)
            with contextlib.suppress(OSError):
                self.note_port(bound.getsockname())
        while self.ports:
            self.write({"listens": self.ports.pop()})

    def script(self, file: str) -> str | None:
        """The name under which a file of the repository is kept; None for any other."""
        if file not in self.scripts:
            self.scripts[file] = None
            path = os.path.realpath(file)
            is_inside = path.startswith(self.settings["root"] + os.sep) and not path.startswith(HERE)
            if is_inside and not any(folder in INSTALLED for folder in path.split(os.sep)) and os.path.isfile(path):
                with open(path, encoding="utf-8", errors="replace") as source:
                    copy = json.dumps({"url": path, "text": source.read()})
                key = self.scripts[file] = hashlib.sha256(copy.encode()).hexdigest()[:24]
                kept = os.path.join(self.settings["scripts"], f"{key}.json")
                with open(f"{kept}.{self.name}", "w", encoding="utf-8") as target:
                    target.write(copy)
                os.replace(f"{kept}.{self.name}", kept)
        return self.scripts[file]

    def write(self, event: dict[str, object]) -> None:
        with open(os.path.join(self.settings["logs"], f"{self.name}.jsonl"), "a", encoding="utf-8") as log:
            log.write(json.dumps(event) + "\n")


def measure() -> None:
    with open(os.path.join(HERE, os.pardir, "settings.json"), encoding="utf-8") as settings:
        recorder = Recorder(json.load(settings))
    atexit.register(recorder.end)
    os.register_at_fork(after_in_child=recorder.begin_in_child)
    sys.addaudithook(recorder.on_audit)
    recorder.watch()


def run_hidden_namesake() -> None:
    """Python imports only the first `sitecustomize` on its path."""
    others = [folder for folder in sys.path if os.path.abspath(folder) != HERE]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if hasattr(socket, "AF_UNIX"):
    # `record` reports a server that it did not reach.
    with contextlib.suppress(OSError):
        measure()
run_hidden_namesake()
