#include "model/schema_table.hpp"

namespace podfit::schema {

// A struct starts in the first column, under the name that the server's messages give it. Its fields follow:
//
//   name:type     str (the default), bool, int, long, quantity, intstr, time, any or a struct, as T, [T] or {T};
//                 *T keeps its zero value, where T takes it for unset
//   @key          apply merges the list by this key (a bare @: by value); other lists are replaced
//   ^  #          apply keeps only the members that the manifest names; apply replaces the whole struct
//   ?             behind a feature gate that is off: accepted and dropped
//   =value        the default
//   !             required
//   ~format       see validation/formats.cpp, or ~(A|B) for a choice; ~~ checks an unset field too
//   +Struct       all the fields of an earlier struct
std::string_view table_text() {
  return R"table(
Object apiVersion kind metadata:ObjectMeta
Pod +Object spec:PodSpec status:any
ObjectMeta name generateName namespace selfLink uid resourceVersion generation:long creationTimestamp:time
  deletionTimestamp:*time deletionGracePeriodSeconds:*long labels:{str} annotations:{str}
  ownerReferences:[OwnerReference]@uid finalizers:[str]@ managedFields:[ManagedFieldsEntry]
OwnerReference apiVersion kind name uid controller:*bool blockOwnerDeletion:*bool
ManagedFieldsEntry manager operation apiVersion time:*time fieldsType fieldsV1:*any subresource
PodSpec volumes:[Volume]@name^ initContainers:[Container]@name containers:[Container]@name!
  ephemeralContainers:[EphemeralContainer]@name restartPolicy=Always~(Always|OnFailure|Never)
  terminationGracePeriodSeconds:*long=30 activeDeadlineSeconds:*long~deadline
  dnsPolicy=ClusterFirst~(ClusterFirstWithHostNet|ClusterFirst|Default|None) nodeSelector:{str}~labels
  serviceAccountName~subdomain serviceAccount automountServiceAccountToken:*bool nodeName~subdomain hostNetwork:bool
  hostPID:bool hostIPC:bool shareProcessNamespace:*bool securityContext:*PodSecurityContext={}
  imagePullSecrets:[LocalObjectReference]@name hostname~label subdomain~label affinity:*Affinity
  schedulerName=default-scheduler tolerations:[Toleration] hostAliases:[HostAlias]@ip priorityClassName~subdomain
  priority:*int dnsConfig:*PodDNSConfig readinessGates:[PodReadinessGate] runtimeClassName:*str~subdomain
  enableServiceLinks:*bool preemptionPolicy:*str~(PreemptLowerPriority|Never) overhead:{quantity}
  topologySpreadConstraints:[TopologySpreadConstraint]@topologyKey setHostnameAsFQDN:*bool os:*PodOS hostUsers:*bool
  schedulingGates:[PodSchedulingGate]@name resourceClaims:[PodResourceClaim]@name^ resources:*ResourceRequirements
  hostnameOverride:*str?

Volume name!~label hostPath:*HostPathVolumeSource emptyDir:*EmptyDirVolumeSource
  gcePersistentDisk:*GCEPersistentDiskVolumeSource awsElasticBlockStore:*AWSElasticBlockStoreVolumeSource
  gitRepo:*GitRepoVolumeSource secret:*SecretVolumeSource nfs:*NFSVolumeSource iscsi:*ISCSIVolumeSource
  glusterfs:*GlusterfsVolumeSource persistentVolumeClaim:*PersistentVolumeClaimVolumeSource rbd:*RBDVolumeSource
  flexVolume:*FlexVolumeSource cinder:*CinderVolumeSource cephfs:*CephFSVolumeSource flocker:*FlockerVolumeSource
  downwardAPI:*DownwardAPIVolumeSource fc:*FCVolumeSource azureFile:*AzureFileVolumeSource
  configMap:*ConfigMapVolumeSource vsphereVolume:*VsphereVirtualDiskVolumeSource quobyte:*QuobyteVolumeSource
  azureDisk:*AzureDiskVolumeSource photonPersistentDisk:*PhotonPersistentDiskVolumeSource
  projected:*ProjectedVolumeSource portworxVolume:*PortworxVolumeSource scaleIO:*ScaleIOVolumeSource
  storageos:*StorageOSVolumeSource csi:*CSIVolumeSource ephemeral:*EphemeralVolumeSource image:*ImageVolumeSource
HostPathVolumeSource path!~noBacksteps
  type:*str=~(|BlockDevice|CharDevice|Directory|DirectoryOrCreate|File|FileOrCreate|Socket)
EmptyDirVolumeSource medium sizeLimit:*quantity
GCEPersistentDiskVolumeSource pdName! fsType partition:int readOnly:bool
AWSElasticBlockStoreVolumeSource volumeID! fsType partition:int readOnly:bool
GitRepoVolumeSource repository! revision directory~relativePath
SecretVolumeSource secretName! items:[KeyToPath] defaultMode:*int=420~mode optional:*bool
KeyToPath key! path!~projectedPath mode:*int~mode
NFSVolumeSource server! path!~~absolutePath readOnly:bool
ISCSIVolumeSource targetPortal! iqn! lun:int iscsiInterface=default fsType readOnly:bool portals:[str]
  chapAuthDiscovery:bool chapAuthSession:bool secretRef:*LocalObjectReference initiatorName:*str
LocalObjectReference name
GlusterfsVolumeSource endpoints! path! readOnly:bool
PersistentVolumeClaimVolumeSource claimName! readOnly:bool
RBDVolumeSource monitors:[str]! image! fsType pool=rbd user=admin keyring=/etc/ceph/keyring
  secretRef:*LocalObjectReference readOnly:bool
FlexVolumeSource driver! fsType secretRef:*LocalObjectReference readOnly:bool options:{str}
CinderVolumeSource volumeID! fsType readOnly:bool secretRef:*LocalObjectReference
CephFSVolumeSource monitors:[str]! path user secretFile secretRef:*LocalObjectReference readOnly:bool
FlockerVolumeSource datasetName datasetUUID
DownwardAPIVolumeSource items:[DownwardAPIVolumeFile] defaultMode:*int=420~mode
DownwardAPIVolumeFile path fieldRef:*ObjectFieldSelector resourceFieldRef:*ResourceFieldSelector mode:*int
ObjectFieldSelector apiVersion=v1 fieldPath
ResourceFieldSelector containerName resource divisor:quantity
FCVolumeSource targetWWNs:[str] lun:*int fsType readOnly:bool wwids:[str]
AzureFileVolumeSource secretName! shareName! readOnly:bool
ConfigMapVolumeSource name! items:[KeyToPath] defaultMode:*int=420~mode optional:*bool
VsphereVirtualDiskVolumeSource volumePath! fsType storagePolicyName storagePolicyID
QuobyteVolumeSource registry volume readOnly:bool user group tenant
AzureDiskVolumeSource diskName! diskURI! cachingMode:*str=ReadWrite fsType:*str=ext4 readOnly:*bool=false
  kind:*str=Shared
PhotonPersistentDiskVolumeSource pdID! fsType
ProjectedVolumeSource sources:[VolumeProjection] defaultMode:*int=420~mode
VolumeProjection secret:*SecretProjection downwardAPI:*DownwardAPIProjection configMap:*ConfigMapProjection
  serviceAccountToken:*ServiceAccountTokenProjection clusterTrustBundle:*ClusterTrustBundleProjection?
  podCertificate:*PodCertificateProjection?
SecretProjection name! items:[KeyToPath] optional:*bool
DownwardAPIProjection items:[DownwardAPIVolumeFile]
ConfigMapProjection name! items:[KeyToPath] optional:*bool
ServiceAccountTokenProjection audience expirationSeconds:*long=3600 path
ClusterTrustBundleProjection name:*str signerName:*str labelSelector:*LabelSelector optional:*bool path
LabelSelector matchLabels:{str}~labels matchExpressions:[LabelSelectorRequirement]
LabelSelectorRequirement key~~qualified operator values:[str]~labelValue
PodCertificateProjection signerName keyType maxExpirationSeconds:*int credentialBundlePath keyPath certificateChainPath
PortworxVolumeSource volumeID! fsType readOnly:bool
ScaleIOVolumeSource gateway system secretRef:*LocalObjectReference sslEnabled:bool protectionDomain storagePool
  storageMode=ThinProvisioned volumeName fsType=xfs readOnly:bool
StorageOSVolumeSource volumeName volumeNamespace fsType readOnly:bool secretRef:*LocalObjectReference
CSIVolumeSource driver!~~driver readOnly:*bool fsType:*str volumeAttributes:{str}
  nodePublishSecretRef:*LocalObjectReference
EphemeralVolumeSource volumeClaimTemplate:*PersistentVolumeClaimTemplate!
PersistentVolumeClaimTemplate metadata:ObjectMeta spec:PersistentVolumeClaimSpec
PersistentVolumeClaimSpec accessModes:[str] selector:*LabelSelector resources:VolumeResourceRequirements volumeName
  storageClassName:*str~className volumeMode:*str=Filesystem~(Block|Filesystem) dataSource:*TypedLocalObjectReference
  dataSourceRef:*TypedObjectReference volumeAttributesClassName:*str~className
VolumeResourceRequirements limits:{quantity} requests:{quantity}
TypedLocalObjectReference apiGroup:*str kind name
TypedObjectReference apiGroup:*str kind name namespace:*str
ImageVolumeSource reference pullPolicy

Container name!~label image! command:[str] args:[str] workingDir ports:[ContainerPort]@containerPort
  envFrom:[EnvFromSource] env:[EnvVar]@name resources:ResourceRequirements resizePolicy:[ContainerResizePolicy]
  restartPolicy:*str restartPolicyRules:[ContainerRestartRule]? volumeMounts:[VolumeMount]@mountPath
  volumeDevices:[VolumeDevice]@devicePath livenessProbe:*Probe readinessProbe:*Probe startupProbe:*Probe
  lifecycle:*Lifecycle terminationMessagePath=/dev/termination-log
  terminationMessagePolicy=File~(File|FallbackToLogsOnError) imagePullPolicy~(Always|IfNotPresent|Never)
  securityContext:*SecurityContext stdin:bool stdinOnce:bool tty:bool
ContainerPort name~portName hostPort:int~port containerPort:int!~port protocol=TCP~(SCTP|TCP|UDP) hostIP
EnvFromSource prefix~envName configMapRef:*ConfigMapEnvSource secretRef:*SecretEnvSource
ConfigMapEnvSource name!~subdomainPrefix optional:*bool
SecretEnvSource name!~subdomainPrefix optional:*bool
EnvVar name!~envName value valueFrom:*EnvVarSource
EnvVarSource fieldRef:*ObjectFieldSelector resourceFieldRef:*ResourceFieldSelector configMapKeyRef:*ConfigMapKeySelector
  secretKeyRef:*SecretKeySelector fileKeyRef:*FileKeySelector?
ConfigMapKeySelector name~~subdomain key!~configKey optional:*bool
SecretKeySelector name~~subdomain key!~configKey optional:*bool
FileKeySelector volumeName path key optional:*bool=false
ResourceRequirements limits:{quantity} requests:{quantity} claims:[ResourceClaim]
ResourceClaim name request
ContainerResizePolicy resourceName restartPolicy
ContainerRestartRule action exitCodes:*ContainerRestartRuleOnExitCodes
ContainerRestartRuleOnExitCodes operator values:[int]
VolumeMount name! readOnly:bool recursiveReadOnly:*str mountPath! subPath mountPropagation:*str subPathExpr
VolumeDevice name! devicePath!
Probe exec:*ExecAction httpGet:*HTTPGetAction tcpSocket:*TCPSocketAction grpc:*GRPCAction
  initialDelaySeconds:int~natural timeoutSeconds:int=1~natural periodSeconds:int=10~natural
  successThreshold:int=1~natural failureThreshold:int=3~natural terminationGracePeriodSeconds:*long~aboveZero
ExecAction command:[str]!
HTTPGetAction path=/ port:intstr~~port host scheme=HTTP~(HTTP|HTTPS) httpHeaders:[HTTPHeader]
HTTPHeader name value
TCPSocketAction port:intstr~~port host
GRPCAction port:int~~port service:*str=
Lifecycle postStart:*LifecycleHandler preStop:*LifecycleHandler stopSignal:*str?
LifecycleHandler exec:*ExecAction httpGet:*HTTPGetAction tcpSocket:*TCPSocketAction sleep:*SleepAction
SleepAction seconds:long
SecurityContext capabilities:*Capabilities privileged:*bool seLinuxOptions:*SELinuxOptions
  windowsOptions:*WindowsSecurityContextOptions runAsUser:*long~id runAsGroup:*long~id runAsNonRoot:*bool
  readOnlyRootFilesystem:*bool allowPrivilegeEscalation:*bool procMount:*str~(Default|Unmasked)
  seccompProfile:*SeccompProfile appArmorProfile:*AppArmorProfile
Capabilities add:[str] drop:[str]
SELinuxOptions user role type level
WindowsSecurityContextOptions gmsaCredentialSpecName:*str gmsaCredentialSpec:*str runAsUserName:*str hostProcess:*bool
SeccompProfile type~(Localhost|RuntimeDefault|Unconfined) localhostProfile:*str
AppArmorProfile type~(Localhost|RuntimeDefault|Unconfined) localhostProfile:*str
EphemeralContainer +Container targetContainerName
PodSecurityContext seLinuxOptions:*SELinuxOptions windowsOptions:*WindowsSecurityContextOptions runAsUser:*long~id
  runAsGroup:*long~id runAsNonRoot:*bool supplementalGroups:[long]~id supplementalGroupsPolicy:*str~(Merge|Strict)
  fsGroup:*long~id sysctls:[Sysctl] fsGroupChangePolicy:*str~(Always|OnRootMismatch) seccompProfile:*SeccompProfile
  appArmorProfile:*AppArmorProfile seLinuxChangePolicy:*str~(Recursive)
Sysctl name!~sysctl value

Affinity nodeAffinity:*NodeAffinity podAffinity:*PodAffinity podAntiAffinity:*PodAntiAffinity
NodeAffinity requiredDuringSchedulingIgnoredDuringExecution:*NodeSelector
  preferredDuringSchedulingIgnoredDuringExecution:[PreferredSchedulingTerm]
NodeSelector nodeSelectorTerms:[NodeSelectorTerm]
NodeSelectorTerm matchExpressions:[NodeSelectorRequirement] matchFields:[NodeSelectorRequirement]
NodeSelectorRequirement key operator values:[str]
PreferredSchedulingTerm weight:int~~weight preference:NodeSelectorTerm
PodAffinity requiredDuringSchedulingIgnoredDuringExecution:[PodAffinityTerm]
  preferredDuringSchedulingIgnoredDuringExecution:[WeightedPodAffinityTerm]
PodAffinityTerm labelSelector:*LabelSelector namespaces:[str] topologyKey namespaceSelector:*LabelSelector
  matchLabelKeys:[str] mismatchLabelKeys:[str]
WeightedPodAffinityTerm weight:int~~weight podAffinityTerm:PodAffinityTerm
PodAntiAffinity +PodAffinity
Toleration key~qualified operator~(Equal|Exists) value effect~(NoSchedule|PreferNoSchedule|NoExecute)
  tolerationSeconds:*long
HostAlias ip~~ip hostnames:[str]~subdomain
PodDNSConfig nameservers:[str]~ip searches:[str]~searchDomain options:[PodDNSConfigOption]
PodDNSConfigOption name value:*str
PodReadinessGate conditionType~~qualified
TopologySpreadConstraint maxSkew:int~~positive topologyKey whenUnsatisfiable~~(DoNotSchedule|ScheduleAnyway)
  labelSelector:*LabelSelector minDomains:*int~positive nodeAffinityPolicy:*str~(Honor|Ignore)
  nodeTaintsPolicy:*str~(Honor|Ignore) matchLabelKeys:[str]
PodOS name!
PodSchedulingGate name
PodResourceClaim name!~label resourceClaimName:*str~subdomain resourceClaimTemplateName:*str~subdomain

Deployment +Object spec:DeploymentSpec status:any
DeploymentSpec replicas:*int=1~natural selector:*LabelSelector! template:PodTemplateSpec strategy:DeploymentStrategy^
  minReadySeconds:int~natural revisionHistoryLimit:*int=10~natural paused:bool progressDeadlineSeconds:*int=600~natural
PodTemplateSpec metadata:ObjectMeta spec:PodSpec
DeploymentStrategy type=RollingUpdate rollingUpdate:*RollingUpdateDeployment
RollingUpdateDeployment maxUnavailable:*intstr~share maxSurge:*intstr~amount
ReplicaSet +Object spec:ReplicaSetSpec status:any
ReplicaSetSpec replicas:*int=1~natural minReadySeconds:int~natural selector:*LabelSelector! template:PodTemplateSpec
ReplicationController +Object spec:ReplicationControllerSpec status:any
ReplicationControllerSpec replicas:*int=1~natural minReadySeconds:int~natural selector:{str}! template:*PodTemplateSpec!
StatefulSet +Object spec:StatefulSetSpec status:any
StatefulSetSpec replicas:*int=1~natural selector:*LabelSelector! template:PodTemplateSpec
  volumeClaimTemplates:[PersistentVolumeClaim] serviceName~label podManagementPolicy=OrderedReady
  updateStrategy:StatefulSetUpdateStrategy revisionHistoryLimit:*int=10 minReadySeconds:int~natural
  persistentVolumeClaimRetentionPolicy:*StatefulSetPersistentVolumeClaimRetentionPolicy={} ordinals:*StatefulSetOrdinals
PersistentVolumeClaim +Object spec:PersistentVolumeClaimSpec status:any
StatefulSetUpdateStrategy type rollingUpdate:*RollingUpdateStatefulSetStrategy
RollingUpdateStatefulSetStrategy partition:*int~natural maxUnavailable:*intstr?
StatefulSetPersistentVolumeClaimRetentionPolicy whenDeleted=Retain~(Retain|Delete) whenScaled=Retain~(Retain|Delete)
StatefulSetOrdinals start:int~natural
DaemonSet +Object spec:DaemonSetSpec status:any
DaemonSetSpec selector:*LabelSelector template:PodTemplateSpec updateStrategy:DaemonSetUpdateStrategy
  minReadySeconds:int~natural revisionHistoryLimit:*int=10~natural
DaemonSetUpdateStrategy type=RollingUpdate rollingUpdate:*RollingUpdateDaemonSet
RollingUpdateDaemonSet maxUnavailable:*intstr maxSurge:*intstr

Job +Object spec:JobSpec status:any
JobSpec parallelism:*int~natural completions:*int~natural activeDeadlineSeconds:*long~natural
  podFailurePolicy:*PodFailurePolicy successPolicy:*SuccessPolicy backoffLimit:*int~natural
  backoffLimitPerIndex:*int~natural maxFailedIndexes:*int~natural selector:*LabelSelector manualSelector:*bool
  template:PodTemplateSpec ttlSecondsAfterFinished:*int~natural completionMode:*str~(NonIndexed|Indexed) suspend:*bool
  podReplacementPolicy:*str managedBy:*str
PodFailurePolicy rules:[PodFailurePolicyRule]
PodFailurePolicyRule action~(Count|FailIndex|FailJob|Ignore) onExitCodes:*PodFailurePolicyOnExitCodesRequirement
  onPodConditions:[PodFailurePolicyOnPodConditionsPattern]
PodFailurePolicyOnExitCodesRequirement containerName:*str operator~(In|NotIn) values:[int]
PodFailurePolicyOnPodConditionsPattern type~~qualified status=True~(False|True|Unknown)
SuccessPolicy rules:[SuccessPolicyRule]
SuccessPolicyRule succeededIndexes:*str succeededCount:*int
CronJob +Object spec:CronJobSpec status:any
CronJobSpec schedule! timeZone:*str startingDeadlineSeconds:*long~natural concurrencyPolicy=Allow~(Allow|Forbid|Replace)
  suspend:*bool=false jobTemplate:JobTemplateSpec successfulJobsHistoryLimit:*int=3~natural
  failedJobsHistoryLimit:*int=1~natural
JobTemplateSpec metadata:ObjectMeta spec:JobSpec

LimitRange +Object spec:LimitRangeSpec
LimitRangeSpec limits:[LimitRangeItem]
LimitRangeItem type max:{quantity} min:{quantity} default:{quantity} defaultRequest:{quantity}
  maxLimitRequestRatio:{quantity}
ResourceQuota +Object spec:ResourceQuotaSpec status:any
ResourceQuotaSpec hard:{quantity} scopes:[str] scopeSelector:*ScopeSelector
ScopeSelector matchExpressions:[ScopedResourceSelectorRequirement]
ScopedResourceSelectorRequirement scopeName operator values:[str]
PodDisruptionBudget +Object spec:PodDisruptionBudgetSpec status:any
PodDisruptionBudgetSpec minAvailable:*intstr~share selector:*LabelSelector# maxUnavailable:*intstr~share
  unhealthyPodEvictionPolicy:*str~(AlwaysAllow|IfHealthyBudget)

PersistentVolume +Object spec:PersistentVolumeSpec status:any
PersistentVolumeSpec capacity:{quantity}! gcePersistentDisk:*GCEPersistentDiskVolumeSource
  awsElasticBlockStore:*AWSElasticBlockStoreVolumeSource hostPath:*HostPathVolumeSource
  glusterfs:*GlusterfsPersistentVolumeSource nfs:*NFSVolumeSource rbd:*RBDPersistentVolumeSource
  iscsi:*ISCSIPersistentVolumeSource cinder:*CinderPersistentVolumeSource cephfs:*CephFSPersistentVolumeSource
  fc:*FCVolumeSource flocker:*FlockerVolumeSource flexVolume:*FlexPersistentVolumeSource
  azureFile:*AzureFilePersistentVolumeSource vsphereVolume:*VsphereVirtualDiskVolumeSource quobyte:*QuobyteVolumeSource
  azureDisk:*AzureDiskVolumeSource photonPersistentDisk:*PhotonPersistentDiskVolumeSource
  portworxVolume:*PortworxVolumeSource scaleIO:*ScaleIOPersistentVolumeSource local:*LocalVolumeSource
  storageos:*StorageOSPersistentVolumeSource csi:*CSIPersistentVolumeSource accessModes:[str]! claimRef:*ObjectReference
  persistentVolumeReclaimPolicy=Retain~(Delete|Recycle|Retain) storageClassName~subdomain mountOptions:[str]
  volumeMode:*str=Filesystem~(Block|Filesystem) nodeAffinity:*VolumeNodeAffinity volumeAttributesClassName:*str
GlusterfsPersistentVolumeSource endpoints! path! readOnly:bool endpointsNamespace:*str
RBDPersistentVolumeSource monitors:[str]! image! fsType pool=rbd user=admin keyring=/etc/ceph/keyring
  secretRef:*SecretReference readOnly:bool
SecretReference name namespace
ISCSIPersistentVolumeSource targetPortal! iqn! lun:int iscsiInterface=default fsType readOnly:bool portals:[str]
  chapAuthDiscovery:bool chapAuthSession:bool secretRef:*SecretReference initiatorName:*str
CinderPersistentVolumeSource volumeID! fsType readOnly:bool secretRef:*SecretReference
CephFSPersistentVolumeSource monitors:[str]! path user secretFile secretRef:*SecretReference readOnly:bool
FlexPersistentVolumeSource driver! fsType secretRef:*SecretReference readOnly:bool options:{str}
AzureFilePersistentVolumeSource secretName! shareName! readOnly:bool secretNamespace:*str
ScaleIOPersistentVolumeSource gateway system secretRef:*SecretReference sslEnabled:bool protectionDomain storagePool
  storageMode=ThinProvisioned volumeName fsType=xfs readOnly:bool
LocalVolumeSource path!~noBacksteps fsType:*str
StorageOSPersistentVolumeSource volumeName volumeNamespace fsType readOnly:bool secretRef:*ObjectReference
ObjectReference kind namespace name uid apiVersion resourceVersion fieldPath
CSIPersistentVolumeSource driver!~~driver volumeHandle! readOnly:bool fsType volumeAttributes:{str}
  controllerPublishSecretRef:*SecretReference nodeStageSecretRef:*SecretReference nodePublishSecretRef:*SecretReference
  controllerExpandSecretRef:*SecretReference nodeExpandSecretRef:*SecretReference
VolumeNodeAffinity required:*NodeSelector
StorageClass +Object provisioner!~provisioner parameters:{str} reclaimPolicy:*str=Delete mountOptions:[str]
  allowVolumeExpansion:*bool volumeBindingMode:*str=Immediate~(Immediate|WaitForFirstConsumer)
  allowedTopologies:[TopologySelectorTerm]
TopologySelectorTerm matchLabelExpressions:[TopologySelectorLabelRequirement]
TopologySelectorLabelRequirement key values:[str]
PriorityClass +Object value:int globalDefault:bool description
  preemptionPolicy:*str=PreemptLowerPriority~(PreemptLowerPriority|Never)
RuntimeClass +Object handler~~label overhead:*Overhead scheduling:*Scheduling
Overhead podFixed:{quantity}
Scheduling nodeSelector:{str}~labels tolerations:[Toleration]
Namespace +Object spec:NamespaceSpec status:any
NamespaceSpec finalizers:[str]
ServiceAccount +Object secrets:[ObjectReference]@name imagePullSecrets:[LocalObjectReference]
  automountServiceAccountToken:*bool

Service +Object spec:ServiceSpec status:any
ServiceSpec ports:[ServicePort]@port selector:{str}~labels clusterIP clusterIPs:[str]
  type=ClusterIP~(ClusterIP|ExternalName|LoadBalancer|NodePort) externalIPs:[str] sessionAffinity=None~(ClientIP|None)
  loadBalancerIP loadBalancerSourceRanges:[str] externalName externalTrafficPolicy healthCheckNodePort:int
  publishNotReadyAddresses:bool sessionAffinityConfig:*SessionAffinityConfig ipFamilies:[str] ipFamilyPolicy:*str
  allocateLoadBalancerNodePorts:*bool loadBalancerClass:*str internalTrafficPolicy:*str trafficDistribution:*str
ServicePort name~label protocol=TCP~(SCTP|TCP|UDP) appProtocol:*str port:int~~port targetPort:intstr~port nodePort:int
SessionAffinityConfig clientIP:*ClientIPConfig
ClientIPConfig timeoutSeconds:*int

SnapshotNode +Object spec:NodeSpec status:NodeStatus
NodeSpec podCIDR podCIDRs:[str] providerID unschedulable:bool taints:[Taint] configSource:any externalID
Taint key value effect!~(NoSchedule|PreferNoSchedule|NoExecute) timeAdded:*time
NodeStatus capacity:{quantity} allocatable:{quantity} phase conditions:[NodeCondition] addresses:any
  daemonEndpoints:any nodeInfo:any images:[ContainerImage] volumesInUse:any volumesAttached:any config:any
  runtimeHandlers:any features:any
NodeCondition type status lastHeartbeatTime:time lastTransitionTime:time reason message
ContainerImage names:[str] sizeBytes:long
)table";
}

}  // namespace podfit::schema
