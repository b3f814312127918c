version: 1
extends: ./target.yaml
manifests: ['${manifests}', ./webhook.yaml]
roles:
  controller: { workload: Deployment/manager }
