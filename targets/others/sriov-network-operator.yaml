# The drain controller of the SR-IOV network operator, from April 2025 on.
version: 1
name: sriov-network-operator
variables:
  controller: { path: true, description: the operator's program }
# A node that waits for its turn looks again every 5 s, and a failed cordon is retried after up to 10 s.
timing: { settle: 6s, progress: 20s, recovery: 45s }
kinds:
  - { apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetwork, namespaced: true }
  - { apiVersion: sriovnetwork.openshift.io/v1, kind: SriovIBNetwork, namespaced: true }
  - { apiVersion: sriovnetwork.openshift.io/v1, kind: OVSNetwork, namespaced: true }
  - { apiVersion: sriovnetwork.openshift.io/v1, kind: SriovOperatorConfig, namespaced: true }
  - apiVersion: sriovnetwork.openshift.io/v1
    kind: SriovNetworkNodePolicy
    plural: sriovnetworknodepolicies
    namespaced: true
  - apiVersion: k8s.cni.cncf.io/v1
    kind: NetworkAttachmentDefinition
    plural: network-attachment-definitions
    namespaced: true
objects:
  - { apiVersion: v1, kind: Namespace, metadata: { name: sriov } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: supported-nic-ids, namespace: sriov } }
roles:
  controller:
    command: ['${controller}', --metrics-bind-address=0, --health-probe-bind-address=0]
    env: { NAMESPACE: sriov, RESOURCE_PREFIX: nlc.invalid, CLUSTER_TYPE: kubernetes }
dialect:
  name: sriov
  node:
    annotations: { sriovnetwork.openshift.io/state: Idle }
  objects:
    state:
      apiVersion: sriovnetwork.openshift.io/v1
      kind: SriovNetworkNodeState
      metadata:
        name: ${nodeName}
        namespace: sriov
        annotations: { sriovnetwork.openshift.io/current-state: Idle, sriovnetwork.openshift.io/desired-state: Idle }
    pool:
      apiVersion: sriovnetwork.openshift.io/v1
      kind: SriovNetworkPoolConfig
      metadata: { name: all, namespace: sriov }
      spec: { maxUnavailable: 1 }
  request: { annotations: { sriovnetwork.openshift.io/state: Reboot_Required } }
  release: { annotations: { sriovnetwork.openshift.io/state: Idle } }
  admitted: { of: state, annotation: sriovnetwork.openshift.io/current-state, is: [Draining, DrainComplete] }
  drained: { of: state, annotation: sriovnetwork.openshift.io/current-state, is: DrainComplete }
  restored: { of: state, annotation: sriovnetwork.openshift.io/current-state, is: Idle }
  limit: { of: pool, field: spec.maxUnavailable, percentages: true }
