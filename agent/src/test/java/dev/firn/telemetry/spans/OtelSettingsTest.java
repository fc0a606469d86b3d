package dev.firn.telemetry.spans;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.opentelemetry.sdk.trace.samplers.SamplingDecision;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtelSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "'', '', true, 1",
    "always_on, 0.1, false, 1",
    "ALWAYS_OFF, '', false, 0",
    "parentbased_always_off, '', true, 0",
    "traceidratio, '', false, 1",
    "parentbased_traceidratio, ' 0.25 ', true, 0.25"
  })
  void readsTheStandardSamplers(String name, String argument, boolean parentBased, double ratio) {
    OtelSettings settings =
        OtelSettings.read(Map.of("OTEL_TRACES_SAMPLER", name, "otel.traces.sampler.arg", argument));
    assertThat(settings.sampling()).isEqualTo(new Sampling(parentBased, ratio));
    assertThat(settings.export()).isEqualTo(OtelSettings.read(Map.of()).export());
  }

  @ParameterizedTest
  @CsvSource({
    "otel.traces.exporter, zipkin",
    "otel.exporter.otlp.protocol, grpc",
    "otel.exporter.otlp.traces.protocol, http/json",
    "otel.traces.sampler.arg, 10%",
    "otel.traces.sampler.arg, 10",
    "otel.traces.sampler.arg, NaN"
  })
  void namesWhatItCannotDo(String name, String value) {
    OtelSettings settings =
        OtelSettings.of(Map.of("otel.traces.sampler", "traceidratio", name, value));
    assertThat(settings.sampling().isNever()).isTrue();
    assertThat(settings.obstacle()).contains(value);
  }

  @Test
  void keepsTheSameTracesAsTheSdk() {
    Random random = new Random(1);
    for (int i = 0; i < 2_000; i++) {
      double ratio = random.nextInt(11) / 10.0;
      String trace = TraceId.fromLongs(random.nextLong(), random.nextLong());
      SamplingDecision sdk =
          Sampler.traceIdRatioBased(ratio)
              .shouldSample(
                  Context.root(), trace, "", SpanKind.CLIENT, Attributes.empty(), List.of())
              .getDecision();
      assertThat(new Sampling(false, ratio).takesChild(trace, false))
          .isEqualTo(sdk == SamplingDecision.RECORD_AND_SAMPLE);
    }
  }
}
