package dev.firn.it.harness;

/** This machine lacks a program. That skips the test, except with {@code CI=true}. */
public final class NotInstalledException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NotInstalledException(String program, String remedy) {
    super(program + " is not installed: " + remedy);
  }
}
