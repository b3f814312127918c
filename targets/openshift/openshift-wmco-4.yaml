# The Windows operator of 2021.
version: 1
name: openshift-wmco-4
extends: ./parts/wmco.yaml
# It sleeps for two minutes while it configures a host.
timing: { settle: 2s, progress: 150s }
roles:
  windows:
    reportedVersion: v1.22.0
    files:
      /payload/cni/cni-conf-template.json: '{"policies":[{"value":{"exceptionList":["-"]}},{"value":{"destinationPrefix":"-"}}]}'
      /payload/cni/flannel.exe: ''
      /payload/cni/host-local.exe: ''
      /payload/cni/win-bridge.exe: ''
      /payload/cni/win-overlay.exe: ''
      /payload/hybrid-overlay-node.exe: ''
      /payload/kube-node/kube-proxy.exe: ''
      /payload/kube-node/kubelet.exe: ''
      /payload/powershell/hns.psm1: ''
      /payload/powershell/wget-ignore-cert.ps1: ''
      /payload/windows_exporter.exe: ''
      /payload/wmcb.exe: ''
    windowsHost:
      commands:
        # A failure tells the operator that the shell is cmd.exe.
        - { match: '^Get-Help$', exitCode: 1 }
        - { match: Test-Path, stdout: 'False' }
        - match: wmcb\.exe initialize-kubelet
          registersNode: true
          annotations: { k8s.ovn.org/hybrid-overlay-node-subnet: 10.132.0.0/24 }
        - match: sc\.exe start hybrid-overlay-node
          annotations: { k8s.ovn.org/hybrid-overlay-distributed-router-gateway-mac: '00:15:5d:00:00:01' }
        - { match: New-HnsEndpoint, stdout: 10.132.0.3 }
        - { match: Get-HnsNetwork, stdout: BaseOVNKubernetesHybridOverlayNetwork OVNKubernetesHybridOverlayNetwork }
