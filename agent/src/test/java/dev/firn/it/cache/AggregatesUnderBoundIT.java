package dev.firn.it.cache;

import dev.firn.it.harness.UnderFirn;

@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.staleness=1h"})
class AggregatesUnderBoundIT extends AggregatesIT {}
