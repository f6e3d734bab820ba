"""Builders for the objects of Argo CD and Flux, and a way to see which targets a run had."""

import json

from support import CommandTest, deployment, make

URL = "https://git.example.com/team/platform.git"


def app(name, **fields):
    """A Deployment that names no namespace."""
    manifest = deployment(name, **fields)
    return {**manifest, "metadata": {"name": name}}


def application(name, path=None, url=URL, cluster="in-cluster", spec=None, **source):
    body = {"source": {"repoURL": url, "path": path, **source}, "destination": {"name": cluster, "namespace": name}}
    return make("argoproj.io/v1alpha1", "Application", name, "argocd", spec={**body, **(spec or {})})


def application_set(generators, name, path, **spec):
    template = {"metadata": {"name": name}, "spec": application(name, path)["spec"]}
    body = {"generators": generators, "template": template, **spec}
    return make("argoproj.io/v1alpha1", "ApplicationSet", "set", "argocd", spec=body)


def flux_kustomization(name, path, source="GitRepository", **spec):
    body = {"path": path, "prune": True, "sourceRef": {"kind": source, "name": "flux-system"}, **spec}
    return make("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, "flux-system", spec=body)


def helm_release(name, chart, source="GitRepository", **spec):
    body = {"chart": {"spec": {"chart": chart, "sourceRef": {"kind": source, "name": "charts"}}}, **spec}
    return make("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, "apps", spec=body)


class TargetTest(CommandTest):
    def run_check(self, *arguments):
        self.last = self.report(*arguments, "--explain")
        self.data = json.loads((self.folder / "report.json").read_bytes())
        (self.folder / "report.json").unlink()

    def targets(self, *arguments):
        """Each target's workloads as namespace/name, or None if it was not evaluated."""
        self.run_check(*arguments)
        found = {each["name"]: [] if each["state"] == "checked" else None for each in self.data["targets"]}
        for each in self.data["workloads"]:
            found[each["target"]].append(f"{each['namespace']}/{each['name']}")
        return found

    def only_workload(self, *arguments):
        self.run_check(*arguments)
        (only,) = self.data["workloads"]
        return only

    def assert_refuses(self, arguments, *words):
        self.assert_cannot_run(self.podfit("check", *arguments), *words)
