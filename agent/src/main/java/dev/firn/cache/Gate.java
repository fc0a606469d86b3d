package dev.firn.cache;

/** Stands between a statement that the cache cannot answer and the database. */
public interface Gate {
  /** May wait. False if the statement must not be sent. Asked again, it answers at once. */
  boolean opens();
}
