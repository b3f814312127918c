# What the Machine Config Operator has needed since it learnt of feature gates.
version: 1
name: openshift-mco-release
extends: ./mco.yaml
kinds:
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfigNode }
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: MachineOSBuild }
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: MachineOSConfig }
  - { apiVersion: machineconfiguration.openshift.io/v1, kind: PinnedImageSet }
  - { apiVersion: config.openshift.io/v1, kind: ImageDigestMirrorSet }
  - { apiVersion: config.openshift.io/v1, kind: ImageTagMirrorSet }
  - { apiVersion: operator.openshift.io/v1, kind: MachineConfiguration }
