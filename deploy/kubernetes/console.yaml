# One only, or each would notify. Its volume holds a copy of the topics, which it can build again.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: console
spec:
  serviceName: console
  selector:
    matchLabels: {app: console}
  template:
    metadata:
      labels: {app: console}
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
        - name: console
          image: ghotona
          args: [console]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: kafka, optional: true}
          env:
            - {name: GHOTONA_HOST, value: 0.0.0.0}
            - {name: GHOTONA_ALERTMANAGER, value: "http://alertmanager:9093"}
            - name: GHOTONA_TOKEN
              valueFrom:
                secretKeyRef: {name: secrets, key: GHOTONA_TOKEN}
          ports:
            - {name: http, containerPort: 8000}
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
            requests: {cpu: 500m, memory: 512Mi}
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
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: console
spec:
  selector: {app: console}
  ports:
    - {name: http, port: 8000, targetPort: http}
