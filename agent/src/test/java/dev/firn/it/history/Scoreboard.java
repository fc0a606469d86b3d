package dev.firn.it.history;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Counters in a mapped file, so that a reader learns of a commit in another JVM with no delay. */
final class Scoreboard {
  enum Counter {
    ACKNOWLEDGED,
    READS,
    FINISHED
  }

  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final ByteBuffer memory;

  Scoreboard(String file) throws IOException {
    try (FileChannel channel = FileChannel.open(Path.of(file), CREATE, READ, WRITE)) {
      long size = (long) Long.BYTES * Counter.values().length;
      memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, size);
    }
  }

  long get(Counter counter) {
    return (long) LONGS.getVolatile(memory, offset(counter));
  }

  long increment(Counter counter) {
    return (long) LONGS.getAndAdd(memory, offset(counter), 1L);
  }

  @SuppressWarnings("EnumOrdinal") // Both JVMs run the same class.
  private static int offset(Counter counter) {
    return counter.ordinal() * Long.BYTES;
  }
}
