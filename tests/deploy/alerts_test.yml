# For `promtool test rules`. A sample a minute; `_x9` is nine missing samples.
rule_files: [../../deploy/prometheus/recording.yml, ../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m
group_eval_order: [ghotona-counts, ghotona-levels, ghotona-alerts]

tests:
  - name: The feed is dead 15 minutes after its last post, and a restart makes that neither sooner nor later
    interval: 1m
    input_series:
      - {series: 'ghotona_last_post_timestamp_seconds{job="w", instance="a"}', values: 0+60x20 0x30 3120+60x9}
    promql_expr_test:
      - {expr: &dead 'count(ALERTS{alertname="GhotonaFeedDead", alertstate="firing"})', eval_time: 30m}
      - {expr: *dead, eval_time: 36m, exp_samples: &fires [{labels: "{}", value: 1}]}
      - {expr: *dead, eval_time: 50m, exp_samples: *fires}
      - {expr: *dead, eval_time: 53m}

  - name: An idle worker beside a busy one is no dead feed
    interval: 1m
    input_series:
      - {series: 'ghotona_last_post_timestamp_seconds{job="w", instance="a"}', values: 0+60x40}
      - {series: 'ghotona_last_post_timestamp_seconds{job="w", instance="b"}', values: 0x40}
    promql_expr_test:
      - {expr: *dead, eval_time: 40m}

  - name: A live console does not stand in for dead workers
    interval: 1m
    input_series:
      - {series: 'ghotona_model_info{job="ghotona-worker", instance="a"}', values: 1x10 stale}
      - {series: 'ghotona_model_info{job="ghotona-console", instance="c"}', values: 1x20}
      - {series: 'up{job="ghotona-worker", instance="a"}', values: 1x10 0x10}
      - {series: 'up{job="another", instance="x"}', values: 0x20}
    promql_expr_test:
      - {expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 12m}
      - expr: *firing
        eval_time: 17m
        exp_samples:
          - {labels: '{alertname="GhotonaNoWorker"}', value: 1}
          - {labels: '{alertname="GhotonaTargetDown"}', value: 1}

  - name: Lag that grows fires through a rebalance, and a backlog that drains does not
    interval: 1m
    input_series:
      - {series: 'ghotona_consumer_lag_records{instance="a", stage="detection", partition="0"}', values: 0+200x14 stale}
      - {series: 'ghotona_consumer_lag_records{instance="b", stage="detection", partition="0"}', values: _x16 3200+200x30}
      - {series: 'ghotona_consumer_lag_records{instance="a", stage="grouping", partition="0"}', values: 0x9 90000-500x40}
    alert_rule_test:
      - {alertname: GhotonaLagGrowing, eval_time: 10m}
      - alertname: GhotonaLagGrowing
        eval_time: 26m
        exp_alerts:
          - exp_labels: {severity: warning, stage: detection}
            exp_annotations:
              summary: The detection stage keeps falling behind. Add workers, up to the number of partitions.

  - name: A partition that moves is counted once, and one that nobody takes up is reported
    interval: 1m
    input_series:
      - {series: 'ghotona_consumer_lag_records{instance="a", stage="detection", partition="0"}', values: 7x5 stale}
      - {series: 'ghotona_consumer_lag_records{instance="b", stage="detection", partition="0"}', values: _x5 7x20}
      - {series: 'ghotona_consumer_lag_records{instance="a", stage="detection", partition="1"}', values: 2x5 stale}
    promql_expr_test:
      - {expr: "sum(stage:ghotona_consumer_lag_records:sum)", eval_time: 5m, exp_samples: [{labels: "{}", value: 9}]}
    alert_rule_test:
      - {alertname: GhotonaPartitionsUnread, eval_time: 9m}
      - alertname: GhotonaPartitionsUnread
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, stage: detection}
            exp_annotations: {summary: No worker reports on 1 of the detection partitions. Read the workers' logs.}

  - name: Dead letters from before a worker's first scrape fire, and resolve
    interval: 1m
    input_series:
      - {series: 'ghotona_delay_seconds_created{job="w", instance="a"}', values: _x5 290x30}
      - {series: 'ghotona_dead_letters_total{job="w", instance="a", reason="no_text"}', values: _x5 12x30}
      - {series: 'ghotona_dead_letters_total{job="w", instance="a", reason="too_long"}', values: _x5 0x30}
      - {series: 'ghotona_posts_total{job="w", instance="a", language="bengali"}', values: _x5 500+500x30}
    alert_rule_test:
      - alertname: GhotonaDeadLetters
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, reason: no_text}
            exp_annotations: {summary: "Dead letters in 15 minutes: 12 for no_text. Run `ghotona dead-letters list`."}
      - {alertname: GhotonaManyDeadLetters, eval_time: 15m}
      - {alertname: GhotonaDeadLetters, eval_time: 22m}

  - name: A feed of nothing but dead letters is critical
    interval: 1m
    input_series:
      - {series: 'ghotona_delay_seconds_created{job="w", instance="a"}', values: 0x20}
      - {series: 'ghotona_dead_letters_total{job="w", instance="a", reason="no_text"}', values: 0+5x20}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="GhotonaManyDeadLetters", alertstate="firing"})', eval_time: 9m, exp_samples: *fires}

  - name: Counts are exact over a missed scrape, a restart that overtakes the old count, and a process older than Prometheus
    interval: 1m
    input_series:
      - {series: 'ghotona_delay_seconds_created{job="w", instance="a"}', values: 0 0 stale 0 230 230}
      - {series: 'ghotona_posts_total{job="w", instance="a", language="bengali"}', values: 10 20 stale 40 500 600}
      - {series: 'ghotona_delay_seconds_created{job="w", instance="old"}', values: -9000x5}
      - {series: 'ghotona_posts_total{job="w", instance="old", language="bengali"}', values: 70000+1x5}
    promql_expr_test:
      - expr: sum(sum_over_time(job:ghotona_counter:gained{counter="posts"}[10m]))
        eval_time: 5m
        exp_samples: [{labels: "{}", value: 645}]

  - name: A short peak of drift on one worker fires for an hour, and the stale figure of an idle one never does
    interval: 1m
    input_series:
      - {series: 'ghotona_drift_ratio{job="w", instance="a"}', values: 0.03x9 0.4 0.03x90}
      - {series: 'ghotona_posts_total{job="w", instance="a", language="bengali"}', values: 9000+100x100}
      - {series: 'ghotona_last_post_timestamp_seconds{job="w", instance="a"}', values: 0+60x100}
      - {series: 'ghotona_drift_ratio{job="w", instance="idle"}', values: _x80 0.9x20}
      - {series: 'ghotona_posts_total{job="w", instance="idle", language="bengali"}', values: 9000x100}
      - {series: 'ghotona_last_post_timestamp_seconds{job="w", instance="idle"}', values: 0x100}
    promql_expr_test:
      - {expr: &drift 'count(ALERTS{alertname="GhotonaDrift", alertstate="firing"})', eval_time: 9m}
      - {expr: *drift, eval_time: 11m, exp_samples: *fires}
      - {expr: *drift, eval_time: 65m, exp_samples: *fires}
      - {expr: *drift, eval_time: 95m}

  - name: A trainer that stops looking is reported, and so is a refusal that lasts
    interval: 1m
    input_series:
      - {series: 'ghotona_trainer_last_look_timestamp_seconds{job="t"}', values: 0+60x40 2400x60}
      - {series: 'ghotona_trainer_last_run_refused{job="t"}', values: 1x9 0x9 1x80}
    promql_expr_test:
      - {expr: &stuck 'count(ALERTS{alertname="GhotonaTrainerStuck", alertstate="firing"})', eval_time: 65m}
      - {expr: *stuck, eval_time: 72m, exp_samples: *fires}
      - {expr: &refused 'count(ALERTS{alertname="GhotonaModelRefused", alertstate="firing"})', eval_time: 70m}
      - {expr: *refused, eval_time: 85m, exp_samples: *fires}

  - name: A worker that has only just begun gives no figure for drift, rather than 0
    interval: 1m
    input_series:
      - {series: 'ghotona_drift_ratio{job="w", instance="a"}', values: 0x5}
      - {series: 'ghotona_posts_total{job="w", instance="a", language="bengali"}', values: 0+100x5}
      - {series: 'ghotona_last_post_timestamp_seconds{job="w", instance="a"}', values: 0+60x5}
    promql_expr_test:
      - {expr: "ghotona:drift_ratio:max", eval_time: 5m}
