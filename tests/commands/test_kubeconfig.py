"""Finding a server in a kubeconfig, trusting it, and logging in."""

import base64
import json
import os
import pty
import shutil
import subprocess
import sys

from mock_api import TOKEN, LiveTest, MockProxy, certificate, failure, kubeconfig
from support import PROGRAM

V1 = "client.authentication.k8s.io/v1"
# It logs each call, and prints the next of the answers that it is given. The last one is repeated.
PLUGIN = f"""#!{sys.executable} -IS
import json, os, sys
with open("calls", "a+") as calls:
    calls.seek(0)
    count = len(calls.readlines())
    print(json.dumps({{"args": sys.argv[1:], "env": dict(os.environ), "terminal": os.isatty(0)}}), file=calls)
answers = json.load(open("answers"))
sys.stdout.write(answers[min(count, len(answers) - 1)])
sys.exit(int(os.environ.get("STATUS", 0)))
"""


def inline(path):
    return base64.b64encode(path.read_bytes()).decode()


def basic(login):
    return f"Basic {base64.b64encode(login.encode()).decode()}"


def credential(version=V1, **status):
    return json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status})


class FindingTest(LiveTest):
    def test_the_flag_wins_over_the_variable_and_that_over_the_home_folder(self):
        for name, token in ("flag", "one"), ("kubeconfig", "two"), ("home/.kube/config", "three"):
            self.write(name, kubeconfig(self.cluster(), {"token": token}))
        self.environment["HOME"] = str(self.folder / "home")
        self.saved("--kubeconfig", "flag")
        self.saved()
        self.environment["KUBECONFIG"] = ""
        self.saved()
        self.assertEqual(self.api.seen("Authorization"), ["Bearer one", "Bearer two", "Bearer three"])

    def test_in_a_list_the_first_file_supplies_the_whole_of_an_entry(self):
        self.write("empty", "")
        self.write("first", {"current-context": "b", "users": [{"name": "b", "user": {"token": "first"}}]})
        self.write("second", kubeconfig(self.cluster(), {"token": "a"}, "a"))
        self.write("third", kubeconfig(self.cluster(), {"token": "third", "as": "root"}, "b"))
        self.environment["KUBECONFIG"] = "missing::empty:first:second:third:first"
        self.saved()
        self.saved("--context", "a")
        self.assertEqual(self.api.seen("Authorization"), ["Bearer first", "Bearer a"])
        self.assertEqual(self.api.seen("Impersonate-User"), [None])

    def test_a_path_starts_at_the_file_that_holds_it(self):
        self.write("a/config", kubeconfig({"server": self.api.url, "certificate-authority": "ca"}, {}) | {"users": []})
        shutil.copy(self.api.authority, self.folder / "a/ca")
        self.write("b/config", {"users": [{"name": "test", "user": {"tokenFile": "../c/token"}}]})
        self.write("c/token", f"\ufeff{TOKEN}\r\n")
        self.environment["KUBECONFIG"] = "a/config:b/config"
        self.saved()
        self.assertEqual(self.api.seen("Authorization"), [f"Bearer {TOKEN}"])

    def test_no_configuration_points_to_snapshots(self):
        self.environment["KUBECONFIG"] = "missing"
        self.assert_refused("there is no kubeconfig at missing", "--cluster")
        self.assert_refused("absent: No such file", flags=("--kubeconfig", "absent"))

    def test_a_missing_context_lists_those_that_exist(self):
        self.assert_refused('there is no context "prod"', '--context can name "test"', flags=("--context", "prod"))
        self.write("kubeconfig", kubeconfig(self.cluster(), {}) | {"current-context": ""})
        self.assert_refused("there is no current-context", '"test"', "--cluster")

    def test_a_broken_file_is_located_and_never_quoted(self):
        for value, cause in [
            ("*s3cr3t", "this is not valid YAML or JSON"),
            ("!!int s3cr3t", "this is not valid YAML or JSON"),
            ('"s3cr3t', "this quote is never closed"),
            ("s3cr3t: more", 'unexpected ":"'),
            ("[s3cr3t]", "token must be a string"),
        ]:
            with self.subTest(value):
                config = kubeconfig(self.cluster(), {})
                head = "".join(f"{key}: {json.dumps(config[key])}\n" for key in ("clusters", "contexts"))
                self.write(
                    "kubeconfig", f"current-context: test\n{head}users:\n- name: test\n  user:\n    token: {value}"
                )
                self.assert_refused("kubeconfig:7:", cause)
        self.write("kubeconfig", '{"token": "a" s3cr3t"')
        self.assert_refused("kubeconfig:1:15: expected")
        self.write("kubeconfig", "s3cr3t")
        self.assert_refused("kubeconfig:1:1: this is not a kubeconfig")

    def test_faults_are_named_before_anything_is_sent(self):
        public, key = certificate("ann")
        run = {"apiVersion": V1, "command": "x", "interactiveMode": "Never"}
        for cluster, user, cause in [
            ({"server": ""}, {}, "this cluster has no server"),
            ({"server": "ftp://ann:s3cr3t@127.0.0.1"}, {}, "server must be an https:// or http:// URL"),
            ({"proxy-url": "http://ann:s3cr3t@[bad"}, {}, "proxy-url must be"),
            ({"proxy-url": "http://ann:x@s3cr3t.localhost/y@127.0.0.1"}, {}, "proxy-url must be"),
            ({"tls-server-name": "a/b"}, {}, "tls-server-name must be a host name"),
            ({"insecure-skip-tls-verify": True}, {}, "and a certificate authority cannot both be given"),
            ({"insecure-skip-tls-verify": "false"}, {}, "must be true or false"),
            ({"certificate-authority-data": inline(public)}, {}, "certificate-authority-data cannot both be given"),
            ({"certificate-authority": "kubeconfig"}, {}, "certificate-authority is not in PEM format"),
            ({}, {"client-certificate": str(public)}, "no client-key"),
            ({}, {"client-certificate": str(public), "client-key": "s3cr3t"}, "cannot read the client-key file"),
            ({}, {"client-certificate": str(public), "client-key-data": "s3cr3t!"}, "client-key-data must be base64"),
            ({}, {"client-certificate": str(key), "client-key": str(key)}, "certificate or its key cannot be used"),
            ({}, {"token": TOKEN, "username": "ann"}, "a token and a username cannot both be given"),
            ({}, {"token": f"{TOKEN}\r\nX: y"}, "the Authorization header would hold a line break"),
            ({}, {"tokenFile": TOKEN}, "there is no file at tokenFile"),
            ({}, {"as-groups": ["admins"]}, "name a user too"),
            ({}, {"exec": run | {"apiVersion": f"{V1}alpha1"}}, f"must be {V1} or {V1}beta1"),
            ({}, {"exec": run | {"interactiveMode": None}}, "must be Never, IfAvailable or Always"),
            ({}, {"auth-provider": {"name": "gcp", "config": {"access-token": TOKEN}}}, "gke-gcloud-auth-plugin"),
            ({}, {"auth-provider": {"name": "oidc", "config": {"refresh-token": TOKEN}}}, "there is no id-token"),
        ]:
            with self.subTest(cause):
                self.configure(cluster, user)
                self.assert_refused(cause)
        config = kubeconfig(self.cluster(), {})
        for change, cause in [
            ({"users": []}, 'there is no user "test"'),
            ({"clusters": None}, 'there is no cluster "test"'),
            ({"users": config["users"] * 2}, 'there is a second user "test"'),
        ]:
            with self.subTest(cause):
                self.write("kubeconfig", config | change)
                self.assert_refused(cause)
        self.assertEqual(self.api.requests, [])


