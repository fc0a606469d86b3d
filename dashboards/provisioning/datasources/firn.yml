apiVersion: 1

datasources:
  - name: Prometheus
    uid: firn-prometheus
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    jsonData:
      # The scrape interval, from which Grafana works out $__rate_interval.
      timeInterval: 15s
      exemplarTraceIdDestinations:
        - name: trace_id
          datasourceUid: firn-traces

  - name: Traces
    uid: firn-traces
    type: jaeger
    access: proxy
    url: http://jaeger:16686
