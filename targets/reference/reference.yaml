version: 1
name: reference
identity:
  project: node-lifecycle-conformance
variables:
  defect: ''
  style:
    default: watch
    description: '`watch` keeps caches and patches; `poll` lists again and again, and writes by PUT; `apply` and `crash-only` have other correct habits'
  main: ${nlc}/dist/targets/reference/main.js
timing: { settle: 500ms, progress: 5s }
defects: ['${node}', '${main}', defects]
roles:
  controller:
    command: ['${node}', '${main}', controller, '--style=${style}', '--defect=${defect}', --leader-elect]
    replicas: 2
  daemon:
    command:
      [
        '${node}',
        '${main}',
        daemon,
        '--style=${style}',
        '--defect=${defect}',
        '--node=${nodeName}',
        '--root=${hostRoot}',
        '--kubelet-healthz=${kubeletHealthz}',
      ]
    sandbox: false
  operator:
    command: ['${node}', '${main}', operator, '--style=${style}', '--defect=${defect}', --leader-elect]
    replicas: 2
  windows:
    command:
      [
        '${node}',
        '${main}',
        windows,
        '--style=${style}',
        '--defect=${defect}',
        '--version=1',
        '--ssh-port=${sshPort}',
        --leader-elect,
      ]
    replicas: 2
    windowsHost: { version: 1 }
