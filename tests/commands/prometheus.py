"""A real Prometheus on the loopback address, with a history that promtool loads; and builders for that history."""

import json
import pathlib
import re
import subprocess
import tempfile
import threading


def series(name, samples, **labels):
    """One series, as the API has it. `samples` are pairs of a time and a value."""
    return {"metric": {"__name__": name, **labels}, "values": [[time, str(value)] for time, value in samples]}


def open_metrics(history):
    lines = []
    for each in sorted(history, key=lambda each: each["metric"]["__name__"]):
        labels = dict(each["metric"])
        name = labels.pop("__name__")
        inside = ",".join(f"{key}={json.dumps(value)}" for key, value in labels.items())
        lines += [f"{name}{{{inside}}} {value} {time}\n" for time, value in each["values"]]
    return "".join(lines) + "# EOF\n"


class Prometheus:
    """Serves `history` while it is entered. `web` is the content of --web.config.file, and `rules` of a rule file."""

    def __init__(self, history, *flags, web=None, rules=None):
        self.history = history
        self.flags = flags
        self.web = web or {}
        self.rules = rules or {}

    def __enter__(self):
        self.scratch = tempfile.TemporaryDirectory()
        folder = pathlib.Path(self.scratch.name)
        (folder / "history.txt").write_text(open_metrics(self.history), encoding="utf-8")
        (folder / "prometheus.yml").write_text("rule_files: [rules.yml]", encoding="utf-8")
        (folder / "rules.yml").write_text(json.dumps(self.rules), encoding="utf-8")
        (folder / "web.yml").write_text(json.dumps(self.web, default=str), encoding="utf-8")
        load = ["promtool", "tsdb", "create-blocks-from", "--max-block-duration=2000h", "openmetrics"]
        subprocess.run([*load, "history.txt", "data"], cwd=folder, capture_output=True, check=True)
        command = ["prometheus", "--config.file=prometheus.yml", "--web.config.file=web.yml", *self.flags]
        command += ["--storage.tsdb.path=data", "--storage.tsdb.retention.time=10y", "--web.listen-address=127.0.0.1:0"]
        self.process = subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, encoding="utf-8")
        deadline = threading.Timer(120, self.process.kill)
        deadline.start()
        log, port = "", None
        for line in self.process.stderr:
            log += line
            port = re.search(r'"Listening on" .*address=127\.0\.0\.1:(\d+)', log)
            if port and "Server is ready" in log:
                break
        deadline.cancel()
        self.drain = threading.Thread(target=self.process.stderr.read)
        self.drain.start()
        if not port or "Server is ready" not in log:
            self.__exit__()
            raise RuntimeError(f"Prometheus did not start:\n{log}")
        self.url = f"{'https' if 'tls_server_config' in self.web else 'http'}://127.0.0.1:{port[1]}"
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.drain.join()
        self.process.stderr.close()
        self.scratch.cleanup()
