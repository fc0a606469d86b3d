package dev.firn.it.harness;

/** The OpenTelemetry Java agent, kept on loopback. */
public final class OtelAgent {
  private OtelAgent() {}

  /** Adds it after the agents that the launch already has. It sends only to the collector. */
  public static Launch addTo(Launch launch, Collector collector) {
    return launch
        .options("-javaagent:" + Launch.jars("/opentelemetry-javaagent/").get(0))
        .settings(collector.settings())
        .settings(
            "otel.resource.providers.aws.enabled=false",
            "otel.resource.providers.azure.enabled=false",
            "otel.resource.providers.cloudfoundry.enabled=false",
            "otel.resource.providers.gcp.enabled=false",
            "otel.instrumentation.common.default-enabled=false",
            "otel.instrumentation.jdbc.enabled=true",
            "otel.instrumentation.opentelemetry-api.enabled=true");
  }
}
