# How nlc starts your operator, and how that is asked to drain a node. docs/dialects.md, in nlc's folder, explains it.
version: 1
name: my-operator

variables:
  # Your program. Name it with --set controller=PATH, or here as default, relative to this file.
  controller:
    path: true
    # default: ./bin/controller

roles:
  controller:
    # No shell is involved. For a script: [python3, ./controller.py]
    # KUBECONFIG is set, and ${kubeconfig} is the same path.
    command: ['${controller}']

timing:
  # How long you may take to react. If you poll, make it longer than your interval.
  settle: 2s
  # How long you may go without progress. Make it longer than your longest back-off.
  progress: 10s

dialect:
  # What nlc writes on a Node to ask for its drain, and to give it back. null removes an annotation.
  request: { annotations: { example.com/drain: wanted } }
  release: { annotations: { example.com/drain: null } }

  # What your operator writes when the node is cordoned and empty, and when it is back in service.
  drained: { annotation: example.com/state, is: Drained }
  restored: { annotation: example.com/state, present: false }

  # If it lets only so many nodes out at once:
  # admitted: { annotation: example.com/state, is: [Draining, Drained] }
  # limit: 1
  # A conformant profile needs a limit that nlc can change, such as { of: policy, field: spec.maxUnavailable }.

  # If a request is an object of its own:
  # objects:
  #   drain: { apiVersion: example.com/v1, kind: NodeDrain, metadata: { name: '${nodeName}' }, spec: { node: '${nodeName}' } }
  # request: { create: drain }
  # release: { delete: drain }
  # drained: { of: drain, field: status.phase, is: Drained }
  # restored: { of: drain, finalizer: example.com/restore, present: false }
