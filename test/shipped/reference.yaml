# The reference as it would ship: each role has its own account, with only the rights that it uses.
apiVersion: v1
kind: List
items:
  - { apiVersion: v1, kind: ServiceAccount, metadata: { name: controller, namespace: reference } }
  - { apiVersion: v1, kind: ServiceAccount, metadata: { name: daemon, namespace: reference } }
  - { apiVersion: v1, kind: ServiceAccount, metadata: { name: operator, namespace: reference } }
  - { apiVersion: v1, kind: ServiceAccount, metadata: { name: windows, namespace: reference } }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: reference-controller }
rules:
  - { apiGroups: [''], resources: [nodes], verbs: [get, list, watch, patch] }
  - { apiGroups: [''], resources: [pods], verbs: [list, watch] }
  - { apiGroups: [''], resources: [pods/eviction], verbs: [create] }
  - {
      apiGroups: [machineconfiguration.openshift.io],
      resources: [machineconfigpools],
      verbs: [get, list, watch, patch],
    }
  - { apiGroups: [machineconfiguration.openshift.io], resources: [machineconfigpools/status], verbs: [patch] }
  - { apiGroups: [machineconfiguration.openshift.io], resources: [machineconfigs], verbs: [get, list, watch, create] }
  - { apiGroups: [machineconfiguration.openshift.io], resources: [controllerconfigs], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: reference-controller }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reference-controller }
subjects: [{ kind: ServiceAccount, name: controller, namespace: reference }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: reference-daemon }
rules:
  - { apiGroups: [''], resources: [nodes], verbs: [get, list, watch, patch] }
  - { apiGroups: [machineconfiguration.openshift.io], resources: [machineconfigs], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: reference-daemon }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reference-daemon }
subjects: [{ kind: ServiceAccount, name: daemon, namespace: reference }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: reference-operator }
rules:
  - { apiGroups: [config.openshift.io], resources: [proxies], verbs: [get, list, watch] }
  - { apiGroups: [config.openshift.io], resources: [clusteroperators], verbs: [get, list, watch, create] }
  - { apiGroups: [config.openshift.io], resources: [clusteroperators/status], verbs: [patch] }
  - {
      apiGroups: [machineconfiguration.openshift.io],
      resources: [controllerconfigs],
      verbs: [get, list, watch, update],
    }
  - { apiGroups: [machineconfiguration.openshift.io], resources: [machineconfigpools], verbs: [get, list, watch] }
  - { apiGroups: [apps], resources: [daemonsets, deployments], verbs: [get, list, watch, create, patch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: reference-operator }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reference-operator }
subjects: [{ kind: ServiceAccount, name: operator, namespace: reference }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: reference-windows }
rules:
  - { apiGroups: [''], resources: [nodes], verbs: [get, list, watch, patch] }
  - { apiGroups: [''], resources: [secrets], verbs: [get, list, watch, create, patch] }
  - { apiGroups: [machine.openshift.io], resources: [machines], verbs: [get, list, watch, delete] }
  - { apiGroups: [machine.openshift.io], resources: [machinesets], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: reference-windows }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reference-windows }
subjects: [{ kind: ServiceAccount, name: windows, namespace: reference }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: election, namespace: openshift-machine-config-operator }
rules:
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, patch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: election, namespace: openshift-machine-config-operator }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: election }
subjects:
  - { kind: ServiceAccount, name: controller, namespace: reference }
  - { kind: ServiceAccount, name: operator, namespace: reference }
  - { kind: ServiceAccount, name: windows, namespace: reference }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: controller, namespace: reference }
spec:
  replicas: 2
  selector: { matchLabels: { app: controller } }
  template:
    metadata: { labels: { app: controller } }
    spec:
      serviceAccountName: controller
      containers: [{ name: main, image: registry.invalid/reference, args: [controller, --leader-elect] }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: operator, namespace: reference }
spec:
  replicas: 2
  selector: { matchLabels: { app: operator } }
  template:
    metadata: { labels: { app: operator } }
    spec:
      serviceAccountName: operator
      containers: [{ name: main, image: registry.invalid/reference, args: [operator, --leader-elect] }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: windows, namespace: reference }
spec:
  replicas: 2
  selector: { matchLabels: { app: windows } }
  template:
    metadata: { labels: { app: windows } }
    spec:
      serviceAccountName: windows
      containers:
        [{ name: main, image: registry.invalid/reference, args: [windows, --leader-elect, --version=1, --ssh-port=22] }]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: daemon, namespace: reference }
spec:
  selector: { matchLabels: { app: daemon } }
  template:
    metadata: { labels: { app: daemon } }
    spec:
      serviceAccountName: daemon
      hostNetwork: true
      tolerations: [{ operator: Exists }]
      volumes: [{ name: host, hostPath: { path: / } }]
      containers:
        - name: main
          image: registry.invalid/reference
          args: [daemon, --node=$(NODE), --root=/rootfs, '--kubelet-healthz=http://127.0.0.1:10248/healthz']
          env: [{ name: NODE, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }]
          volumeMounts: [{ name: host, mountPath: /rootfs }]
          securityContext: { privileged: true }
