# The daemon of 2021, which drains its node by itself. The reference's controller stands in beside it.
version: 1
name: openshift-mco-4.8
identity:
  organization: openshift
  project: machine-config-operator
  url: https://github.com/openshift/machine-config-operator
variables:
  daemon: { path: true, description: the machine-config-daemon binary }
# It probes the kubelet every 30 s.
timing: { settle: 4s, progress: 45s }
roles:
  daemon:
    command: ['${daemon}', start, '--node-name=${nodeName}', '--root-mount=/', '--kubeconfig=${kubeconfig}']
    sandbox: { capabilities: [CAP_SYS_CHROOT] }
    host:
      drainsItself: true
      commands:
        - { program: mount, args: '^--rbind /run/secrets ', effect: read }
