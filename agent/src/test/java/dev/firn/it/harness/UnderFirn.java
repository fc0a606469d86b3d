package dev.firn.it.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a class's tests and life-cycle methods in a child JVM under the packaged agent. Each test
 * gets a new instance there, and its arguments must be serializable. Classes with equal annotations
 * share the child, so compare metrics with {@link Metrics#during}, not with zero.
 */
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(RunInChild.class)
public @interface UnderFirn {
  /** See {@link Launch#settings}. */
  String[] value() default {};

  /** See {@link Launch#options}. */
  String[] options() default {};

  /** See {@link Launch#libraries}. */
  String[] libraries() default {};

  /** See {@link Launch#oldDrivers}. */
  boolean oldDrivers() default false;
}
