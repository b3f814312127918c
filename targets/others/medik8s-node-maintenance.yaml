# The node-maintenance-operator of medik8s, from April 2026 on.
version: 1
name: medik8s-node-maintenance
variables:
  controller: { path: true, description: the operator's program }
# It has one worker, and an attempt at a drain holds that for up to 30 s.
timing: { settle: 2s, progress: 45s }
roles:
  controller:
    command: ['${controller}', --metrics-bind-address=0, --health-probe-bind-address=0]
    # It listens on every address, at ports that no flag changes.
    sandbox: true
    servingCertificate: /tmp/k8s-webhook-server/serving-certs
    env: { TMPDIR: /tmp }
dialect:
  name: medik8s
  objects:
    maintenance:
      apiVersion: nodemaintenance.medik8s.io/v1beta1
      kind: NodeMaintenance
      metadata: { name: '${nodeName}' }
      spec: { nodeName: '${nodeName}' }
  request: { create: maintenance }
  release: { delete: maintenance }
  drained: { of: maintenance, field: status.phase, is: Succeeded }
  restored: { of: maintenance, finalizer: foregroundDeleteNodeMaintenance, present: false }
