package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.UnderFirn;

/** The metadata tier adds no round trip to a query that it will never answer. */
@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=1h"})
class CheapAggregatesIT extends AggregatesCase {
  private static final String PROBES = "firn_cache_probes_total";

  @On(POSTGRES)
  void aQueryThatIsTooCheapCostsNoProbeUnderAnyLabel() throws Exception {
    learn("select max(id) from t");
    Metrics counted =
        Metrics.during(
            () -> learn("select max(id) from t", "select max(id) as top from t"),
            Metrics.QUERIES,
            PROBES);
    assertThat(counted.reasons().keySet()).containsExactly("too_cheap");
    assertThat(counted.sum(PROBES)).isZero();
  }
}
