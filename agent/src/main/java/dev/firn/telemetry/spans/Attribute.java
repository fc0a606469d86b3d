package dev.firn.telemetry.spans;

/** The attributes of a span: the database conventions', then Firn's own. */
enum Attribute {
  SYSTEM("db.system.name"),
  NAMESPACE("db.namespace"),
  SERVER_ADDRESS("server.address"),
  SERVER_PORT("server.port"),
  TEXT("db.query.text"),
  SUMMARY("db.query.summary"),
  OPERATION("db.operation.name"),
  TABLE("db.collection.name"),
  PROCEDURE("db.stored_procedure.name"),
  BATCH_SIZE("db.operation.batch.size"),
  STATUS_CODE("db.response.status_code"),
  ERROR_TYPE("error.type"),
  ROWS_RETURNED("db.response.returned_rows"),

  ROWS_CHANGED("firn.rows.changed"),
  TIER("firn.cache.tier"),
  OUTCOME("firn.cache.outcome"),
  REASON("firn.cache.reason"),
  SERVER_TIER("firn.server.tier"),
  WAREHOUSE_REASON("firn.warehouse.reason"),
  WAREHOUSE_PERCENT_SCANNED("firn.warehouse.percent_scanned"),
  WAREHOUSE_BLOCKS("firn.warehouse.blocks"),
  WAREHOUSE_BLOCKS_PRUNED("firn.warehouse.blocks_pruned"),
  SNOWFLAKE_QUERY_ID("firn.snowflake.query_id"),
  SNOWFLAKE_WAREHOUSE("firn.snowflake.warehouse"),
  EXECUTION_ID("firn.query.id"),
  FINGERPRINT("firn.query.fingerprint");

  final String key;

  Attribute(String key) {
    this.key = key;
  }
}
