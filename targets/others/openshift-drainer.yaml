# A controller that serves OpenShift's drain annotations, and has no pools and renders nothing.
version: 1
name: openshift-drainer
variables:
  controller: { path: true, description: the program that drains }
roles:
  controller:
    command: ['${controller}']
dialect:
  name: openshift-drainer
  request: { annotations: { machineconfiguration.openshift.io/desiredDrain: drain-nlc } }
  release: { annotations: { machineconfiguration.openshift.io/desiredDrain: uncordon-nlc } }
  drained: { annotation: machineconfiguration.openshift.io/lastAppliedDrain, is: drain-nlc }
  restored: { annotation: machineconfiguration.openshift.io/lastAppliedDrain, is: uncordon-nlc }
