package dev.firn.cli;

import static dev.firn.control.Status.NOT_PERMITTED;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** Files put in the target's {@code /tmp} for a moment. None holds a secret. */
final class Scratch implements AutoCloseable {
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private final Target target;
  private final List<Path> files = new ArrayList<>();

  Scratch(Target target) {
    this.target = target;
  }

  /** Follows no link: the directory is open to others, and this may run as root. */
  void write(Path file, Content content) {
    try {
      Files.deleteIfExists(file);
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file, CREATE_NEW))) {
        files.add(file);
        file.toFile().deleteOnExit();
        content.writeTo(out);
      }
      Files.getFileAttributeView(file, PosixFileAttributeView.class, NOFOLLOW_LINKS)
          .setPermissions(PosixFilePermissions.fromString("r--r--r--"));
    } catch (IOException e) {
      throw new Failure(NOT_PERMITTED, "attach needs a writable /tmp in " + target + ": " + e);
    }
  }

  @Override
  public void close() throws IOException {
    for (Path file : files) {
      Files.deleteIfExists(file);
    }
  }
}
