package dev.firn.it.cache;

class OutsideWritesIT extends Writes {
  @Override
  protected void write(String... statements) throws Exception {
    db.outside(statements);
  }
}
