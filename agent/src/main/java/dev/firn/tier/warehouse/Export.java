package dev.firn.tier.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.firn.tier.warehouse.sql.Column;
import dev.firn.vendor.postgres.Inquiry;
import dev.firn.vendor.postgres.feed.Replication;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The rows of an order, from a binary {@code COPY} on a connection of Firn's own. */
final class Export {
  static final String APPLICATION_NAME = "firn warehouse";

  /** A row passes through the application's heap. */
  private static final int MAX_ROW_BYTES = 1 << 20;

  private static final int HEADER_BYTES = 19;

  /** Row security is to fail the copy, never to filter it. The scan keeps the table's order. */
  private static final String BEGIN =
      """
      begin isolation level read committed, read only;
      set local role %s;
      set local search_path = pg_catalog, pg_temp;
      set local row_security = off;
      set local lock_timeout = '1s';
      set local synchronize_seqscans = off;
      set local max_parallel_workers_per_gather = 0;
      set local jit = off;
      """;

  /**
   * DDL that waits for the copy would hold up every query behind it. So about one row in 100,000,
   * or in 10 MB of text, looks for a waiter, and fails the copy if there is one. The mention of a
   * column keeps the server from looking only once.
   */
  private static final String GIVING_WAY =
      """
      where random() * 1e7::float8 > 100::int8%s or 1 = 1 / (
        select (count(*) filter (where pg_backend_pid() = any(pg_blocking_pids((l).pid))) = 0)::int
        from (select pg_lock_status() l offset 0) locks
        where not (l).granted and ((l).pid > 0 or copied.%s is null))""";

  private static final String GAVE_WAY = "22012";

  private final Replication connection;
  private boolean pastHeader;

  Export(Replication connection, Order order) throws SQLException, IOException {
    this.connection = connection;
    // In the copy's own transaction, since a pooler may send the next one elsewhere.
    String run = connection.ask(BEGIN.formatted(quoted(order.role())) + Inquiry.RUN).get(0)[0];
    if (!run.equals(order.run())) {
      throw new IOException("its connection reached another server than the application's");
    }
    // The rollback frees the lock while the last rows are still on their way.
    String copy =
        "copy (select %s from %s copied %s) to stdout (format binary); rollback\0"
            .formatted(
                order.columns().stream()
                    .map(column -> quoted(column.name()))
                    .collect(joining(", ")),
                order.relation().sqlName(),
                givingWay(order));
    connection.send('Q', copy.getBytes(UTF_8));
  }

  private static String givingWay(Order order) {
    String textBytes =
        order.columns().stream()
            .filter(column -> column.collation() != null)
            .map(column -> " + coalesce(octet_length(copied." + quoted(column.name()) + "), 0)")
            .collect(joining());
    Column any = order.relation().readable().iterator().next();
    return GIVING_WAY.formatted(textBytes, quoted(any.name()));
  }

  /** The next row's fields; null once the server has confirmed that there are no more. */
  @Nullable ByteBuffer next() throws IOException, SQLException {
    while (true) {
      Replication.Message message = connection.receive(MAX_ROW_BYTES);
      ByteBuffer body = message.body();
      if (message.type() == 'C') {
        return null;
      }
      if (message.type() == 'E') {
        Hindrance.TABLE_CHANGED.unless(!message.field('C').equals(GAVE_WAY));
        throw new SQLException("the server ended it", message.field('C'));
      }
      if (message.type() == 'd' && isRow(body)) {
        return body;
      }
    }
  }

  private boolean isRow(ByteBuffer data) throws IOException {
    if (data.remaining() == MAX_ROW_BYTES) {
      throw new IOException("a row takes more than " + (MAX_ROW_BYTES >> 20) + " MB");
    }
    if (!pastHeader) {
      data.position(HEADER_BYTES);
      pastHeader = true;
    }
    return data.hasRemaining() && data.getShort() >= 0;
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
