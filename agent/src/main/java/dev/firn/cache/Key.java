package dev.firn.cache;

import dev.firn.vendor.Options;
import dev.firn.vendor.Parameters;

/** Everything but the data that an answer depends on. */
final class Key {
  final Context context;
  private final String sql;
  final Parameters parameters;
  final Options options;
  private final int hash;

  Key(Context context, String sql, Parameters parameters, Options options) {
    this.context = context;
    this.sql = sql;
    this.parameters = parameters;
    this.options = options;
    this.hash = (context.hashCode() * 31 + sql.hashCode()) * 0x01000193 + parameters.hashCode();
  }

  long bytes() {
    return 200 + 2L * sql.length() + parameters.bytes();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Key that
        && context == that.context
        && sql.equals(that.sql)
        && parameters.equals(that.parameters)
        && options.equals(that.options);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
