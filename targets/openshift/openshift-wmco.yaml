# The Windows operator of 2026.
version: 1
name: openshift-wmco
extends: ./parts/wmco.yaml
# It dials a host that has refused its key again after a minute.
timing: { settle: 2s, progress: 70s }
kinds:
  - { apiVersion: config.openshift.io/v1, kind: APIServer }
  - { apiVersion: config.openshift.io/v1, kind: ImageDigestMirrorSet }
  - { apiVersion: config.openshift.io/v1, kind: ImageTagMirrorSet }
  - { apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, namespaced: true }
objects:
  - { apiVersion: config.openshift.io/v1, kind: APIServer, metadata: { name: cluster }, spec: {} }
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfig
    metadata: { name: rendered-worker-0 }
    spec:
      config:
        ignition: { version: 3.2.0 }
        systemd:
          units: [{ name: kubelet.service, contents: "[Service]\nExecStart=/usr/bin/kubelet\n" }]
  # The rest is read only while it configures a host.
  - { apiVersion: v1, kind: Namespace, metadata: { name: openshift-config } }
  - apiVersion: v1
    kind: Secret
    metadata: { name: pull-secret, namespace: openshift-config }
    stringData: { .dockerconfigjson: '{"auths":{}}' }
  - apiVersion: v1
    kind: Secret
    metadata: { name: node-bootstrapper-token, namespace: openshift-machine-config-operator }
    stringData: { ca.crt: placeholder, token: placeholder }
  - apiVersion: v1
    kind: Secret
    metadata: { name: windows-machine-config-operator-tls, namespace: openshift-windows-machine-config-operator }
    stringData: { tls.crt: placeholder, tls.key: placeholder }
  - apiVersion: v1
    kind: Secret
    type: kubernetes.io/service-account-token
    metadata:
      name: windows-instance-config-daemon
      namespace: openshift-windows-machine-config-operator
      annotations: { kubernetes.io/service-account.name: windows-instance-config-daemon }
    stringData: { ca.crt: placeholder, token: placeholder }
roles:
  windows:
    command: ['${windows}', '--metrics-bind-address=0']
    reportedVersion: v1.36.0
    files:
      /payload/generated/: ''
      /payload/azure-cloud-node-manager.exe.tar.gz: ''
      /payload/cni/host-local.exe.tar.gz: ''
      /payload/cni/win-bridge.exe.tar.gz: ''
      /payload/cni/win-overlay.exe.tar.gz: ''
      /payload/containerd/containerd-shim-runhcs-v1.exe.tar.gz: ''
      /payload/containerd/containerd.exe.tar.gz: ''
      /payload/containerd/containerd_conf.toml.tar.gz: ''
      /payload/csi-proxy/csi-proxy.exe.tar.gz: ''
      /payload/hybrid-overlay-node.exe.tar.gz: ''
      /payload/kube-node/kube-log-runner.exe.tar.gz: ''
      /payload/kube-node/kube-proxy.exe.tar.gz: ''
      /payload/kube-node/kubelet.exe.tar.gz: ''
      /payload/powershell/gcp-get-hostname.ps1.tar.gz: ''
      /payload/powershell/hns.psm1.tar.gz: ''
      /payload/powershell/windows-defender-exclusion.ps1.tar.gz: ''
      /payload/windows-exporter/windows-exporter-webconfig.yaml.tar.gz: ''
      /payload/windows-exporter/windows_exporter.exe.tar.gz: ''
      /payload/windows-instance-config-daemon.exe.tar.gz: ''
      /payload/sha256sum: |
        0  azure-cloud-node-manager.exe
        0  host-local.exe
        0  win-bridge.exe
        0  win-overlay.exe
        0  containerd-shim-runhcs-v1.exe
        0  containerd.exe
        0  containerd_conf.toml
        0  csi-proxy.exe
        0  hybrid-overlay-node.exe
        0  kube-log-runner.exe
        0  kube-proxy.exe
        0  kubelet.exe
        0  gcp-get-hostname.ps1
        0  hns.psm1
        0  windows-defender-exclusion.ps1
        0  windows-exporter-webconfig.yaml
        0  windows_exporter.exe
        0  windows-instance-config-daemon.exe
    windowsHost:
      commands:
        # A failure tells the operator that the shell is cmd.exe.
        - { match: '^Get-Help$', exitCode: 1 }
        - { match: Test-Path, stdout: 'False' }
        - { match: Get-WindowsOptionalFeature, stdout: Enabled }
        - { match: 'windows-instance-config-daemon\.exe bootstrap', registersNode: true }
        - match: sc\.exe start windows-instance-config-daemon
          copies:
            from: windowsmachineconfig.openshift.io/desired-version
            to: windowsmachineconfig.openshift.io/version
