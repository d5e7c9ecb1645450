# For Compose and Kubernetes alike: both give the services these names.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [recording.yml, alerts.yml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  - job_name: ghotona-worker
    authorization:
      credentials_file: /run/secrets/metrics-token
    dns_sd_configs: # one target for each worker
      - names: [worker]
        type: A
        port: 9108
        refresh_interval: 10s

  - job_name: ghotona-trainer
    authorization:
      credentials_file: /run/secrets/metrics-token
    static_configs:
      - targets: ["trainer:9108"]

  - job_name: ghotona-console
    authorization:
      credentials_file: /run/secrets/token
    static_configs:
      - targets: ["console:8000"]
