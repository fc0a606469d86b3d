apiVersion: 1

providers:
  - name: firn
    folder: Firn
    type: file
    options:
      path: /etc/firn/dashboards
