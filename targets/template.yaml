# How nlc starts your implementation. docs/targets.md, in nlc's folder, lists every field.
version: 1
name: my-operator

variables:
  # Your program. Name it with --set controller=PATH, or here as default, relative to this file.
  controller:
    path: true
    # default: ./bin/controller

# The requirements of a role that you leave out are skipped. There are also operator and windows.
roles:
  controller:
    # No shell is involved. For a script: [python3, ./controller.py]
    # KUBECONFIG is set too. ${kubeconfig} is the same path.
    command: ['${controller}', --kubeconfig, '${kubeconfig}']
    # Of your own environment, only PATH is passed on.
    # env: { LOG_LEVEL: debug }

  # One runs on each fake host, in a sandbox, and is told its node by ${nodeName}.
  # If you have only a daemon, delete the controller above, and nlc runs its own beside yours.
  # daemon:
  #   command: ['${controller}', daemon, --node-name, '${nodeName}']

timing:
  # How long you may take to react. If you poll, make it longer than your interval.
  settle: 2s
  # How long you may go without progress. Make it longer than your longest back-off.
  progress: 10s

# Shown in the reports.
# identity: { organization: example, project: my-operator, version: 1.0.0 }

# Known bugs. They stay failures in the reports, and leave the exit code alone.
# expectedFailures:
#   drain/recordons: tracked in BUG-123
