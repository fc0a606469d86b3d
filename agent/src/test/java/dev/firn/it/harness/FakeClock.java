package dev.firn.it.harness;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A wall clock for child JVMs that a test can step, as an operator or NTP would. */
public final class FakeClock {
  private final Path file = Machine.scratchDirectory().resolve("offset");

  public FakeClock() throws IOException {
    set(Duration.ZERO);
  }

  /** Puts the clock this far ahead of the real one, at once. */
  public void set(Duration offset) throws IOException {
    Path next = file.resolveSibling("next");
    Files.move(Files.writeString(next, "%+d".formatted(offset.toSeconds())), file, ATOMIC_MOVE);
  }

  /** Makes the child read this clock. Its {@link System#nanoTime} stays true. */
  public Launch in(Launch launch) {
    Path library =
        Machine.children(Path.of("/usr/lib"))
            .map(directory -> directory.resolve("faketime/libfaketimeMT.so.1"))
            .filter(Files::exists)
            .findFirst()
            .orElseThrow(() -> new NotInstalledException("libfaketime", "run agent/check"));
    return launch
        .environment("LD_PRELOAD", library.toString())
        .environment("FAKETIME_TIMESTAMP_FILE", file.toString())
        .environment("FAKETIME_NO_CACHE", "1")
        .environment("FAKETIME_DONT_FAKE_MONOTONIC", "1")
        .environment("FAKETIME_FORCE_MONOTONIC_FIX", "0")
        .environment("NO_FAKE_STAT", "1");
  }
}
