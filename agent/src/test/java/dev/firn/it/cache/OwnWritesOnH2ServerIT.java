package dev.firn.it.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.On;
import dev.firn.it.harness.OnH2Server;
import dev.firn.it.harness.UnderFirn;

@OnH2Server
@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.staleness=1h"})
class OwnWritesOnH2ServerIT extends OwnWritesIT {
  @On
  void aWriteEndsOnlyItsDependants() throws Exception {
    writer.setAutoCommit(false);
    read(ALL).cached();
    Read onWriter = new Read(writer, ALL);
    onWriter.survives(() -> own("update u set n = 2", "commit"));
    onWriter.survives(() -> own(BUMP, "rollback"));
  }

  @On
  void aResultOfSeveralFetches() throws Exception {
    own("create table many as select x from system_range(1, 450)");
    Read many = read("select x from many order by x");
    assertThat(many.answer()).hasSize(450).endsWith("450");
    many.isCurrent().cached().isCurrent();
  }
}
