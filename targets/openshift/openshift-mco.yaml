# The Machine Config Operator of 2026.
version: 1
name: openshift-mco
extends: ./parts/mco.yaml
variables:
  release: 4.99.0
kinds:
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: InternalReleaseImage }
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfigNode }
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: MachineOSBuild }
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: MachineOSConfig }
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: PinnedImageSet }
  - { apiVersion: config.openshift.io/v1, kind: ImageDigestMirrorSet }
  - { apiVersion: config.openshift.io/v1, kind: ImageTagMirrorSet }
  - { apiVersion: operator.openshift.io/v1, kind: MachineConfiguration }
objects:
  - apiVersion: config.openshift.io/v1
    kind: FeatureGate
    metadata: { name: cluster }
    spec: {}
    status:
      featureGates:
        - version: ${release}
          enabled: []
          # With this gate on, the controller inspects images in a registry before it starts.
          disabled: [{ name: OSStreams }]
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
    env: { RELEASE_VERSION: '${release}' }
