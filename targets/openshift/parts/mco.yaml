# What every release of the Machine Config Operator needs.
version: 1
name: openshift-mco-common
identity:
  organization: openshift
  project: machine-config-operator
  url: https://github.com/openshift/machine-config-operator
variables:
  controller: { path: true, description: the machine-config-controller binary }
  operator: { path: true, description: the machine-config-operator binary }
  release: 4.99.0
  source: { path: true, description: 'the source tree that the controller was built from, for its templates' }
  # The controller renders only from a ControllerConfig that names the version compiled into it.
  stamp:
    command: ['${controller}', version]
    match: '^\S+ (.+?)-(?:was-not-built-properly|[0-9a-f]{7,40})$'
# Its queues wait 5 s after each event, and a failed drain is tried again after a minute.
timing: { settle: 8s, progress: 90s }
kinds:
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig }
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: ContainerRuntimeConfig }
  - { apiVersion: config.openshift.io/v1, kind: APIServer }
  - { apiVersion: config.openshift.io/v1, kind: ClusterVersion }
  - { apiVersion: config.openshift.io/v1, kind: DNS, plural: dnses }
  - { apiVersion: config.openshift.io/v1, kind: FeatureGate }
  - { apiVersion: config.openshift.io/v1, kind: Image }
  - { apiVersion: config.openshift.io/v1, kind: Infrastructure }
  - { apiVersion: config.openshift.io/v1, kind: Network }
  - { apiVersion: config.openshift.io/v1, kind: Node }
  - { apiVersion: config.openshift.io/v1, kind: Scheduler }
  - { apiVersion: operator.openshift.io/v1alpha1, kind: ImageContentSourcePolicy, plural: imagecontentsourcepolicies }
objects:
  - { apiVersion: v1, kind: Namespace, metadata: { name: openshift-config } }
  - apiVersion: v1
    kind: Secret
    metadata: { name: pull-secret, namespace: openshift-config }
    type: kubernetes.io/dockerconfigjson
    stringData: { .dockerconfigjson: '{"auths":{}}' }
roles:
  controller:
    command:
      [
        '${controller}',
        start,
        '--kubeconfig=${kubeconfig}',
        '--templates=${source}/templates',
        '--metrics-listen-address=127.0.0.1:${port}',
      ]
    env: { RELEASE_VERSION: '${release}', POD_NAME: machine-config-controller }
    objects:
      - apiVersion: machineconfiguration.openshift.io/v1
        kind: ControllerConfig
        metadata:
          name: machine-config-controller
          annotations: { machineconfiguration.openshift.io/generated-by-version: '${stamp}' }
        spec:
          pullSecret: { namespace: openshift-config, name: pull-secret }
    locks:
      - { apiVersion: v1, kind: ConfigMap, namespace: kube-system, name: machine-config-controller }
      - { apiVersion: coordination.k8s.io/v1, kind: Lease, namespace: kube-system, name: machine-config-controller }
  # It needs upstream's controller beside it, built with the same version stamp.
  operator:
    command: ['${operator}', start, '--kubeconfig=${kubeconfig}', '--images-json=${folder}/images.json']
    env: { RELEASE_VERSION: '${release}', POD_NAME: machine-config-operator }
    timing: { progress: 60s }
    files:
      images.json: |
        {
          "releaseVersion": "${release}",
          "machineConfigOperator": "registry.invalid/mco:1",
          "infraImage": "registry.invalid/pod:1",
          "oauthProxy": "registry.invalid/oauth-proxy:1",
          "kubeRbacProxy": "registry.invalid/kube-rbac-proxy:1"
        }
    locks:
      - { apiVersion: v1, kind: ConfigMap, namespace: openshift-machine-config-operator, name: machine-config }
      - {
          apiVersion: coordination.k8s.io/v1,
          kind: Lease,
          namespace: openshift-machine-config-operator,
          name: machine-config,
        }
    objects:
      - { apiVersion: v1, kind: Namespace, metadata: { name: openshift-config-managed } }
      - {
          apiVersion: v1,
          kind: ConfigMap,
          metadata: { name: root-ca, namespace: kube-system },
          data: { ca.crt: placeholder },
        }
      - apiVersion: v1
        kind: ConfigMap
        metadata: { name: initial-kube-apiserver-server-ca, namespace: openshift-config }
        data: { ca-bundle.crt: placeholder }
      - apiVersion: v1
        kind: ConfigMap
        metadata: { name: machine-config-osimageurl, namespace: openshift-machine-config-operator }
        data:
          releaseVersion: ${release}
          osImageURL: registry.invalid/os:1
          baseOSContainerImage: registry.invalid/os:1
          baseOSExtensionsContainerImage: registry.invalid/extensions:1
      - apiVersion: config.openshift.io/v1
        kind: Infrastructure
        metadata: { name: cluster }
        spec: {}
        status:
          apiServerInternalURI: https://api-int.cluster.invalid:6443
          controlPlaneTopology: HighlyAvailable
          infrastructureTopology: HighlyAvailable
          platformStatus: { type: None }
      - apiVersion: config.openshift.io/v1
        kind: Network
        metadata: { name: cluster }
        spec: { serviceNetwork: [172.30.0.0/16], networkType: OVNKubernetes }
      - {
          apiVersion: config.openshift.io/v1,
          kind: DNS,
          metadata: { name: cluster },
          spec: { baseDomain: cluster.invalid },
        }
