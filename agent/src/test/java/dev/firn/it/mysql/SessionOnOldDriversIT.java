package dev.firn.it.mysql;

import dev.firn.it.harness.UnderFirn;

@UnderFirn(
    value = {"firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.staleness=1h"},
    oldDrivers = true)
class SessionOnOldDriversIT extends SessionIT {}
