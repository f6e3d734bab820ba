"""What podfit loadtest sends, to whom, and what it keeps to itself."""

import base64
import json

from loading import BODY, LoadTest
from mock_api import certificate

BRIEF = ("--gpu-source", "none", "--concurrency", "1", "--duration", "1ms", "--warm-up", "0s")


class RequestTest(LoadTest):
    def send(self, url, *flags):
        return self.podfit("loadtest", "--url", url, *BRIEF, *flags)

    def last_sent(self, server, path, *flags):
        done = self.send(server.url + path, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return server.requests()[-1]


class Bodies(RequestTest):
    def test_placeholders_are_filled_for_each_request(self):
        server = self.serve()
        body = (
            '{"n":{{batch}},"x":[{{#batch}}[{{#repeat 2}}0{{/repeat}}]{{/batch}}],"t":"{{words 30}}","b":"{{braces}}"}'
        )
        sent = self.last_sent(server, "/a/?v=1", "--body-file", self.write("body.json", body), "--batch", "3")
        self.assertEqual((sent["method"], sent["path"]), ("POST", "/a/?v=1"))
        self.assertEqual(sent["headers"]["Content-Type"], "application/json")
        first, last = (json.loads(each["body"]) for each in (server.requests()[0], sent))
        self.assertEqual((last["n"], last["x"], last["b"], len(last["t"].split())), (3, [[0, 0]] * 3, "{{", 30))
        self.assertNotEqual(first["t"], last["t"])

    def test_no_body_is_a_get_and_an_image_is_sent_as_it_is(self):
        server, image = self.serve(), b"\x89PNG\0{{batch\r\n\xff"
        self.assertEqual(self.last_sent(server, "/a")["method"], "GET")
        (self.folder / "cat.png").write_bytes(image)
        sent = self.last_sent(server, "/a", "--body-file", "cat.png", "--header", "Content-Type: image/png")
        self.assertEqual(sent["body"].encode("latin-1"), image)

    def test_kserve_tensors_come_from_the_metadata_or_the_flag(self):
        server = self.serve(inputs=[{"name": "x", "datatype": "FP32", "shape": [-1, 2, 3]}])
        flags = ("--preset", "kserve-v2", "--batch", "4")
        sent = self.last_sent(server, "", *flags, "--model", "iris")
        self.assertEqual((server.requests()[0]["path"], sent["path"]), ("/v2/models/iris", "/v2/models/iris/infer"))
        tensor = {"name": "x", "datatype": "FP32", "shape": [4, 2, 3], "data": [0.5] * 24}
        self.assertEqual(json.loads(sent["body"]), {"inputs": [tensor]})
        sent = self.last_sent(server, "/v2/models/m/infer", *flags, "--input", "ids:0:INT64:-1x2")
        tensor = {"name": "ids:0", "datatype": "INT64", "shape": [4, 2], "data": [1] * 8}
        self.assertEqual(json.loads(sent["body"]), {"inputs": [tensor]})

    def test_a_tensor_of_open_size_asks_for_the_flag(self):
        server = self.serve(inputs=[{"name": "ids", "datatype": "INT64", "shape": [-1, -1]}])
        self.assert_cannot_run(
            self.send(server.url, "--preset", "kserve-v2", "--model", "m"), "--input ids:INT64:-1x128"
        )

    def test_openai_presets(self):
        server, model = self.serve(), 'a "{{b}}"'
        flags = ("--model", model, "--batch", "2", "--prompt-words", "5", "--max-tokens", "7")
        for preset, given, path, shape, expected in (
            ("openai", "", "/v1/completions", lambda body: (len(body["prompt"]), body["max_tokens"]), (2, 7)),
            ("openai-chat", "/v1", "/v1/chat/completions", lambda body: (len(body["messages"]), body["n"]), (1, 2)),
            ("openai-embeddings", "/x/embeddings", "/x/embeddings", lambda body: len(set(body["input"])), 2),
        ):
            sent = self.last_sent(server, given, "--preset", preset, *flags)
            body = json.loads(sent["body"])
            self.assertEqual((sent["path"], body["model"], shape(body)), (path, model, expected))

    def test_an_answer_that_is_no_inference_is_a_failure(self):
        done = self.send(self.serve(answer={"error": "no model"}).url, "--preset", "openai", "--model", "m")
        self.assert_cannot_run(done, "the first request failed", 'HTTP 200 with no "choices"', "no model")

    def test_bad_flags_send_nothing(self):
        server = self.serve()
        for flags, words in (
            (("--body", '{\n "a": {{size}}}'), "--body:2:7: unknown placeholder"),
            (("--body", "{{#batch}}1"), "never closed"),
            (("--body", "{}", "--batch", "1,2"), "--batch would change nothing"),
            (("--body-file", "missing.json"), "missing.json"),
            (("--concurrency", "1,,2"), "--concurrency"),
            (("--concurrency", "0"), "--concurrency"),
            (("--rate", "nan"), "--rate"),
            (("--rate", "5", "--concurrency", "1,2"), "one number"),
            (("--duration", "soon"), "--duration"),
            (("--max-duration", "48h"), "--max-duration"),
            (("--max-errors", "90"), "--max-errors"),
            (("--declared", "8"), "such as 8Gi"),
            (("--workload", "web"), "NAMESPACE/NAME"),
            (("--preset", "openai"), "needs --model"),
            (("--header", "X-Key: a\r\nX-Other: b"), "line break"),
            (("--url", f"file://{self.folder}/.podfit.yaml"), "not an http"),
            (("--", "true"), "either --url, or a command"),
        ):
            with self.subTest(flags):
                self.assert_cannot_run(self.podfit("loadtest", "--url", server.url, *flags), words)
        self.assertEqual(server.requests(), [])


class Destinations(RequestTest):
    def test_a_redirect_is_not_followed(self):
        other = self.serve()
        self.assert_cannot_run(self.send(self.serve(fails_from=1, failure=307, location=other.url).url), "HTTP 307")
        self.assertEqual(other.requests(), [])

    def test_a_proxy_is_not_used(self):
        proxy, server = self.serve(), self.serve()
        self.environment |= dict.fromkeys(("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"), proxy.url)
        self.assertEqual(self.last_sent(server, "/a")["path"], "/a")
        self.assertEqual(proxy.requests(), [])

    def test_a_certificate_must_be_trusted(self):
        public, key = map(str, certificate("server"))
        server = self.serve(certificate=[public, key])
        self.assert_cannot_run(self.send(server.url), "certificate is not trusted")
        self.assertEqual(server.requests(), [])
        self.assertEqual(self.last_sent(server, "/a", "--ca-file", public)["path"], "/a")


class Secrets(RequestTest):
    def test_they_are_sent_and_never_shown_or_saved(self):
        self.write("token", "hush/hush1\n")
        basic = base64.b64encode(b"someone:hush5").decode()
        for login, flags, expected in (
            ("", ("--token-file", "token"), "Bearer hush/hush1"),
            ("", ("--header", "Authorization: Bearer hush/hush1"), "Bearer hush/hush1"),
            ("someone:hush5@", (), f"Basic {basic}"),
        ):
            for fails_from in (1, 2):
                server = self.serve(fails_from=fails_from)
                url = server.url.replace("//", f"//{login}") + "/a?key=hush2"
                outputs = ("--save", "load.json", "-o", "text", "-o", "json=report.json", "--max-requests", "3")
                done = self.send(url, *BODY, *flags, "--header", "Cookie: a=hush3; b=hush4", *outputs)
                headers = server.requests()[0]["headers"]
                self.assertEqual((headers["Authorization"], headers["Cookie"]), (expected, "a=hush3; b=hush4"))
                self.assertRegex(done.stderr, r"refused .*\*\*\*")
                shown = [done.stdout, done.stderr, *(each.read_text() for each in self.folder.glob("*.json"))]
                self.assertNotRegex("".join(shown), f"hush|{basic[:12]}")
        self.assertEqual(len(shown), 4)

    def test_a_mistyped_one_is_not_repeated(self):
        url = self.serve().url
        for flags in (
            ("--header", "Bearer hush"),
            ("--header", "Authorization:", "hush"),
            ("--url", f"{url}/?k=hush x"),
        ):
            done = self.send(url, *flags)
            self.assert_cannot_run(done)
            self.assertNotIn("hush", done.stderr)
