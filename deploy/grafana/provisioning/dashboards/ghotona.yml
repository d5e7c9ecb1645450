apiVersion: 1
providers:
  - name: ghotona
    folder: Ghotona
    type: file
    options:
      path: /etc/grafana/dashboards
