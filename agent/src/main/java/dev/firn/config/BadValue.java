package dev.firn.config;

/** A value that its setting cannot take. */
final class BadValue extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** For a value that must not be shown. */
  BadValue(String complaint) {
    super(complaint);
  }

  BadValue(String value, String expected) {
    super("'" + Problem.excerpt(value) + "' is not " + expected);
  }
}
