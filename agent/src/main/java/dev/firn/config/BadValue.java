package dev.firn.config;

/** A value that its setting cannot take. */
final class BadValue extends RuntimeException {
  private static final long serialVersionUID = 1;

  BadValue(String value, String expected) {
    super("'" + Problem.excerpt(value) + "' is not " + expected);
  }
}
