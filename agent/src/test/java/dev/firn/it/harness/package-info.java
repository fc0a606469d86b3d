/**
 * Runs test code under the packaged agent, against real servers.
 *
 * <p>Most tests need two annotations. {@link UnderFirn} moves a class's methods into one child JVM,
 * and {@link On} runs a method once per vendor, each time with a fresh {@link Database}:
 *
 * <pre>
 * &#64;UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0"})
 * class ReadIT {
 *   &#64;On(POSTGRES)
 *   void seesAnOutsideWrite(Database db) throws Exception {
 *     db.outside("create table t (n int)", "insert into t values (1)");
 *     Connection connection = db.connect();
 *     Metrics.untilHit(() -> Sql.rows(connection, "select n from t"));
 *     db.outside("update t set n = 2");
 *     assertThat(Sql.rows(connection, "select n from t")).containsExactly("2");
 *   }
 * }
 * </pre>
 *
 * <p>A test that needs a JVM of its own describes it with {@link Launch} and sends it lambdas. The
 * test JVM has no agent: it owns the servers and plays the {@link Outside} writer.
 *
 * <p>Classes named {@code *IT} run in {@code mvn verify}. Pick one with {@code -Dit.test=ReadIT},
 * and vendors with {@code -Dvendors=postgres,h2}. Each child's output is kept in {@code
 * target/jvms}.
 */
package dev.firn.it.harness;
