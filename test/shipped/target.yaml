version: 1
name: shipped-reference
variables:
  image: { path: true }
  manifests: ./reference.yaml
manifests: ['${manifests}']
timing: { settle: 500ms, progress: 5s }
roles:
  controller: { workload: Deployment/controller, image: '${image}' }
  daemon: { workload: DaemonSet/daemon, image: '${image}' }
  operator: { workload: Deployment/operator, image: '${image}' }
  windows: { workload: Deployment/windows, image: '${image}', windowsHost: { version: 1 } }
