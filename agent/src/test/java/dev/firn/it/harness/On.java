package dev.firn.it.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test that runs once per vendor. It and its {@code BeforeEach} and {@code AfterEach}
 * methods may take a {@link Database}, which is fresh for each run.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(OncePerVendor.class)
public @interface On {
  /** The vendors; by default, each one on which Firn caches strictly. */
  Vendor[] value() default {
    Vendor.POSTGRES, Vendor.MARIADB, Vendor.MYSQL, Vendor.H2, Vendor.SQLITE
  };

  Vendor[] except() default {};
}
