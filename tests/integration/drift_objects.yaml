# Objects that the server fills in or respells. test_drift.py applies them beside valid_objects.yaml.
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, labels: {}, annotations: null, creationTimestamp: null}
data: {mode: fast, empty: ""}
binaryData: {blob: AAEC}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: runner}
imagePullSecrets: [{name: registry}]
---
apiVersion: v1
kind: Service
metadata: {name: dns}
spec:
  type: LoadBalancer
  clusterIP: ""
  externalTrafficPolicy: Local
  selector: {app: dns}
  ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}]
---
apiVersion: v1
kind: Pod
metadata: {name: bare, labels: {app: bare}}
spec:
  serviceAccountName: runner
  tolerations: [{key: spot, operator: Exists}]
  topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}, matchLabelKeys: [app]}
  initContainers: [{name: setup, image: setup, resources: {}}]
  containers:
    - name: main
      image: app:1
      args: []
      env: [{name: EMPTY, value: ""}]
      resources: {limits: {cpu: 1000m, memory: 1073741824}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: store}
spec:
  selector: {matchLabels: {app: store}}
  template:
    metadata: {labels: {app: store}, creationTimestamp: null}
    spec: {serviceAccountName: runner, containers: [{name: main, image: store:1, resources: {requests: {cpu: 0.5}}}]}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: once:1}]}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: old}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: old}, maxReplicas: 3, targetCPUUtilizationPercentage: 50}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: plain}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: plain}
  maxReplicas: 3
  behavior: {scaleDown: {stabilizationWindowSeconds: 60}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: queue}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: queue}
  maxReplicas: 3
  metrics:
    - {type: External, external: {metric: {name: jobs}, target: {type: Value, value: 1000}}}
    - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1024Mi}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: fence}
spec:
  podSelector: {matchLabels: {}}
  ingress: []
  egress: [{ports: [{port: 53}], to: [{namespaceSelector: {}}]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: front}
spec:
  tls: []
  rules: [{host: "", http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: dns, port: {number: 53}}}}]}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules: [{apiGroups: [""], resources: [pods], resourceNames: [], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {kind: Role, name: reader}
subjects: [{kind: Group, name: readers}, {kind: ServiceAccount, name: runner, apiGroup: ""}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: never-called}
webhooks:
  - name: none.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: default, name: none}, caBundle: ""}
    rules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [none]}]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disks.example.com}
spec: {}
---
apiVersion: v1
kind: Node
metadata: {name: declared, labels: {pool: a}}
spec: {unschedulable: false, taints: [{key: reserved, effect: NoSchedule}]}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: plain}
spec:
  colour: red
  parts: [{id: a}, {id: b, weight: 2.0}]
  steps: [{run: first}]
