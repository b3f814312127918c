# A controller as kubebuilder and Helm ship one. It is read beside reference.yaml.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: policies.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Policy, plural: policies }
  versions:
    - name: v1
      served: true
      storage: true
      schema: { openAPIV3Schema: { type: object, properties: { strict: { type: boolean } } } }
---
{ apiVersion: example.com/v1, kind: Policy, metadata: { name: main }, strict: true }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings, namespace: reference }
data: { level: high, one: only this }
---
apiVersion: v1
kind: Secret
metadata: { name: login, namespace: reference }
stringData: { password: correct-horse }
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: { name: serving, namespace: reference }
spec: { secretName: serving-cert }
---
apiVersion: v1
kind: Service
metadata: { name: hooks, namespace: reference }
spec: { selector: { app: manager }, ports: [{ port: 443, targetPort: hooks }] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: pools }
webhooks:
  - name: pools.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig: { service: { namespace: reference, name: hooks, path: /validate-pool } }
    rules:
      - {
          apiGroups: [machineconfiguration.openshift.io],
          apiVersions: [v1],
          operations: ['*'],
          resources: [machineconfigpools],
        }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: manager, namespace: reference }
spec:
  selector: { matchLabels: { app: manager } }
  template:
    metadata: { labels: { app: manager } }
    spec:
      serviceAccountName: controller
      containers:
        - { name: sidecar, image: registry.invalid/sidecar }
        - name: manager
          image: registry.invalid/reference
          command: [node, webhook.mjs]
          args: [controller, --version=$(LEVEL), --node=$$(LEVEL), '--root=${TEXT}']
          ports: [{ name: hooks, containerPort: 9443 }]
          securityContext: { readOnlyRootFilesystem: true }
          resources: { limits: { cpu: 1500m, memory: 0.5Gi } }
          envFrom: [{ prefix: ALL_, configMapRef: { name: settings } }]
          env:
            - { name: LEVEL, valueFrom: { configMapKeyRef: { name: settings, key: level } } }
            - { name: PASSWORD, valueFrom: { secretKeyRef: { name: login, key: password } } }
            - { name: ABSENT, valueFrom: { secretKeyRef: { name: none, key: none, optional: true } } }
            - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: NAMESPACE, valueFrom: { fieldRef: { fieldPath: metadata.namespace } } }
            - { name: WHERE, value: $(NAMESPACE)/$(POD) }
            - { name: CPUS, valueFrom: { resourceFieldRef: { resource: limits.cpu } } }
            - { name: MEBIBYTES, valueFrom: { resourceFieldRef: { resource: limits.memory, divisor: 1Mi } } }
          volumeMounts:
            - { name: settings, mountPath: /etc/app }
            - { name: settings, mountPath: /etc/one.conf, subPath: one }
            - { name: login, mountPath: /etc/login }
            - { name: pod, mountPath: /etc/pod }
            - { name: cache, mountPath: /cache }
            - { name: cert, mountPath: /certs }
      volumes:
        - { name: settings, configMap: { name: settings } }
        - { name: login, secret: { secretName: login, defaultMode: 256 } }
        - { name: pod, downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] } }
        - { name: cache, emptyDir: {} }
        - { name: cert, secret: { secretName: serving-cert } }
