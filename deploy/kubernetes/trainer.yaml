# One only. Its volume holds the registry of models.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: trainer
spec:
  serviceName: trainer
  selector:
    matchLabels: {app: trainer}
  template:
    metadata:
      labels: {app: trainer}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120 # it finishes a run
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: trainer
          image: ghotona
          args: [train, --watch]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: kafka, optional: true}
          env:
            - {name: GHOTONA_METRICS_HOST, value: 0.0.0.0}
            - {name: GHOTONA_METRICS_PORT, value: "9108"}
            - name: GHOTONA_METRICS_TOKEN
              valueFrom:
                secretKeyRef: {name: secrets, key: GHOTONA_METRICS_TOKEN}
          ports:
            - {name: http, containerPort: 9108}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            initialDelaySeconds: 60
            timeoutSeconds: 5
            failureThreshold: 30 # a run keeps it busy
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: trainer
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: trainer}
  ports:
    - {name: http, port: 9108, targetPort: http}
