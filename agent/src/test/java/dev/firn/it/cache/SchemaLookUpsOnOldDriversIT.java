package dev.firn.it.cache;

import dev.firn.it.harness.UnderFirn;

@UnderFirn(
    value = {"firn.mode=cache", "firn.cache.min-cost=0"},
    oldDrivers = true)
class SchemaLookUpsOnOldDriversIT extends SchemaLookUpsIT {}
