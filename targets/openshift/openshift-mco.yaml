# The Machine Config Operator of 2026.
version: 1
name: openshift-mco
extends: ./parts/release.yaml
variables:
  daemon: { path: true, description: the machine-config-daemon binary }
kinds:
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: InternalReleaseImage }
objects:
  - apiVersion: config.openshift.io/v1
    kind: FeatureGate
    metadata: { name: cluster }
    spec: {}
    status:
      featureGates:
        - version: ${release}
          enabled: []
          # With OSStreams on, the controller inspects images in a registry before it starts.
          disabled: [{ name: OSStreams }, { name: ImageModeStatusReporting }]
roles:
  controller:
    command:
      [
        '${controller}',
        start,
        '--kubeconfig=${kubeconfig}',
        '--templates=${source}/templates',
        '--metrics-listen-address=127.0.0.1:${port}',
        '--streams-cache=',
      ]
  daemon:
    command:
      [
        '${daemon}',
        start,
        '--node-name=${nodeName}',
        '--root-mount=/',
        '--kubeconfig=${kubeconfig}',
        '--payload-version=${release}',
      ]
    # It first looks for an acknowledgement 10 s after it asked.
    timing: { settle: 12s }
    files:
      /run/ostree/: ''
      # The daemon keeps these equal to the ControllerConfig's certificates, and a real host boots with them.
      /etc/kubernetes/kubelet-ca.crt: "placeholder\n"
      /etc/kubernetes/static-pod-resources/configmaps/cloud-config/ca-bundle.pem: "\n"
    host:
      commands:
        # It runs at each start of the daemon, and does nothing once it has left its stamp file.
        - {
            program: /run/machine-config-daemon-bin/nmstatectl,
            args: '^persist-nic-names ',
            effect: change,
            once: true,
          }
    objects:
      - apiVersion: operator.openshift.io/v1
        kind: MachineConfiguration
        metadata: { name: cluster }
        spec: { managementState: Managed }
        status:
          observedGeneration: 1
          nodeDisruptionPolicyStatus: { clusterPolicies: { sshkey: { actions: [{ type: None }] } } }
  operator:
    objects:
      - { apiVersion: config.openshift.io/v1, kind: Image, metadata: { name: cluster }, spec: {} }
      - apiVersion: config.openshift.io/v1
        kind: ClusterVersion
        metadata: { name: version }
        spec: { clusterID: 00000000-0000-4000-8000-000000000000 }
        status:
          desired: { version: '${release}', image: 'registry.invalid/release:1' }
          history: [{ state: Completed, version: '${release}', image: 'registry.invalid/release:1' }]
expectedFailures:
  config/follows-sources:
    reason: The controller ignores a change of a MachineConfig's labels, until something else makes it render.
    scenarios: [config/source-moves-to-another-pool]
  config/retargets-degraded: A node that failed is cordoned, so it uses up the pool's room and is not sent back.
  config/resumes: After a restart the daemon checks the half-written host against the old config, and stays Degraded.
  scale/done-means-idle: A new node reports Done before `rpm-ostree cleanup -r` runs. The fix of OCPBUGS-68336 moved only a log line.
  scale/removal-never-degrades: SIGTERM to that command degrades the node (OCPBUGS-68336).
