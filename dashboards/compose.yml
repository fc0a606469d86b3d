# The test shop under Firn, with Prometheus, Jaeger and Grafana. Build the jars first.
name: firn

services:
  shop:
    image: eclipse-temurin:21-jre
    command: java -javaagent:/firn/firn-agent.jar -jar /shop/testapp.jar
    environment:
      FIRN_MODE: cache
      FIRN_CACHE_VERIFY: 1%
      # Both default to loopback, which nothing outside this container can reach.
      FIRN_HTTP_HOST: 0.0.0.0
      SERVER_ADDRESS: 0.0.0.0
      OTEL_SERVICE_NAME: shop
      OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
      OTEL_TRACES_SAMPLER: parentbased_traceidratio
      OTEL_TRACES_SAMPLER_ARG: "0.01"
    volumes:
      - ../agent/target:/firn:ro
      - ../testapp/target:/shop:ro
    ports:
      - 127.0.0.1:8080:8080

  prometheus:
    image: prom/prometheus:v3.5.0
    command: --config.file=/etc/firn/prometheus.yml --enable-feature=exemplar-storage
    volumes:
      - ./prometheus:/etc/firn:ro
    ports:
      - 127.0.0.1:9090:9090

  jaeger:
    image: jaegertracing/jaeger:2.10.0

  grafana:
    image: grafana/grafana:12.2.0
    volumes:
      - ./provisioning:/etc/grafana/provisioning:ro
      - ./grafana:/etc/firn/dashboards:ro
    ports:
      - 127.0.0.1:3000:3000
