# The dashboards and alerts.yml need these. The console on Kafka detects nothing, and so exports zeros for posts,
# alerts and drift. A job with "console" in its name is left out of those, or it would stand in for dead workers.
groups:
  - name: ghotona-counts
    rules:
      # `increase()` estimates, and misses all that a process counts before its first scrape, such as a whole backlog.
      # So each process gets series of its own, by its start time, and each evaluation records what they gained.
      - record: process:ghotona_counter:total
        expr: |
          label_replace({__name__=~"ghotona_.+_total"}, "counter", "$1", "__name__", "ghotona_(.+)_total")
          * on (job, instance) group_left (started)
          count_values by (job, instance) ("started", ghotona_delay_seconds_created)

      # Add these up with `sum_over_time`. What an old process holds when it is first seen is of no known time.
      - record: job:ghotona_counter:gained
        expr: |
          sum by (job, counter, language, label, reason) (
            process:ghotona_counter:total - last_over_time(process:ghotona_counter:total[1h] offset 1ms)
            or process:ghotona_counter:total and on (job, instance) time() - ghotona_delay_seconds_created < 1800
          )

  - name: ghotona-levels
    rules:
      # Two workers can report one partition while it moves between them.
      - record: stage:ghotona_consumer_lag_records:sum
        expr: sum by (stage) (max by (stage, partition) (ghotona_consumer_lag_records))

      # A worker's drift is 0 until it has a past to compare with, and stands still when no post comes.
      - record: ghotona:drift_ratio:max
        expr: |
          max(
            ghotona_drift_ratio
            and on (job, instance) sum by (job, instance) (ghotona_posts_total) >= 5000
            and on (job, instance) time() - ghotona_last_post_timestamp_seconds < 900
          )
