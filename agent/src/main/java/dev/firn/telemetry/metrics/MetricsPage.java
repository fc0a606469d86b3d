package dev.firn.telemetry.metrics;

import dev.firn.telemetry.http.Page;
import dev.firn.telemetry.http.Request;
import dev.firn.telemetry.http.Response;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** The metrics as Prometheus text or, with exemplars, as OpenMetrics. */
public final class MetricsPage implements Page {
  public static final String PATH = "/metrics";

  private static final Pattern NAME = Pattern.compile("(?:^|&)name(?:\\[]|%5[Bb]%5[Dd])=(\\w+)");

  private final Metrics metrics;

  public MetricsPage(Metrics metrics) {
    this.metrics = metrics;
  }

  @Override
  public Response get(Request request) throws IOException {
    String format = TextFormat.chooseContentType(request.header("accept"));
    StringWriter text = new StringWriter();
    List<String> names =
        NAME.matcher(request.query()).results().map(name -> name.group(1)).toList();
    var families =
        metrics.collect(System.nanoTime(), name -> names.isEmpty() || names.contains(name));
    TextFormat.writeFormat(format, text, Collections.enumeration(families));
    return Response.ok(format, text.toString());
  }

  @Override
  public boolean isPublic() {
    return true;
  }
}
