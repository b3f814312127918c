version: 1
name: drainer
roles:
  controller:
    command: [node, ./drainer.mjs]
digests: [./kube.mjs]
timing: { settle: 500ms, progress: 5s }
claims: [drain:controller]
dialect:
  objects:
    settings:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings, namespace: drainer }
      data: { limit: '1' }
  request: { annotations: { example.com/drain: wanted } }
  release: { annotations: { example.com/drain: null } }
  admitted: { annotation: example.com/state }
  drained: { annotation: example.com/state, is: Drained }
  restored: { annotation: example.com/state, present: false }
  limit: { of: settings, field: data.limit }
  promises: []
