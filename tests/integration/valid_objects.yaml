# Valid objects that set many fields. test_validation.py spoils them one value at a time.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {app: web}, annotations: {example.com/Note: any text}}
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 60
  revisionHistoryLimit: 3
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [front]}]}
  template:
    metadata: {labels: {app: web, tier: front}, annotations: {controller.kubernetes.io/pod-deletion-cost: "3"}}
    spec:
      restartPolicy: Always
      terminationGracePeriodSeconds: 20
      serviceAccountName: web
      priorityClassName: high
      runtimeClassName: sandbox
      preemptionPolicy: Never
      hostname: web
      subdomain: front
      hostUsers: false
      os: {name: linux}
      dnsPolicy: None
      dnsConfig: {nameservers: [192.0.2.1], searches: [example.com], options: [{name: ndots, value: "2"}]}
      hostAliases: [{ip: 192.0.2.2, hostnames: [db.example.com]}]
      readinessGates: [{conditionType: example.com/ready}]
      schedulingGates: [{name: example.com/gate}]
      resourceClaims: [{name: card, resourceClaimTemplateName: cards}]
      securityContext:
        runAsUser: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        supplementalGroups: [5]
        supplementalGroupsPolicy: Strict
        seLinuxChangePolicy: Recursive
        sysctls: [{name: net.core.somaxconn, value: "1024"}]
        seccompProfile: {type: Localhost, localhostProfile: web.json}
      initContainers:
        - {name: setup, image: "busybox:1", resources: {limits: {cpu: 1}}}
        - {name: proxy, image: proxy, restartPolicy: Always, startupProbe: {tcpSocket: {port: 15000}}}
      containers:
        - name: web
          image: example.com/web:latest
          imagePullPolicy: Never
          terminationMessagePolicy: FallbackToLogsOnError
          args: [--verbose]
          ports: [{name: http, containerPort: 80, hostPort: 8080, protocol: TCP}, {name: admin, containerPort: 81}]
          envFrom: [{prefix: A_, configMapRef: {name: settings}}]
          env:
            - {name: A, value: b}
            - {name: B, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: status.podIP}}}
            - {name: C, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
            - {name: D, valueFrom: {secretKeyRef: {name: keys, key: token}}}
          resources:
            limits: {cpu: 1.5, memory: 1.5Gi, nvidia.com/gpu: 1, hugepages-2Mi: 4Mi}
            requests: {cpu: 250m, memory: 1Gi, nvidia.com/gpu: 1}
            claims: [{name: card}]
          resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
          livenessProbe:
            httpGet: {port: http, path: /live, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: live}]}
            successThreshold: 1
            periodSeconds: 5
            terminationGracePeriodSeconds: 5
          readinessProbe: {grpc: {port: 81}, initialDelaySeconds: 2}
          lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 5}}}
          securityContext:
            allowPrivilegeEscalation: false
            privileged: false
            runAsGroup: 5
            procMount: Unmasked
            capabilities: {add: [NET_ADMIN]}
            appArmorProfile: {type: Localhost, localhostProfile: web}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  minReadySeconds: 1
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      restartPolicy: Always
      hostNetwork: true
      hostPID: true
      shareProcessNamespace: false
      hostUsers: true
      containers:
        - name: agent
          image: agent
          ports: [{containerPort: 9100, hostPort: 9100}]
          volumeMounts:
            - {name: host, mountPath: /host, readOnly: true, recursiveReadOnly: Enabled, mountPropagation: None}
            - {name: settings, mountPath: /etc/agent, subPath: agent}
          volumeDevices: [{name: disk, devicePath: /dev/disk}]
      volumes:
        - {name: host, hostPath: {path: /, type: Directory}}
        - {name: settings, configMap: {name: settings, defaultMode: 256, items: [{key: a, path: a, mode: 256}]}}
        - {name: disk, persistentVolumeClaim: {claimName: disk}}
        - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
        - {name: keys, secret: {secretName: keys}}
        - {name: share, nfs: {server: nfs, path: /share}}
        - {name: store, csi: {driver: example.com}}
        - {name: about, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: "metadata.labels['app']"}}]}}
        - name: all
          projected:
            sources:
              - serviceAccountToken: {path: token, expirationSeconds: 600}
              - secret: {name: keys, items: [{key: a, path: a}]}
              - downwardAPI: {items: [{path: cpu, resourceFieldRef: {containerName: agent, resource: limits.cpu}}]}
        - name: own
          ephemeral:
            volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: placed, labels: {app: placed, hash: a1}}
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 100
  automountServiceAccountToken: false
  resources: {limits: {cpu: 2, memory: 1Gi}, requests: {cpu: 1}}
  containers: [{name: main, image: main, resources: {limits: {cpu: 1}, requests: {memory: 64Mi}}}]
  nodeSelector: {disk: ssd}
  tolerations:
    - {key: gpu, operator: Equal, value: a100, effect: NoExecute, tolerationSeconds: 5}
    - {operator: Exists}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: zone
      whenUnsatisfiable: DoNotSchedule
      minDomains: 2
      nodeTaintsPolicy: Honor
      labelSelector: {matchLabels: {app: placed}}
      matchLabelKeys: [hash]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: cores, operator: Gt, values: ["4"]}, {key: spot, operator: DoesNotExist}]
            matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 5, preference: {matchExpressions: [{key: zone, operator: In, values: [a]}]}}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm:
            topologyKey: zone
            namespaces: [other]
            namespaceSelector: {matchLabels: {team: a}}
            labelSelector: {matchExpressions: [{key: app, operator: Exists}]}
            matchLabelKeys: [hash]
            mismatchLabelKeys: [tenant]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  serviceName: db
  minReadySeconds: 1
  revisionHistoryLimit: 2
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1, maxUnavailable: 1}}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {restartPolicy: Always, containers: [{name: db, image: db, volumeMounts: [{name: data, mountPath: /data}]}]}
  volumeClaimTemplates:
    - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: set}
