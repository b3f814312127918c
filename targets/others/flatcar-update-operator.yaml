# The operator of flatcar-linux-update-operator. It only paces: the agent on each node drains, and nlc plays that.
version: 1
name: flatcar-update-operator
variables:
  controller: { path: true, description: the update-operator program }
# It takes one step every 30 s.
timing: { settle: 35s, progress: 130s, recovery: 160s }
objects:
  - { apiVersion: v1, kind: Namespace, metadata: { name: reboot-coordinator } }
roles:
  controller:
    command: ['${controller}']
    env: { POD_NAMESPACE: reboot-coordinator }
dialect:
  name: flatcar
  node:
    annotations:
      flatcar-linux-update.v1.flatcar-linux.net/reboot-needed: 'false'
      flatcar-linux-update.v1.flatcar-linux.net/reboot-in-progress: 'false'
  request: { annotations: { flatcar-linux-update.v1.flatcar-linux.net/reboot-needed: 'true' } }
  release: { annotations: { flatcar-linux-update.v1.flatcar-linux.net/reboot-needed: 'false' } }
  admitted:
    any:
      - { label: flatcar-linux-update.v1.flatcar-linux.net/before-reboot, is: 'true' }
      - { annotation: flatcar-linux-update.v1.flatcar-linux.net/reboot-ok, is: 'true' }
  permitted: { annotation: flatcar-linux-update.v1.flatcar-linux.net/reboot-ok, is: 'true' }
  restored:
    - { annotation: flatcar-linux-update.v1.flatcar-linux.net/reboot-ok, isNot: 'true' }
    - { label: flatcar-linux-update.v1.flatcar-linux.net/before-reboot, present: false }
  limit: 1
