# Nothing leaves this machine until you give a receiver an address, such as `email_configs` or `webhook_configs`.
receivers:
  - name: operators
  - name: analysts

route:
  receiver: operators
  group_by: [alertname]
  routes:
    - matchers: ['alertname="Gathering"'] # sent by the console
      receiver: analysts
      group_by: [label, district]
      group_interval: 30m
      repeat_interval: 24h

inhibit_rules:
  - source_matchers: ['alertname="GhotonaNoWorker"']
    target_matchers: ['alertname=~"GhotonaFeedDead|GhotonaPartitionsUnread"']
