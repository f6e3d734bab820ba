"""Lists and their pages, and servers that are busy, broken or not Kubernetes at all."""

import contextlib
import dataclasses
import gzip
import json
import os
import pty
import socket
import subprocess
import threading

from mock_api import TOKEN, LiveTest, Reply, failure
from support import PROGRAM, basics, make, node

NAMES = [f"n{index}" for index in range(5)]
NOW = {"Retry-After": "0"}


class RequestTest(LiveTest):
    def setUp(self):
        super().setUp()
        self.api.objects = [*basics(), *map(node, NAMES)]
        self.api.page_size = 2

    def spoil_second_page(self, spoil, times=1000):
        """`spoil` is the reply to send instead, or makes it from the right one."""
        turns = iter(range(times))

        def intercept(request):
            if request.query.get("continue", "").startswith("2 ") and next(turns, None) is not None:
                return spoil(self.api.reply_to(request)) if callable(spoil) else spoil
            return None

        self.api.requests.clear()
        self.api.intercept = intercept

    def starts(self):
        return [int(each.query.get("continue", "0").split()[0]) for each in self.api.asked_for("nodes")]

    def test_pages_are_read_over_one_connection(self):
        self.assertEqual(self.saved(), NAMES)
        queries = [{"limit": "500"}, *({"limit": "500", "continue": f"{start} a&b=+/%"} for start in (2, 4))]
        self.assertEqual([each.query for each in self.api.asked_for("nodes")], queries)
        self.assertEqual(len({(each.method, each.client_port) for each in self.api.requests}), 1)
        self.assertEqual(self.api.seen("Accept-Encoding"), ["gzip"])

    def test_compression_can_be_turned_off(self):
        self.configure({"disable-compression": True})
        self.assertEqual(self.saved(), NAMES)
        self.assertEqual(self.api.seen("Accept-Encoding"), [None])

    def test_metadata_may_follow_the_items(self):
        self.spoil_second_page(lambda reply: Reply(json.dumps(reply.body, sort_keys=True, indent=2).encode()))
        self.assertEqual(self.saved(), NAMES)

    def test_an_expired_list_starts_again_and_its_first_pages_are_dropped(self):
        def expire(_):
            self.api.objects.remove(node("n0"))
            return Reply(failure(410).body | {"metadata": {"continue": "2 inconsistent"}}, 410)

        self.spoil_second_page(expire, times=1)
        self.assertEqual(self.saved(), NAMES[1:])
        self.assertEqual(self.starts(), [0, 2, 0, 2])

    def test_restarts_are_bounded(self):
        self.spoil_second_page(failure(410))
        self.assert_refused("cannot list nodes", "the list expired 4 times")
        self.assertEqual(self.starts(), [0, 2] * 4)

    def test_a_page_is_asked_for_again_after_a_passing_fault(self):
        for spoil in [
            failure(429, headers=NOW),
            failure(503, headers={"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}),
            Reply(b"Bad Gateway", 502),
            lambda reply: dataclasses.replace(reply, cut="early"),
        ]:
            with self.subTest(spoil):
                self.spoil_second_page(spoil, times=1)
                self.assertEqual(self.saved(), NAMES)
                self.assertEqual(self.starts(), [0, 2, 2, 4])

    def test_retries_are_bounded(self):
        for spoil, tries, cause in [
            (failure(429, "too many requests", NOW), 11, "the server answered 429: too many requests"),
            (failure(429, headers={"Retry-After": "3600"}), 1, "another try in 3600 seconds"),
            (lambda reply: dataclasses.replace(reply, cut="early"), 4, "the response is cut off"),
        ]:
            with self.subTest(cause):
                self.spoil_second_page(spoil)
                self.assert_refused(cause)
                self.assertEqual(self.starts().count(2), tries)

    def test_a_bad_page_is_never_a_shorter_list(self):
        gzipped = {"Content-Encoding": "gzip"}
        for spoil, cause in [
            (lambda reply: dataclasses.replace(reply, cut="quietly"), "cut off"),
            (lambda reply: Reply(json.dumps(reply.body).encode(), cut="quietly"), "cut off"),
            (lambda reply: Reply(gzip.compress(json.dumps(reply.body).encode())[:-4], headers=gzipped), "cut off"),
            (Reply(b""), "not a list"),
            (Reply(b"<html>Sign in</html>"), "not a list"),
            (Reply(failure(500).body), "not a list"),
            (failure(404), "the server answered 404"),
            (lambda reply: Reply(reply.body | {"metadata": {"continue": "2 again"}}), "repeats a continue token"),
        ]:
            with self.subTest(cause):
                self.spoil_second_page(spoil)
                self.assert_refused("cannot list nodes", cause)

    def test_a_list_that_becomes_forbidden_gives_none_of_its_pages(self):
        self.spoil_second_page(failure(403))
        self.assertEqual(self.saved(), [])

    def test_a_redirect_is_not_followed(self):
        other = self.serve()
        self.api.intercept = lambda _: Reply(b"", 307, {"Location": f"{other.url}/version?{TOKEN}"})
        self.assert_refused("answered 307, and podfit follows no redirect")
        self.assertEqual(other.requests, [])

    def test_an_echoed_token_and_terminal_codes_are_not_shown(self):
        self.spoil_second_page(failure(400, f"\x1b[2Jbad header: Bearer {TOKEN}"))
        self.assert_refused("bad header: Bearer [withheld]")
        self.assertNotIn("\x1b", self.snapshot().stderr)

    def test_another_kind_of_server_is_not_an_empty_cluster(self):
        for reply in Reply(b"<html></html>"), Reply({"ok": True}), Reply(b"Not Found", 404):
            with self.subTest(reply):
                self.api.intercept = lambda request, sent=reply: None if request.path == "/version" else sent
                self.assert_refused("cannot list namespaces")

    def test_a_group_is_discovered_once_and_an_unavailable_one_fails_only_its_kinds(self):
        def intercept(request):
            resources = [{"name": name, "kind": "Toy", "namespaced": True} for name in ("toys/status", "toys")]
            if request.path == "/apis/example.com/v1":
                return Reply({"kind": "APIResourceList", "resources": resources})
            return failure(503, "no endpoints", NOW) if request.path.startswith("/apis/down.example.com") else None

        self.api.intercept = intercept
        toys = [make("example.com/v1", "Toy", name, "default") for name in ("a:b?c#d", "b/status", "..")]
        done = self.podfit("drift", self.write("toys.json", toys))
        self.assertIn(done.returncode, (0, 1), done.stderr)
        paths = [each.path for each in self.api.requests if "example.com" in each.path]
        self.assertEqual(paths, ["/apis/example.com/v1", "/apis/example.com/v1/namespaces/default/toys/a%3Ab%3Fc%23d"])
        done = self.podfit("drift", self.write("toys.json", make("down.example.com/v1", "Toy", "a", "default")))
        self.assert_cannot_run(done, "cannot discover down.example.com/v1", "503: no endpoints")

    def test_a_closed_port_is_named_without_the_urls_password(self):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{unused.getsockname()[1]}"
            self.configure({"server": f"https://ann:s3cr3t@{address}"})
            self.assert_refused(f"at https://{address} (context test): could not connect")

    def test_request_timeout_ends_the_wait(self):
        release = threading.Event()
        self.addCleanup(release.set)
        self.api.intercept = lambda _: release.wait() and None
        self.assert_refused("timed out", flags=("--request-timeout", "100ms"))
        self.assert_refused("--request-timeout must be", '"1.5"', flags=("--request-timeout", "1.5"))

    def test_progress_shows_only_on_a_terminal(self):
        self.assertNotIn("Reading", self.snapshot().stderr)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command, shown = [PROGRAM, "snapshot", "saved.json"], b""
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, cwd=self.folder, env=self.environment):
            os.close(theirs)
            with contextlib.suppress(OSError):
                while piece := os.read(ours, 4096):
                    shown += piece
        self.assertIn(b"\r\x1b[KReading nodes: 1000 of 1001\r\x1b[K", shown)
