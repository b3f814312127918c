# The reference as an operator that only drains, and is asked to by an object of its own.
version: 1
name: reference-dialect
extends: reference
defects: ['${node}', '${main}', defects, dialect]
roles:
  controller:
    command: ['${node}', '${main}', dialect, '--style=${style}', '--defect=${defect}', --leader-elect]
  daemon: null
  operator: null
  windows: null
dialect:
  name: node-drain
  objects:
    drain: { apiVersion: drain.nlc.invalid/v1, kind: NodeDrain, metadata: { name: '${nodeName}' } }
    policy:
      { apiVersion: drain.nlc.invalid/v1, kind: DrainPolicy, metadata: { name: default }, spec: { maxUnavailable: 1 } }
  request: { create: drain }
  release: { delete: drain }
  admitted:
    - { of: drain, field: status.phase, is: [Admitted, Drained] }
    - { of: drain, finalizer: drain.nlc.invalid/restore }
  drained: { of: drain, field: status.phase, is: Drained }
  restored: { of: drain, finalizer: drain.nlc.invalid/restore, present: false }
  limit: { of: policy, field: spec.maxUnavailable, percentages: true, counts: unavailable }
