package dev.firn.control;

/** How a command ended. The codes are the command line's exit codes. */
public enum Status {
  DONE(0),
  FAILED(1),
  BAD_INPUT(2),
  NO_SUCH_JVM(3),
  NOT_PERMITTED(4),
  ALREADY_ATTACHED(5),
  NOT_ATTACHED(6);

  public final int code;

  Status(int code) {
    this.code = code;
  }

  static Status of(int code) {
    for (Status status : values()) {
      if (status.code == code) {
        return status;
      }
    }
    return FAILED;
  }
}
