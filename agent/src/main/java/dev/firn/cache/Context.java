package dev.firn.cache;

import dev.firn.model.Source;

/** Connections that get the same answers share one of these, so it is compared by identity. */
final class Context {
  final Database database;
  final Source source;
  final String user;

  Context(Database database, Source source, String user) {
    this.database = database;
    this.source = source;
    this.user = user;
  }
}