class RouteTest(LiveTest):
    def test_an_unknown_certificate_is_refused_unless_the_kubeconfig_says_otherwise(self):
        for authority in str(certificate("other")[0]), None:
            self.configure({"certificate-authority": authority})
            self.assert_refused("its certificate is not trusted")
        self.assertEqual(self.api.requests, [])
        self.configure({"certificate-authority": None, "insecure-skip-tls-verify": True})
        self.assertEqual(self.saved(), ["n1"])

    def test_the_clusters_authority_replaces_the_systems(self):
        self.environment["SSL_CERT_FILE"] = str(self.api.authority)
        self.configure({"certificate-authority": None})
        self.assertEqual(self.saved(), ["n1"])
        self.configure({"certificate-authority": None, "certificate-authority-data": inline(certificate("other")[0])})
        self.assert_refused("its certificate is not trusted")

    def test_tls_server_name_is_asked_for_and_verified(self):
        self.api = self.serve(identity=("named", "DNS:api.localhost"))
        for name in None, "other.localhost":
            self.configure({"tls-server-name": name})
            self.assert_refused("its certificate is not trusted")
        names = set()
        self.api.tls.sni_callback = lambda _socket, name, _context: names.add(name)
        self.configure({"tls-server-name": "api.localhost"})
        self.assertEqual(self.saved(), ["n1"])
        self.assertEqual((names, self.api.seen("Host")), ({"api.localhost"}, [f"127.0.0.1:{self.api.port}"]))

    def test_a_server_may_have_a_path(self):
        self.api = self.serve(prefix="/k8s/clusters/c-1")
        self.configure({"server": f"{self.api.url}/"})
        self.assertEqual(self.saved(), ["n1"])

    def test_plain_http_gets_no_credential(self):
        self.api = self.serve(identity=None)
        self.configure({"server": f"http://ann:s3cr3t@127.0.0.1:{self.api.port}"})
        self.assertEqual(self.saved(), ["n1"])
        self.assertEqual(self.api.seen("Authorization"), [None])

    def test_proxy_url_gets_its_own_login_and_never_the_token(self):
        self.api = self.serve(identity=("named", "DNS:api.localhost"))
        proxy = self.enterContext(MockProxy(self.api))
        self.environment["no_proxy"] = "*"
        self.configure({"proxy-url": f"http://ann:s3cr3t@%2F@{proxy.address}", "tls-server-name": "api.localhost"})
        self.assertEqual(self.saved(), ["n1"])
        ((target, headers),) = proxy.requests
        self.assertEqual(target, f"127.0.0.1:{self.api.port}")
        self.assertEqual((headers["Proxy-Authorization"], headers["Authorization"]), (basic("ann:s3cr3t@/"), None))
        self.assertEqual(self.api.seen("Proxy-Authorization"), [None])
        proxy.status = 407
        self.assert_refused(f"through http://{proxy.address}", "the proxy answered 407")

    def test_the_environments_proxy_is_for_all_but_loopback(self):
        proxy = self.enterContext(MockProxy(self.api))
        self.environment |= {"HTTPS_PROXY": proxy.address, "ALL_PROXY": proxy.address}
        self.saved()
        self.assertEqual(proxy.requests, [])
        # To Go this name is not loopback, and to libcurl it is: even without the proxy, nothing would leave.
        self.configure({"server": f"https://api.localhost:{self.api.port}", "tls-server-name": "127.0.0.1"})
        self.saved()
        self.assertEqual([target for target, _ in proxy.requests], [f"api.localhost:{self.api.port}"])

    def test_ambient_settings_are_ignored(self):
        self.write(".netrc", "default login ann password s3cr3t\n")
        self.environment |= {"HOME": str(self.folder), "SSLKEYLOGFILE": str(self.folder / "keys")}
        self.configure(user={})
        self.saved()
        self.assertEqual(self.api.seen("Authorization"), [None])
        self.assertFalse((self.folder / "keys").exists())


