# The Machine Config Operator of 2021 and 2022.
version: 1
name: openshift-mco-4.11
extends: ./parts/mco.yaml
roles:
  controller:
    # It does not send a failed cordon again until its retries, 150 s in all, have run out.
    timing: { recovery: 200s }
    objects:
      - apiVersion: machineconfiguration.openshift.io/v1
        kind: ControllerConfig
        metadata: { name: machine-config-controller }
        spec: { osImageURL: 'registry.invalid/os:1' }
  operator:
    objects:
      # It waits until it sees this definition among its own.
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata:
          name: controllerconfigs.machineconfiguration.openshift.io
          labels: { openshift.io/operator-managed: '' }
