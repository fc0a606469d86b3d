package dev.firn.it.troubleshooting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.history.report.Finding;
import dev.firn.history.report.Reports;
import dev.firn.history.report.ShapeDetail;
import dev.firn.history.report.ShapeSummary;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Shown;
import dev.firn.it.harness.Vendor;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;

/** A child JVM and a database for a whole class. Tests keep apart by using tables of their own. */
abstract class HistoryCase {
  static Jvm jvm;
  static Reports reports;

  static Database start(Launch launch) throws Exception {
    Database db = Vendor.POSTGRES.newDatabase();
    jvm = Shown.prepare(launch).start();
    reports = Shown.reports(jvm);
    return db;
  }

  @AfterAll
  static void stop() throws Exception {
    try (Jvm ending = jvm) {
      assertThat(ending == null ? Map.of() : ending.metrics().faults()).isEmpty();
    }
  }

  static ShapeDetail shape(String text) {
    List<ShapeSummary> found =
        reports.shapes().stream().filter(shape -> shape.query().text().contains(text)).toList();
    assertThat(found).as(text).hasSize(1);
    return reports.shape(found.get(0).query().id()).orElseThrow();
  }

  static List<Finding> findings(Finding.Kind kind, String text) {
    return reports.findings().stream()
        .filter(finding -> finding.kind() == kind)
        .filter(finding -> finding.query() == null || finding.query().text().contains(text))
        .toList();
  }
}
