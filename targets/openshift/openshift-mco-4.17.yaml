# The controller of 2024.
version: 1
name: openshift-mco-4.17
extends: ./parts/release.yaml
objects:
  - apiVersion: config.openshift.io/v1
    kind: FeatureGate
    metadata: { name: cluster }
    spec: {}
    status:
      featureGates:
        - version: ${release}
          enabled: []
          # It panics when it asks about a gate that is not listed.
          disabled:
            - name: MachineConfigNodes
            - name: ManagedBootImages
            - name: ManagedBootImagesAWS
            - name: OnClusterBuild
            - name: PinnedImages
            - name: SigstoreImageVerification
