# What every release of the Windows Machine Config Operator needs.
version: 1
name: openshift-wmco-common
identity:
  organization: openshift
  project: windows-machine-config-operator
  url: https://github.com/openshift/windows-machine-config-operator
  version: ${version}
variables:
  windows: { path: true, description: the windows-machine-config-operator binary }
  version:
    command: ['${windows}', version]
    match: ' version: "([^"]*)"'
kinds:
  - { apiVersion: config.openshift.io/v1, kind: Infrastructure }
  - { apiVersion: config.openshift.io/v1, kind: Network }
  - { apiVersion: operator.openshift.io/v1, kind: Network }
objects:
  - apiVersion: config.openshift.io/v1
    kind: Infrastructure
    metadata: { name: cluster }
    spec: {}
    status: { apiServerInternalURI: 'https://api-int.cluster.invalid:6443', platformStatus: { type: None } }
  - apiVersion: config.openshift.io/v1
    kind: Network
    metadata: { name: cluster }
    spec: { networkType: OVNKubernetes, serviceNetwork: [172.30.0.0/16] }
  - apiVersion: operator.openshift.io/v1
    kind: Network
    metadata: { name: cluster }
    spec:
      defaultNetwork:
        type: OVNKubernetes
        ovnKubernetesConfig:
          hybridOverlayConfig:
            hybridClusterNetwork: [{ cidr: 10.132.0.0/14, hostPrefix: 23 }]
  # It owns the operator's lock.
  - apiVersion: v1
    kind: Pod
    metadata: { name: wmco, namespace: openshift-windows-machine-config-operator }
    spec: { containers: [{ name: manager, image: registry.invalid/wmco }] }
roles:
  windows:
    command: ['${windows}']
    # It uses fixed paths and ports.
    sandbox: true
    env: { WATCH_NAMESPACE: openshift-windows-machine-config-operator, POD_NAME: wmco }
    files:
      /var/run/secrets/kubernetes.io/serviceaccount/namespace: openshift-windows-machine-config-operator
    windowsHost:
      version: ${version}
