package dev.firn.it.cache;

import dev.firn.it.harness.OnH2Server;
import dev.firn.it.harness.UnderFirn;

/** The old driver, against the current server. */
@OnH2Server
@UnderFirn(
    value = {"firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.staleness=1h"},
    oldDrivers = true)
class ValuesOnOldH2ServerIT extends ValuesIT {}