class LoginTest(LiveTest):
    def test_each_kind_of_header(self):
        self.write("token", "from-file\n")
        for user, header in [
            ({"token": "stale", "tokenFile": "token"}, "Bearer from-file"),
            ({"token": TOKEN, "tokenFile": "missing"}, f"Bearer {TOKEN}"),
            ({"username": "ann", "password": "s3cr3t:pw"}, basic("ann:s3cr3t:pw")),
            ({"auth-provider": {"name": "oidc", "config": {"id-token": TOKEN}}}, f"Bearer {TOKEN}"),
        ]:
            with self.subTest(header):
                self.api.requests.clear()
                self.configure(user=user)
                self.saved()
                self.assertEqual(self.api.seen("Authorization"), [header])

    def test_an_inline_client_certificate(self):
        public, key = certificate("ann")
        self.api.accept_certificates("ann")
        self.configure(user={"client-certificate-data": inline(public), "client-key-data": inline(key)})
        self.saved()
        self.assertEqual({each.certificate_name for each in self.api.requests}, {"ann"})

    def test_a_token_file_is_read_again_when_its_token_is_refused(self):
        def rotate(request):
            self.write("token", "new")
            return failure(401) if request.headers["Authorization"] == "Bearer old" else None

        self.write("token", "old")
        self.api.intercept = rotate
        self.configure(user={"tokenFile": "token"})
        self.saved()
        self.assertEqual(self.api.seen("Authorization"), ["Bearer old", "Bearer new"])

    def test_a_refused_token_is_not_sent_again(self):
        self.api.intercept = lambda _: failure(401, f"{TOKEN} is not valid")
        self.assert_refused("the login was refused", "context test", "may have expired")
        self.assertEqual(len(self.api.requests), 1)

    def test_impersonation_comes_from_the_kubeconfig_or_the_flags(self):
        def sent():
            return [(key, value) for key, value in self.api.requests[-1].headers.items() if "Impersonate" in key]

        self.configure(user={"as": "ann", "as-uid": "7", "as-groups": ["a", "b"], "as-user-extra": {"x.io/k": ["v"]}})
        uid, extra = ("Impersonate-Uid", "7"), ("Impersonate-Extra-x.io%2Fk", "v")
        self.saved()
        groups = [("Impersonate-Group", "a"), ("Impersonate-Group", "b")]
        self.assertEqual(sent(), [("Impersonate-User", "ann"), uid, *groups, extra])
        self.saved("--as", "bob", "--as-group", "c")
        self.assertEqual(sent(), [("Impersonate-User", "bob"), uid, ("Impersonate-Group", "c"), extra])
        self.assert_refused("Impersonate-User header would hold a line break", flags=("--as", "bob\nX: y"))


