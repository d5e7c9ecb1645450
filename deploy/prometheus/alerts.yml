groups:
  - name: ghotona-alerts
    rules:
      - alert: GhotonaNoWorker
        expr: absent(ghotona_model_info{job!~".*console.*"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No worker answers, so the lag is unknown. Read the workers' logs.

      - alert: GhotonaTargetDown
        expr: up{job=~".*ghotona.*"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped. Check that it runs, and that Prometheus has its token."

      # The range remembers the last post over a restart, which sets the gauge to 0.
      - alert: GhotonaFeedDead
        expr: time() - max(max_over_time(ghotona_last_post_timestamp_seconds{job!~".*console.*"}[15m])) > 600
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Posts have stopped, or never began. Check what sends them, then the broker and the workers' /readyz.

      # A backlog that is draining, as after a replay, does not count.
      - alert: GhotonaLagGrowing
        expr: |
          avg_over_time(stage:ghotona_consumer_lag_records:sum[5m]) > 100
          and deriv(stage:ghotona_consumer_lag_records:sum[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.stage }} stage keeps falling behind. Add workers, up to the number of partitions."

      # Only a partition's reader reports its lag, so one with no reader would look like less lag.
      - alert: GhotonaPartitionsUnread
        expr: |
          count by (stage) (
            group by (stage, partition) (last_over_time(ghotona_consumer_lag_records[1d]))
            unless group by (stage, partition) (ghotona_consumer_lag_records)
          )
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No worker reports on {{ $value }} of the {{ $labels.stage }} partitions. Read the workers' logs."

      - alert: GhotonaDeadLetters
        expr: sum by (reason) (sum_over_time(job:ghotona_counter:gained{counter="dead_letters"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Dead letters in 15 minutes: {{ $value }} for {{ $labels.reason }}. Run `ghotona dead-letters list`."

      - alert: GhotonaManyDeadLetters
        expr: |
          (sum(sum_over_time(job:ghotona_counter:gained{counter="dead_letters"}[15m])) >= 10)
          / sum(sum_over_time(job:ghotona_counter:gained{counter=~"posts|dead_letters"}[15m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of the feed cannot be read. Its format may have changed. Run `ghotona dead-letters list`.

      # On a fast feed a new mix becomes the usual one within minutes, so a peak is held rather than waited for.
      - alert: GhotonaDrift
        expr: max_over_time(ghotona:drift_ratio:max[1h]) > 0.2
        labels: {severity: warning}
        annotations:
          summary: The mix of languages and labels changed. Look at the feed's sources and the console's unsure queue.

      - alert: GhotonaTrainerStuck
        expr: time() - ghotona_trainer_last_look_timestamp_seconds > 600
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: The trainer fails or hangs, so corrections are not learned. Read its log.

      - alert: GhotonaModelRefused
        expr: ghotona_trainer_last_run_refused == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The gate refused the latest model, so corrections are not in use. Run `ghotona models list`.
