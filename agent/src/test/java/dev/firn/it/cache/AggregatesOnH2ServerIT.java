package dev.firn.it.cache;

import dev.firn.it.harness.OnH2Server;
import dev.firn.it.harness.UnderFirn;

@OnH2Server
@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.staleness=1h"})
class AggregatesOnH2ServerIT extends AggregatesIT {}
