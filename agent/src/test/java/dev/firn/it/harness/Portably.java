package dev.firn.it.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a class run its own {@link On} tests, and some that it inherits, on the portable replay.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@UnderFirn(
    value = {
      "firn.mode=cache",
      "firn.cache.min-cost=0",
      "firn.cache.staleness-for=table:*=1h",
      "derby.stream.error.field=java.lang.System.err"
    },
    libraries = {"/hsqldb/", "/derby/"})
public @interface Portably {
  /** The inherited tests whose SQL these databases understand. */
  String[] tests() default {};

  Vendor[] on() default {Vendor.HSQLDB, Vendor.DERBY};
}
