package dev.firn.it.harness;

/** The databases that tests run on. */
public enum Vendor {
  POSTGRES,
  MARIADB,
  MYSQL,
  /** H2 in the memory of the JVM that connects. It can have no outside writer. */
  H2,
  H2_SERVER,
  SQLITE,
  /** These two are in memory as well, and run only what is marked {@link Portably}. */
  HSQLDB,
  DERBY;

  /** A fresh database on this vendor's shared server, which starts on first use. */
  public Database newDatabase() throws Exception {
    return Outside.call(
        () ->
            switch (this) {
              case HSQLDB, DERBY -> Database.inMemory(this);
              case POSTGRES -> Postgres.shared().newDatabase();
              case MARIADB, MYSQL -> MySql.shared(this).newDatabase().withSteadyHits();
              case H2 -> Database.inH2Memory();
              case H2_SERVER -> H2Server.newDatabase();
              case SQLITE -> Database.inSqliteFile();
            });
  }

  public boolean isMySqlOrMariaDb() {
    return this == MYSQL || this == MARIADB;
  }

  public boolean isH2() {
    return this == H2 || this == H2_SERVER;
  }

  boolean isInMemory() {
    return this == H2 || this == HSQLDB || this == DERBY;
  }

  String superuser() {
    return this == POSTGRES ? "postgres" : "admin";
  }
}
