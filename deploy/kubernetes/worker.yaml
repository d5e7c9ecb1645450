apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 2 # up to the number of partitions of the posts topic
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: ghotona
          args: [worker]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: kafka, optional: true}
          env:
            - {name: GHOTONA_HOME, value: /tmp/ghotona} # all its state is in Kafka
            - {name: GHOTONA_METRICS_HOST, value: 0.0.0.0}
            - {name: GHOTONA_METRICS_PORT, value: "9108"}
            - name: GHOTONA_METRICS_TOKEN
              valueFrom:
                secretKeyRef: {name: secrets, key: GHOTONA_METRICS_TOKEN}
          ports:
            - {name: http, containerPort: 9108}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 1, memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
# Its DNS name lists every worker for Prometheus, those that are not ready included.
apiVersion: v1
kind: Service
metadata:
  name: worker
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: worker}
  ports:
    - {name: http, port: 9108, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: worker}
