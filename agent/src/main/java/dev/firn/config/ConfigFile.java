package dev.firn.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The properties file that {@code firn.config} names. Edits are found by comparing its text, which
 * also works across swapped links and on file systems that send no events.
 */
final class ConfigFile {
  private static final int MAX_BYTES = 1 << 20;

  /** The file's text, or else why there is none. */
  private record Content(String text, boolean readable) {}

  private final File file;
  private Content lastRead;
  private Content lastSeen;

  ConfigFile(String path) {
    file = new File(path).getAbsoluteFile();
    lastRead = load();
    lastSeen = lastRead;
  }

  /** The settings as last read. */
  Layer layer() {
    return lastRead.readable() ? parse(lastRead.text()) : unreadable(lastRead.text());
  }

  /** The new settings, once two looks in a row have found the same edit: it may be half written. */
  @Nullable Layer edit() {
    Content before = lastSeen;
    lastSeen = load();
    if (!lastSeen.equals(before) || lastSeen.equals(lastRead)) {
      return null;
    }
    lastRead = lastSeen;
    return layer();
  }

  private Content load() {
    if (!file.isFile()) {
      return new Content(file.exists() ? "is not a regular file" : "does not exist", false);
    }
    try (InputStream in = new FileInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      return bytes.length > MAX_BYTES
          ? new Content("is larger than 1MB", false)
          : new Content(new String(bytes, UTF_8), true);
    } catch (IOException e) {
      return new Content("cannot be read: " + e.getMessage(), false);
    }
  }

  private Layer parse(String text) {
    if (text.contains("\0")) {
      return unreadable("is not UTF-8 text: save it as UTF-8");
    }
    Layer layer = new Layer();
    @SuppressWarnings("serial") // Only lends its parser, and sees a repeated name each time.
    Properties lines =
        new Properties() {
          @Override
          public synchronized @Nullable Object put(Object name, Object value) {
            add(layer, (String) name, (String) value);
            return null;
          }
        };
    try {
      lines.load(new StringReader(text.replace("\ufeff", "").replace('\u00a0', ' ')));
    } catch (IOException | IllegalArgumentException e) {
      return unreadable("has a malformed \\u escape: write a backslash as \\\\");
    }
    return layer;
  }

  private void add(Layer layer, String typedName, String value) {
    Name name = Name.find(typedName);
    if (name == Name.CONFIG) {
      layer.problems.add(new Problem(file + " cannot name another " + name.full, true));
    } else {
      // The format has no trailing comments, but people write them. A secret may hold anything.
      boolean verbatim = name != null && name.isSecret();
      layer.add(typedName, verbatim ? value : value.replaceFirst("\\s#.*", ""), file.getPath());
    }
  }

  private Layer unreadable(String why) {
    Layer layer = new Layer();
    layer.problems.add(new Problem(Name.CONFIG.full + ": " + file + " " + why, true));
    return layer;
  }
}
