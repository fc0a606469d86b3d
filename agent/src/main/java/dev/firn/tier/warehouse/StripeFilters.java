package dev.firn.tier.warehouse;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;

/**
 * A Bloom filter for each stripe, in a file. Those of 64 stripes are interleaved: one word holds
 * the same bit of each. So one small read tests them all, and nothing is kept in the heap.
 */
final class StripeFilters {
  static final int GROUP = Long.SIZE;

  /** A group is built in the heap, and this makes it 4 MB. */
  private static final int MAX_BITS = 1 << 19;

  private static final int BYTES_PER_WRITE = 1 << 16;

  /** The filters of the next 64 stripes. */
  final class Group {
    /** Apart while they are filled, so that the one in hand stays in the processor's cache. */
    private final long[][] filters = new long[GROUP][bits / Long.SIZE];

    void add(int stripe, long key) {
      long hash = mix(key);
      long[] filter = filters[stripe % GROUP];
      for (int probe = 0; probe < probes; probe++) {
        int bit = bit(hash, probe);
        filter[bit / Long.SIZE] |= 1L << (bit % Long.SIZE);
      }
    }

    /** The file's words for the 64 bits that each filter has at this index. */
    private long[] interleave(int index) {
      long[] words = new long[Long.SIZE];
      for (int stripe = 0; stripe < GROUP; stripe++) {
        for (long set = filters[stripe][index]; set != 0; set &= set - 1) {
          words[Long.numberOfTrailingZeros(set)] |= 1L << stripe;
        }
      }
      return words;
    }
  }

  private final Path path;
  private final FileChannel file;
  private final int bits;
  private final int probes;
  private int groups;

  StripeFilters(Path path, long bitsWanted, int probes) throws IOException {
    this.path = path;
    this.bits = (int) Math.min((bitsWanted / Long.SIZE + 1) * Long.SIZE, MAX_BITS);
    this.probes = probes;
    file = FileChannel.open(path, CREATE_NEW, READ, WRITE);
  }

  Group newGroup() {
    return new Group();
  }

  void append(Group group) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(BYTES_PER_WRITE);
    for (int index = 0; index < bits / Long.SIZE; ) {
      LongBuffer words = buffer.clear().asLongBuffer();
      while (words.hasRemaining() && index < bits / Long.SIZE) {
        words.put(group.interleave(index++));
      }
      buffer.limit(words.position() * Long.BYTES);
      while (buffer.hasRemaining()) {
        file.write(buffer);
      }
    }
    groups++;
  }

  /** The stripes that may hold every one of the keys. */
  BitSet withAll(long... keys) throws IOException {
    ByteBuffer word = ByteBuffer.allocate(Long.BYTES);
    long[] stripes = new long[groups];
    for (int group = 0; group < groups; group++) {
      long left = -1;
      for (int i = 0; i < keys.length * probes && left != 0; i++) {
        long index = (long) group * bits + bit(mix(keys[i / probes]), i % probes);
        if (file.read(word.clear(), index * Long.BYTES) != Long.BYTES) {
          throw new EOFException(path.toString());
        }
        left &= word.getLong(0);
      }
      stripes[group] = left;
    }
    return BitSet.valueOf(stripes);
  }

  long bytes() {
    return (long) groups * bits * Long.BYTES;
  }

  void delete() throws IOException {
    file.close();
    Files.deleteIfExists(path);
  }

  private int bit(long hash, int probe) {
    int combined = (int) hash + probe * (int) (hash >>> 32);
    return (int) ((Integer.toUnsignedLong(combined) * bits) >>> 32);
  }

  /** One step of SplitMix64. */
  private static long mix(long key) {
    long z = key + 0x9e3779b97f4a7c15L;
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }
}
