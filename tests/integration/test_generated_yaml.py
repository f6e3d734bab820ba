"""kubectl and podfit read generated files alike: both refuse one, or both get the same trees from it.

PODFIT_SEEDS=FIRST-LAST chooses other files than the usual ones.
"""

import json
import os
import re
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from test_reading import KUBECTL, LABEL, PODFIT, json_values
from yaml_author import Author

FIRST, LAST = map(int, os.environ.get("PODFIT_SEEDS", "1-150").split("-"))
BATCH = 200
REFUSED = "refused"
# docs/input.md lists these among the differences.
KNOWN_REFUSALS = re.compile('put a space after this ":"|is a tag, which needs a space|starts with a byte order mark')


def run(*command):
    environment = {**os.environ, "KUBECONFIG": os.devnull}
    done = subprocess.run(command, capture_output=True, timeout=600, check=False, env=environment)
    return done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace")


def canonical(value):
    """In Python True equals 1, so the types are kept apart. Beyond 64 bits, the API server has only doubles."""
    if isinstance(value, dict):
        return {key: canonical(each) for key, each in value.items()}
    if isinstance(value, list):
        return [canonical(each) for each in value]
    return (
        (value,) if isinstance(value, bool) else float(value) if type(value) is int and abs(value) >= 2**63 else value
    )


def keys_of(mapping):
    """The keys that have a value. Applying an object drops the others."""
    return {key for key, value in mapping.items() if value is not None}


def tree_of(pod):
    """None if a mutation has moved something out of the generated part, which makes the Pod invalid."""
    if not pod or keys_of(pod) - {"apiVersion", "kind", "metadata", "spec", "status"}:
        return None
    metadata = pod.get("metadata", {})
    entries = metadata.get("managedFields")
    is_whole = isinstance(entries, list) and len(entries) == 1 and isinstance(entries[0], dict)
    if not is_whole or keys_of(metadata) - {"name", "namespace", "labels", "managedFields"}:
        return None
    return canonical(entries[0].get("fieldsV1")) if keys_of(entries[0]) == {"fieldsV1"} else None


def by_file(paths, pods):
    """Each file's trees by the names of its Pods."""
    trees = {path: {} for path in paths}
    stems = {path.stem: path for path in paths}
    for name, pod in pods:
        trees[stems.get(name.split(".")[0], paths[0])][name] = tree_of(pod)
    return trees


def read_by_kubectl(paths):
    files = [word for path in paths for word in ("-f", path)]
    flags = ["--kubeconfig", os.devnull, "--local", "--show-managed-fields", "-o", "json"]
    status, output, errors = run(KUBECTL, *LABEL, *flags, *files)
    pods = [(pod.get("metadata", {}).get("name", ""), pod) for pod in json_values(output)]
    trees = by_file(paths, pods)
    # With --local it needs no apiVersion, which any request does.
    untyped = by_file(paths, (each for each in pods if "apiVersion" not in each[1]))
    # It goes on to the next file after an error, which names its file.
    failed = [path for path in paths if status != 0 and (len(paths) == 1 or str(path) in errors)]
    return {path: REFUSED if untyped[path] or path in failed else trees[path] for path in paths}


def read_by_podfit(paths):
    """With the error of each file that it refuses."""
    errors = {}
    while left := [path for path in paths if path not in errors]:
        status, output, error = run(PODFIT, "check", *left, "--explain", "--no-fixes", "-o", "json")
        if status in (0, 1):
            trees = by_file(left, ((each["name"], each["pod"]) for each in json.loads(output)["workloads"]))
            return trees | dict.fromkeys(errors, REFUSED), errors
        named = re.search(r"(/\S+\.yaml):\d+:\d+: ", error)
        if status != 2 or not named:
            raise AssertionError(f"podfit gave status {status} and no place: {error}")
        errors[Path(named[1])] = error
    return dict.fromkeys(errors, REFUSED), errors


class GeneratedYaml(unittest.TestCase):
    def compare(self, paths, outcomes):
        theirs = read_by_kubectl(paths)
        # podfit stops at the first error, so a file that should give one has a run of its own.
        groups = [[path] for path in paths if theirs[path] == REFUSED]
        for group in [*groups, [path for path in paths if theirs[path] != REFUSED]]:
            ours, errors = read_by_podfit(group)
            for path in group:
                if ours[path] == theirs[path] == REFUSED:
                    outcomes[REFUSED] += 1
                elif ours[path] == theirs[path]:
                    outcomes["read" if any(ours[path].values()) else "read, with no tree to compare"] += 1
                elif theirs[path] == REFUSED and None in ours[path].values():
                    outcomes["refused, and an invalid Pod"] += 1
                elif KNOWN_REFUSALS.search(errors.get(path, "")):
                    outcomes["known difference"] += 1
                elif len(paths) > 1:
                    # A mutation can hide which file a Pod or an error came from.
                    self.compare([path], outcomes)
                else:
                    outcomes["different"] += 1
                    with self.subTest(case=path.stem):
                        self.fail(f"{path.read_bytes()!r}\nkubectl: {theirs[path]}\npodfit: {errors or ours[path]}")

    def test_both_read_the_same(self):
        outcomes = Counter()
        for start in range(FIRST, LAST + 1, BATCH):
            with tempfile.TemporaryDirectory() as folder:
                authors = [Author(seed) for seed in range(start, min(start + BATCH, LAST + 1))]
                paths = [Path(folder) / f"{author.name}.yaml" for author in authors]
                for author, path in zip(authors, paths, strict=True):
                    path.write_bytes(author.file())
                self.compare(paths, outcomes)
        print(dict(outcomes))
        self.assertGreater(outcomes["read"], outcomes.total() / 2, "most files must be valid, or little is compared")


if __name__ == "__main__":
    unittest.main()