spec:
  replicas: 1
  selector: {matchLabels: {app: set}}
  template: {metadata: {labels: {app: set}}, spec: {restartPolicy: Always, containers: [{name: a, image: a}]}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: old}
spec:
  replicas: 1
  selector: {app: old}
  template: {metadata: {labels: {app: old}}, spec: {restartPolicy: Always, containers: [{name: a, image: a}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 60
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - {action: FailIndex, onExitCodes: {containerName: a, operator: In, values: [2, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
  template: {metadata: {labels: {app: train}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: manual}
spec:
  manualSelector: true
  suspend: true
  completions: 2
  backoffLimit: 2
  selector: {matchLabels: {app: manual}}
  template:
    metadata: {labels: {app: manual}}
    spec: {restartPolicy: OnFailure, nodeSelector: {disk: ssd}, containers: [{name: a, image: a}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "*/5 1-3,7 ? JAN mon-fri"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 30
  failedJobsHistoryLimit: 2
  jobTemplate: {spec: {backoffLimit: 1, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits}
spec:
  limits:
    - type: Container
      min: {cpu: 100m}
      max: {cpu: 2, nvidia.com/gpu: 1}
      default: {cpu: 1}
      defaultRequest: {cpu: 200m, nvidia.com/gpu: 1}
      maxLimitRequestRatio: {cpu: 10}
    - {type: Pod, max: {memory: 4Gi}}
    - {type: PersistentVolumeClaim, max: {storage: 10Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: quota}
spec:
  hard: {pods: 10, requests.cpu: 0.5, requests.nvidia.com/gpu: 2, count/jobs.batch: 5}
  scopes: [NotBestEffort, Terminating]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: disk}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  volumeMode: Block
  storageClassName: fast
  selector: {matchLabels: {disk: ssd}}
  resources: {requests: {storage: 2Gi}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: validation-high}
value: 1000
preemptionPolicy: Never
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: validation-fast}
provisioner: example.com/disks
parameters: {type: ssd}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: validation-sandbox}
handler: runsc
overhead: {podFixed: {cpu: 250m}}
scheduling: {nodeSelector: {sandbox: "true"}}