class PluginTest(LiveTest):
    def use_plugin(self, *answers, cluster=None, **fields):
        (self.folder / self.write("bin/plugin", PLUGIN)).chmod(0o755)
        self.write("answers", json.dumps(answers))
        self.write("calls", "")
        run = {"apiVersion": V1, "command": "bin/plugin", "interactiveMode": "IfAvailable"}
        self.configure(cluster, {"exec": run | fields})

    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().splitlines()]

    def test_it_is_run_once_with_its_arguments_and_environment(self):
        extension = {"name": "client.authentication.k8s.io/exec", "extension": {"audience": "x"}}
        self.use_plugin(
            credential(token=TOKEN, expirationTimestamp="2999-01-01T00:00:00.5-08:00"),
            cluster={"extensions": [extension]},
            args=["a b", "$(c);", ""],
            env=[{"name": "TERM", "value": "replaced"}],
            provideClusterInfo=True,
        )
        self.saved()
        (call,) = self.calls()
        self.assertEqual(self.api.seen("Authorization"), [f"Bearer {TOKEN}"])
        self.assertEqual(call["args"], ["a b", "$(c);", ""])
        self.assertEqual((call["env"]["TERM"], call["env"]["PATH"]), ("replaced", self.environment["PATH"]))
        cluster = {"server": self.api.url, "certificate-authority-data": inline(self.api.authority)}
        spec = {"interactive": False, "cluster": cluster | {"config": {"audience": "x"}}}
        self.assertEqual(
            json.loads(call["env"]["KUBERNETES_EXEC_INFO"]), {"apiVersion": V1, "kind": "ExecCredential", "spec": spec}
        )

    def test_v1beta1_is_found_on_the_path_and_needs_no_mode(self):
        self.environment["PATH"] += f":{self.folder}/bin"
        beta = f"{V1}beta1"
        self.use_plugin(credential(beta, token=TOKEN), apiVersion=beta, command="plugin", interactiveMode=None)
        self.saved()
        self.assertEqual(json.loads(self.calls()[0]["env"]["KUBERNETES_EXEC_INFO"])["spec"], {"interactive": False})

    def test_it_is_run_again_on_expiry(self):
        self.use_plugin(credential(token="old", expirationTimestamp="2001-01-01T00:00:00Z"), credential(token="new"))
        self.saved()
        self.assertEqual((self.api.seen("Authorization"), len(self.calls())), (["Bearer old", "Bearer new"], 2))

    def test_a_renewed_certificate_gets_a_new_connection(self):
        def issued(name, **more):
            public, key = certificate(name)
            return credential(clientCertificateData=public.read_text(), clientKeyData=key.read_text(), **more)

        self.api.accept_certificates("ann", "bob")
        self.use_plugin(issued("ann", expirationTimestamp="2001-01-01T00:00:00Z"), issued("bob"))
        self.saved()
        self.assertEqual([each.certificate_name for each in self.api.requests[:3]], ["ann", "bob", "bob"])

    def test_it_is_run_again_once_when_the_login_is_refused(self):
        self.api.intercept = lambda request: failure(401) if request.headers["Authorization"] == "Bearer old" else None
        self.use_plugin(credential(token="old"), credential(token="new"))
        self.assertEqual(self.saved(), ["n1"])
        self.use_plugin(credential(token="old"))
        self.assert_refused("the login was refused", "log in again")
        self.assertEqual(len(self.calls()), 2)

    def test_it_gets_the_terminal_unless_its_mode_is_never(self):
        for mode, expected in ("Always", True), ("IfAvailable", True), ("Never", False):
            self.use_plugin(credential(token=TOKEN), interactiveMode=mode)
            ours, theirs = pty.openpty()
            command = [PROGRAM, "snapshot", "saved.json"]
            subprocess.run(
                command, stdin=theirs, capture_output=True, cwd=self.folder, env=self.environment, check=True
            )
            os.close(ours)
            os.close(theirs)
            (call,) = self.calls()
            told = json.loads(call["env"]["KUBERNETES_EXEC_INFO"])["spec"]["interactive"]
            self.assertEqual((call["terminal"], told), (expected, expected), mode)

    def test_its_faults_are_named_and_its_output_is_not_shown(self):
        good = credential(token=TOKEN)
        for answer, fields, cause in [
            (good, {"command": "absent-plugin", "installHint": "Get it\nhere."}, "was not found: Get it here."),
            (good, {"command": "./answers"}, "could not be started: Permission denied"),
            (good, {"env": [{"name": "STATUS", "value": "3"}], "args": [TOKEN]}, "exited with status 3"),
            (good, {"interactiveMode": "Always"}, "standard input is not a terminal"),
            (TOKEN, {}, "did not print an ExecCredential"),
            (good[:-2], {}, "did not print an ExecCredential"),
            (TOKEN * 100_000, {}, "wrote more than"),
            (credential(f"{V1}beta1", token=TOKEN), {}, "did not answer in the kubeconfig's apiVersion"),
            (credential(), {}, "gave no token and no certificate"),
            (credential(clientKeyData=TOKEN), {}, "gave only one of a certificate and its key"),
            (credential(token=TOKEN, expirationTimestamp=TOKEN), {}, "not an RFC 3339 time"),
        ]:
            with self.subTest(cause):
                self.use_plugin(answer, **fields)
                self.assert_refused("the credential plugin", cause)
        self.assertEqual(self.api.requests, [])
