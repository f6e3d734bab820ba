"""podfit reads a manifest as kubectl does: both are given the same bytes, and each row states what must come out."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PODFIT = os.environ["PODFIT"]
KUBECTL = shutil.which("kubectl")
LABEL = ("label", "seen=true")
SET_IMAGE = ("set", "image", "main=other")


def pod(name="a", container="", spec=""):
    """A Pod in YAML, with a line added to its container or to its spec."""
    lines = ["apiVersion: v1", "kind: Pod", "metadata:", f"  name: {name}", "spec:", "  containers:"]
    lines += ["  - name: main", "    image: app"]
    lines += [f"    {container}"] if container else []
    lines += [f"  {spec}"] if spec else []
    return "\n".join(lines) + "\n"


def json_pod(name="a", typed=True):
    body = {"metadata": {"name": name}, "spec": {"containers": [{"name": "main", "image": "app"}]}}
    return json.dumps({"apiVersion": "v1", "kind": "Pod", **body} if typed else body)


def json_list(kind, *items):
    return f'{{"apiVersion": "v1", "kind": "{kind}", "items": [{", ".join(items)}]}}'


def json_values(text):
    decoder = json.JSONDecoder()
    while text := text.lstrip():
        value, end = decoder.raw_decode(text)
        text = text[end:]
        yield value


def last_line_of(size):
    """A Pod whose last line has `size` bytes and no ending."""
    return pod() + "  hostname: last #".ljust(size, "x")


def alias_bomb():
    levels = [f"l{level}: &l{level} [{', '.join([f'*l{level - 1}'] * 9)}]\n" for level in range(1, 10)]
    return pod() + "l0: &l0 x\n" + "".join(levels)


def container_of(one_pod):
    return one_pod["spec"]["containers"][0]


class Reading(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name) / "input.yaml"

    def run_both(self, content, verb=LABEL):
        """kubectl's objects and podfit's report; None from one that cannot read the file."""
        self.path.write_bytes(content if isinstance(content, bytes) else content.encode())
        flags = ["--kubeconfig", os.devnull, "--local", "-f", self.path, "-o", "json"]
        theirs = subprocess.run([KUBECTL, *verb, *flags], capture_output=True, timeout=60, check=False)
        ours = subprocess.run(
            [PODFIT, "check", self.path, "--explain", "-o", "json"],
            capture_output=True,
            timeout=60,
            check=False,
            env={**os.environ, "KUBECONFIG": os.devnull},
        )
        self.assertIn(ours.returncode, (0, 1, 2), ours.stderr)
        objects = list(json_values(theirs.stdout.decode())) if theirs.returncode == 0 else None
        return objects, json.loads(ours.stdout) if ours.returncode != 2 else None

    def assert_both_read(self, content, pick, expected, verb=LABEL, warning=None):
        """`pick` gives `expected` from the one Pod, and `warning` is the only rule about reading that fires."""
        with self.subTest(content=content[-120:]):
            objects, report = self.run_both(content, verb)
            self.assertEqual([pick(each) for each in objects], [expected])
            self.assertEqual([pick(each["pod"]) for each in report["workloads"]], [expected])
            rules = {finding["rule"] for finding in report["findings"]} & {"duplicate-key", "content-dropped"}
            self.assertEqual(rules, {warning} if warning else set())

    def assert_spec(self, content, field, expected, warning=None):
        self.assert_both_read(content, lambda each: each["spec"].get(field), expected, warning=warning)

    def test_booleans(self):
        for expected, spellings in ((True, "yes On Y TRUE"), (False, "no OFF n False")):
            for text in spellings.split():
                self.assert_spec(pod(spec=f"enableServiceLinks: {text}"), "enableServiceLinks", expected)

    def test_integers(self):
        rows = {"0755": 493, "0o17": 15, "089": 89, "0x1F": 31, "0b101": 5, "1e3": 1000, "1_000": 1000, "1.0": 1}
        rows |= {"!!int '7'": 7, "9007199254740993": 9007199254740993}
        field = "terminationGracePeriodSeconds"
        for text, expected in rows.items():
            self.assert_spec(pod(spec=f"{field}: {text}"), field, expected)

    def test_null(self):
        for text in ("~", "null", ""):
            self.assert_spec(pod(spec=f"hostname: {text}"), "hostname", None)

    def test_strings(self):
        rows = {text: text for text in ("yEs", "1:30", "2001-01-01", "2001-01-01T00:00:00Z", "1e400")}
        rows |= {"!!str 010": "010", "!!binary aGk=": "hi", "'yes'": "yes", "|\n      text": "text\n"}
        for text, expected in rows.items():
            content = pod(container=f"workingDir: {text}").rstrip("\n")
            self.assert_both_read(content, lambda each: container_of(each)["workingDir"], expected)

    def test_keys(self):
        content = pod(spec="nodeSelector: {on: a, n: b, 010: c, 1.50: d}")
        self.assert_spec(content, "nodeSelector", {"true": "a", "false": "b", "8": "c", "1.5": "d"})

    def test_merges_and_repeated_keys(self):
        for text, expected, warning in (
            ("{<<: {k: a}, k: b}", {"k": "b"}, None),
            ("{<<: [{k: a}, {k: b, j: c}]}", {"k": "a", "j": "c"}, None),
            ("{k: &v a, j: *v}", {"k": "a", "j": "a"}, None),
            ("{k: b, <<: {k: a}}", {"k": "a"}, "duplicate-key"),
            ("{k: a}\n  nodeSelector: {j: b}", {"j": "b"}, "duplicate-key"),
        ):
            self.assert_spec(pod(spec=f"nodeSelector: {text}"), "nodeSelector", expected, warning)
        twice = json_pod().replace('"spec": {', '"spec": {"hostname": "a", "hostname": "b", ')
        self.assert_spec(twice, "hostname", "b", "duplicate-key")

    def test_dropped_content(self):
        self.assert_spec(pod() + "...\n" + pod("b"), "hostname", None, "content-dropped")
        self.assert_spec(last_line_of(4096), "hostname", None, "content-dropped")
        self.assert_spec(last_line_of(4095), "hostname", "last")

    def test_encodings(self):
        text = pod(container="workingDir: é😀")
        for content, expected in (
            (text.encode("utf-8-sig"), "é😀"),
            (("\ufeff" + text).encode("utf-16-le"), "é😀"),
            (("\ufeff" + text).encode("utf-16-be"), "é😀"),
            (text.replace("\n", "\r\n").encode(), "é😀"),
            (text.encode().replace("é".encode(), b"\xff"), "\ufffd😀"),
        ):
            self.assert_both_read(content, lambda each: container_of(each)["workingDir"], expected)

    def test_quantities(self):
        for name, text, expected in (
            ("cpu", "0.1", "100m"),
            ("cpu", ".5", "500m"),
            ("cpu", "1.10", "1100m"),
            ("memory", "1e9", "1G"),
            ("memory", '"1e9"', "1e9"),
            ("memory", "0.1Gi", "107374182400m"),
        ):
            content = pod(container=f"resources: {{requests: {{{name}: {text}}}}}")
            self.assert_both_read(
                content, lambda each: container_of(each)["resources"]["requests"], {name: expected}, SET_IMAGE
            )

    def test_several_objects(self):
        for content in (
            "---\n# comment\n---\nnull\n---\n" + pod("a") + "---\n---\n" + pod("b"),
            pod("a") + "--- # comment\n" + pod("b"),
            pod("a") + "---#c\n" + pod("b"),
            pod("a") + "---\u00a0\u0085\u3000 \n" + pod("b"),
            pod("a") + "...\n---\n" + pod("b"),
            json_pod("a") + json_pod("b"),
            json_pod("a") + "\n---\n" + pod("b"),
            json_list("List", json_pod("a"), json_pod("b")),
            json_list("PodList", json_pod("a", typed=False), json_pod("b", typed=False)),
            json_list("Other", json_pod("a"), json_pod("b")),
        ):
            with self.subTest(content=content):
                objects, report = self.run_both(content)
                expected = [("Pod", "a"), ("Pod", "b")]
                self.assertEqual([(each["kind"], each["metadata"]["name"]) for each in objects], expected)
                self.assertEqual(sorted((each["kind"], each["name"]) for each in report["workloads"]), expected)

    def test_unreadable(self):
        values = [".inf", ".nan", "{~: a}", "{[a]: b}", "{{ x }}", "*unknown", "&self [*self]", '"\\/"', "[x?y]"]
        values += ["!!int a", "{<<: 1}", "[" * 10_001 + "]" * 10_001]
        after_a_pod = ["---\n{}\n", "---\ntext\n", "---\n- a\n", "--- {a: b}\n", "----\n", "\tx: 1\n"]
        for content in (
            *(pod() + f"x: {value}\n" for value in values),
            *(pod() + text for text in after_a_pod),
            pod(spec="hostname: &name a") + "---\n" + pod("*name"),
            "%YAML 1.1\n---\n" + pod(),
            alias_bomb(),
            pod().encode("utf-16-le"),
            json_pod("a") + json_pod("b") + "\n---\n" + pod("c"),
            json_list("List", json_list("List", json_pod())),
        ):
            with self.subTest(content=content[-120:]):
                self.assertEqual(self.run_both(content), (None, None))

    def test_what_kubectl_cannot_decode_is_an_invalid_object(self):
        for content, verb, words in (
            (pod("1"), LABEL, "cannot unmarshal number"),
            (pod("a\n  labels: {version: 1.0}"), LABEL, "cannot unmarshal number"),
            (pod(container="resources: {requests: {memory: 1GB}}"), SET_IMAGE, "quantities must match"),
            (pod(container="resources: {requests: {memory: 1K}}"), SET_IMAGE, "unable to parse quantity's suffix"),
        ):
            with self.subTest(content=content):
                objects, report = self.run_both(content, verb)
                self.assertIsNone(objects)
                self.assertEqual([each["verdict"] for each in report["workloads"]], ["invalid"])
                self.assertIn(words, report["workloads"][0]["message"])


if __name__ == "__main__":
    unittest.main()
