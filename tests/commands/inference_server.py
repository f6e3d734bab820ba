"""A model server to put under load, run as a process of its own: inference_server.py FOLDER SETTINGS_AS_JSON.

Each request holds memory for every item of its batch. Like PyTorch's allocator, a model keeps what it has once taken,
and a request fails when the card has no more. The card is written as the NVML stand-in reads it, and is served as
dcgm-exporter would. Each first part of a path is a model of its own, and all are on the one card.
"""

import collections
import contextlib
import dataclasses
import json
import mmap
import os
import pathlib
import ssl
import sys
import threading
import time

from mock_api import Handler, LoopbackServer

MIB = 1 << 20


@dataclasses.dataclass
class Settings:
    card: int = 16384  # Memory is in MiB.
    idle: int = 2048
    item: int = 512
    keeps: bool = True
    dies: bool = False  # When the card is full.
    seconds: float = 0.04
    workers: int = 1000  # Requests beyond these wait.
    slow: dict = dataclasses.field(default_factory=dict)  # Seconds, by the number of the request.
    drops: int = 0  # Each so manieth request has its connection closed.
    fails_from: int = 1 << 30  # The number of the first request that gets `failure`, as do all after it.
    failure: int = 500
    location: str = ""
    answer: dict = dataclasses.field(default_factory=lambda: {"outputs": [], "choices": [], "data": []})
    inputs: list = dataclasses.field(default_factory=list)
    clocks: int = 0
    certificate: list = dataclasses.field(default_factory=list)


def allocate(mebibytes):
    """Private and read-only, so that gibibytes of it cost the machine nothing."""
    return mmap.mmap(-1, mebibytes * MIB, flags=mmap.MAP_PRIVATE, prot=mmap.PROT_READ)


class Card:
    def __init__(self):
        self.lock = threading.Lock()
        self.blocks = collections.defaultdict(list)
        self.items = collections.Counter()
        self.publish()

    def used(self):
        return settings.idle + sum(len(block) for blocks in self.blocks.values() for block in blocks) // MIB

    def publish(self):
        line = f"uuid=GPU-a name=Tesla_T4 total={settings.card} used={self.used()} busy=50 clocks={settings.clocks}"
        (folder / "card.new").write_text(line)
        os.replace(folder / "card.new", folder / "card")

    def take(self, model, batch):
        with self.lock:
            lacking = self.items[model] + batch - len(self.blocks[model])
            if self.used() + lacking * settings.item > settings.card:
                return False
            self.items[model] += batch
            if lacking > 0:
                self.blocks[model] += [allocate(settings.item) for _ in range(lacking)]
                self.publish()
            return True

    def give(self, model, batch):
        with self.lock:
            self.items[model] -= batch
            if not settings.keeps:
                del self.blocks[model][-batch:]
                self.publish()

    def metrics(self):
        with self.lock:
            values = {"FB_USED": self.used(), "FB_FREE": settings.card - self.used(), "GPU_UTIL": 50}
        labels = '{gpu="0",UUID="GPU-a",modelName="Tesla T4"}'
        return "".join(f"DCGM_FI_DEV_{name}{labels} {value}\n" for name, value in values.items())


class Model(Handler):
    def reply(self, status, content):
        body = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if settings.location:
            self.send_header("Location", settings.location)
        self.end_headers()
        self.wfile.write(body)

    def note(self, body):
        entry = {"method": self.command, "path": self.path, "headers": dict(self.headers), "body": body}
        with card.lock:
            server.requests.append(entry)
            print(json.dumps(entry), file=log, flush=True)
            return len(server.requests)

    def do_GET(self):
        if self.path == "/metrics":
            self.reply(200, card.metrics())
        elif self.path.startswith("/v2/models/"):
            self.note("")
            self.reply(200, {"inputs": settings.inputs})
        else:
            self.do_POST()

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode("latin-1")
        number, model, batch = self.note(body), self.path.split("/")[1], 1
        with contextlib.suppress(ValueError, KeyError):
            batch = len(json.loads(body)["instances"])
        if settings.drops and number % settings.drops == 0:
            self.close_connection = True
        elif number >= settings.fails_from:
            # Like a careless server, it repeats what it was sent.
            sent = [self.headers[name] for name in ("Authorization", "Cookie", "X-Key") if name in self.headers]
            self.reply(settings.failure, " ".join(["refused", self.path, *sent]).replace("/", "\\/"))
        elif card.take(model, batch):
            with workers:
                time.sleep(settings.slow.get(str(number), settings.seconds))
            card.give(model, batch)
            self.reply(200, settings.answer)
        elif settings.dies:
            os._exit(1)
        else:
            self.reply(500, "CUDA out of memory")


if __name__ == "__main__":
    folder, settings = pathlib.Path(sys.argv[1]), Settings(**json.loads(sys.argv[2]))
    card, workers = Card(), threading.Semaphore(settings.workers)
    LoopbackServer.request_queue_size = 256
    server = LoopbackServer(Model)
    if settings.certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*settings.certificate)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    with (folder / "requests").open("w") as log, server:
        print(server.port, flush=True)
        sys.stdin.read()  # So it ends with the test, however that ends.
        os._exit(0)
