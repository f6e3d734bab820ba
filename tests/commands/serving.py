"""Builders for KServe's and Knative's objects."""

import json

from support import bound, make, owned

MODE = "serving.kserve.io/deploymentMode"


def sized(cpu, memory="1Gi"):
    return {"requests": {"cpu": cpu, "memory": memory}, "limits": {"cpu": cpu, "memory": memory}}


def runtime(name="sklearn", cpu="1", namespace=None, priority=1, image="sklearn:1", **spec):
    container = {"name": "kserve-container", "image": image, "args": ["--name={{.Name}}"], "resources": sized(cpu)}
    formats = [{"name": "sklearn", "version": "1", "autoSelect": True, "priority": priority}]
    kind = "ServingRuntime" if namespace else "ClusterServingRuntime"
    body = {"supportedModelFormats": formats, "containers": [container], **spec}
    return make("serving.kserve.io/v1alpha1", kind, name, namespace, spec=body)


def service(name="iris", mode="Standard", model=None, spec=None, **predictor):
    """An InferenceService. With `model=False`, its predictor has only what is given."""
    if model is not False:
        predictor["model"] = {"modelFormat": {"name": "sklearn"}, "storageUri": "s3://models/iris", **(model or {})}
    body = {"predictor": predictor, **(spec or {})}
    return make(
        "serving.kserve.io/v1beta1", "InferenceService", name, "default", None, mode and {MODE: mode}, spec=body
    )


def kserve_config(**sections):
    data = {key: value if isinstance(value, str) else json.dumps(value) for key, value in sections.items()}
    return make("v1", "ConfigMap", "inferenceservice-config", "models-system", data=data)


def knative_config(name, data, namespace="knative-serving"):
    return make("v1", "ConfigMap", f"config-{name}", namespace, data=data)


def running(name, labels, spec, count, selected=None):
    """A Deployment as an operator has written it, with its ReplicaSet and its pods on n1."""
    hashed = {**labels, "pod-template-hash": "old"}

    def controller(kind, its_name, its_labels):
        template = {"metadata": {"labels": its_labels}, "spec": spec}
        body = {"replicas": count, "selector": {"matchLabels": selected or its_labels}, "template": template}
        return make("apps/v1", kind, its_name, "default", its_labels, spec=body)

    pods = [bound(make("v1", "Pod", f"{name}-old-{index}", "default", hashed, spec=spec)) for index in range(count)]
    return [
        controller("Deployment", name, labels),
        owned(controller("ReplicaSet", f"{name}-old", hashed), "Deployment", name),
        *(owned(each, "ReplicaSet", f"{name}-old") for each in pods),
    ]


def live_revision(name, generation, container, count):
    revision = f"{name}-{generation:05}"
    labels = {"serving.knative.dev/service": name, "serving.knative.dev/revision": revision}
    proxy = {"name": "queue-proxy", "image": "queue", "resources": {"requests": {"cpu": "25m"}}}
    return running(f"{revision}-deployment", labels, {"containers": [container, proxy]}, count)
