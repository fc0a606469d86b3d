package dev.firn.cli;

import dev.firn.control.Status;

/** Ends a command with a message that names the cause. */
final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  final Status status;

  Failure(Status status, String message) {
    super(message);
    this.status = status;
  }
}
