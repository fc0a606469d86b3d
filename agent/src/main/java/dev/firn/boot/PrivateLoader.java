package dev.firn.boot;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Collections;
import java.util.Enumeration;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * Loads Firn and its libraries from a folder of the jar, and sees nothing of the application. It
 * reads only through the open file, which may since have been deleted or replaced.
 */
final class PrivateLoader extends ClassLoader {
  private static final String FOLDER = "META-INF/firn/";

  static {
    registerAsParallelCapable();
  }

  private final JarFile jar;

  PrivateLoader(JarFile jar) throws ReflectiveOperationException {
    super((ClassLoader) ClassLoader.class.getMethod("getPlatformClassLoader").invoke(null));
    this.jar = jar;
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    ZipEntry entry = jar.getEntry(FOLDER + name.replace('.', '/') + ".class");
    if (entry == null) {
      throw new ClassNotFoundException(name);
    }
    byte[] bytes = new byte[(int) entry.getSize()];
    try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
      in.readFully(bytes);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
    // A new thread keeps the domains of its creator's stack. This one does not pin the loader.
    return defineClass(name, bytes, 0, bytes.length, Boot.class.getProtectionDomain());
  }

  @Override
  protected @Nullable URL findResource(String name) {
    ZipEntry entry = jar.getEntry(FOLDER + name);
    try {
      return entry == null ? null : new URL("firn", "", -1, "/" + name, new Opener(entry));
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    URL url = findResource(name);
    return url == null
        ? Collections.emptyEnumeration()
        : Collections.enumeration(Collections.singleton(url));
  }

  private final class Opener extends URLStreamHandler {
    private final ZipEntry entry;

    Opener(ZipEntry entry) {
      this.entry = entry;
    }

    @Override
    protected URLConnection openConnection(URL url) {
      return new URLConnection(url) {
        @Override
        public void connect() {}

        @Override
        public InputStream getInputStream() throws IOException {
          return jar.getInputStream(entry);
        }
      };
    }
  }
}
