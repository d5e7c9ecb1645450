# All but Kafka, for `kubectl apply -k deploy`. Name your brokers and your image first, and run `make deploy/.env`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ghotona

images:
  - {name: ghotona, newName: registry.example/ghotona, newTag: 0.1.0}

resources:
  - kubernetes/namespace.yaml
  - kubernetes/worker.yaml
  - kubernetes/trainer.yaml
  - kubernetes/console.yaml
  # Leave these out if the cluster has its own.
  - kubernetes/prometheus.yaml
  - kubernetes/alertmanager.yaml
  - kubernetes/grafana.yaml

secretGenerator:
  - name: secrets
    envs: [.env]

configMapGenerator:
  - name: settings # for the workers, the console and the trainer alike
    literals:
      - GHOTONA_KAFKA=kafka.example:9092
      - GHOTONA_RETENTION_DAYS=30
  - name: prometheus
    files: [prometheus/prometheus.yml, prometheus/recording.yml, prometheus/alerts.yml]
  - name: alertmanager
    files: [alertmanager/alertmanager.yml]
  - name: grafana
    files:
      - grafana/grafana.ini
      - grafana/provisioning/datasources/prometheus.yml
      - grafana/provisioning/dashboards/ghotona.yml
      - grafana/dashboards/operator.json
      - grafana/dashboards/analyst.json
