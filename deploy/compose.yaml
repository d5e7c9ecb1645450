# The whole stack on one machine. `make stack` makes the secrets in .env, and starts it.
name: ghotona

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local} # which rotates

x-ghotona: &ghotona
  <<: *service
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  read_only: true
  tmpfs: [/tmp]
  stop_grace_period: 30s # a worker drains for up to 25
  depends_on:
    kafka: {condition: service_healthy}

# Settings for the workers, the console and the trainer alike.
x-settings: &settings
  GHOTONA_KAFKA: kafka:19092
  GHOTONA_RETENTION_DAYS: "30"

# How a worker or the trainer is watched.
x-metrics: &metrics
  GHOTONA_METRICS_HOST: 0.0.0.0
  GHOTONA_METRICS_PORT: "9108"
  GHOTONA_METRICS_TOKEN: ${GHOTONA_METRICS_TOKEN:?Run make deploy/.env}

x-ready: &ready
  test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:9108/readyz')"]
  start_period: 1m

services:
  kafka:
    <<: *service
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: STACK://:19092,HOST://:9092,CONTROLLER://127.0.0.1:19093
      KAFKA_ADVERTISED_LISTENERS: STACK://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: STACK:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: STACK
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:19093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    stop_grace_period: 60s
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 30s
      start_period: 2m

  worker:
    <<: *ghotona
    command: [worker]
    deploy: {replicas: 2}
    environment:
      <<: [*settings, *metrics]
      GHOTONA_HOME: /tmp/ghotona # all its state is in Kafka
    healthcheck: *ready

  trainer:
    <<: *ghotona
    command: [train, --watch]
    stop_grace_period: 2m # it finishes a run
    environment:
      <<: [*settings, *metrics]
    healthcheck: *ready
    volumes: ["trainer:/data"]

  console:
    <<: *ghotona
    command: [console]
    environment:
      <<: *settings
      GHOTONA_HOST: 0.0.0.0
      GHOTONA_TOKEN: ${GHOTONA_TOKEN:?Run make deploy/.env}
      GHOTONA_ALERTMANAGER: http://alertmanager:9093
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["console:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]
      start_period: 1m

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.1
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.external-url=http://127.0.0.1:9090
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    secrets: [metrics-token, token]

  alertmanager:
    <<: *service
    image: prom/alertmanager:v0.31.1
    command:
      - --config.file=/etc/alertmanager/alertmanager.yml
      - --storage.path=/alertmanager
      - --web.external-url=http://127.0.0.1:9093
      - --cluster.listen-address=
    ports: ["127.0.0.1:9093:9093"]
    volumes: ["./alertmanager:/etc/alertmanager:ro", "alertmanager:/alertmanager"]

  grafana:
    <<: *service
    image: grafana/grafana:12.3.3
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?Run make deploy/.env}
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["./grafana:/etc/grafana:ro", "grafana:/var/lib/grafana"]

secrets:
  metrics-token: {environment: GHOTONA_METRICS_TOKEN}
  token: {environment: GHOTONA_TOKEN}

volumes:
  kafka:
  trainer:
  console:
  prometheus:
  alertmanager:
  grafana:
