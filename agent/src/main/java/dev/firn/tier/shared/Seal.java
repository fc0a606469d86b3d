package dev.firn.tier.shared;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.vendor.Bytes;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Names keys, and encrypts values so that each opens only under its own key's name.
 *
 * <p>A value is a version byte, a random salt and AES-256-GCM's output. Each has a key of its own,
 * derived from the salt and the name: under one key, a fleet would use up GCM's random nonces.
 */
final class Seal {
  /** Part of every name too, so that versions with different formats do not meet. */
  private static final byte VERSION = 1;

  private static final int SALT_BYTES = 16;
  private static final int HEADER_BYTES = 1 + SALT_BYTES;
  private static final int TAG_BYTES = 16;
  private static final String HMAC = "HmacSHA256";
  private static final GCMParameterSpec NONCE = new GCMParameterSpec(8 * TAG_BYTES, new byte[12]);

  /** Making these costs more than using them. They pass between threads, and so pin none. */
  private record Tools(Mac naming, Mac sealing, Cipher cipher) {}

  private interface Work<T> {
    T with(Tools tools) throws GeneralSecurityException;
  }

  private final BlockingQueue<Tools> idle = new ArrayBlockingQueue<>(32);
  private final SecureRandom random = new SecureRandom();
  private final byte[] secret;

  Seal(String secret) {
    this.secret = secret.getBytes(UTF_8);
  }

  /**
   * A key of Redis that shows nothing of its subject.
   *
   * @param subject nested lists of values whose class and text say all about them
   */
  byte[] name(String kind, Object subject) {
    Bytes text = new Bytes();
    describe(subject, text);
    String digest =
        Base64.getUrlEncoder()
            .withoutPadding()
            .encodeToString(use(tools -> tools.naming.doFinal(text.toArray())));
    return ("firn:" + VERSION + ":" + kind + ":" + digest).getBytes(US_ASCII);
  }

  private static void describe(@Nullable Object value, Bytes out) {
    if (value instanceof Collection<?> parts) {
      out.put("list").putInt(parts.size());
      parts.forEach(part -> describe(part, out));
    } else {
      out.put(value == null ? "" : value.getClass().getName()).putChars(String.valueOf(value));
    }
  }

  byte[] close(byte[] name, byte[] content) {
    byte[] header = new byte[HEADER_BYTES];
    random.nextBytes(header);
    header[0] = VERSION;
    byte[] sealed = Arrays.copyOf(header, HEADER_BYTES + content.length + TAG_BYTES);
    use(
        tools ->
            cipher(tools, Cipher.ENCRYPT_MODE, header, name)
                .doFinal(content, 0, content.length, sealed, HEADER_BYTES));
    return sealed;
  }

  /** Null unless it was sealed under this name, with this secret and in this format. */
  @Nullable ByteBuffer open(byte[] name, byte[] sealed) {
    if (sealed.length < HEADER_BYTES + TAG_BYTES || sealed[0] != VERSION) {
      return null;
    }
    return use(tools -> decrypt(tools, name, sealed)).orElse(null);
  }

  private static Optional<ByteBuffer> decrypt(Tools tools, byte[] name, byte[] sealed)
      throws GeneralSecurityException {
    Cipher cipher = cipher(tools, Cipher.DECRYPT_MODE, sealed, name);
    try {
      return Optional.of(
          ByteBuffer.wrap(cipher.doFinal(sealed, HEADER_BYTES, sealed.length - HEADER_BYTES)));
    } catch (AEADBadTagException e) {
      return Optional.empty();
    }
  }

  private static Cipher cipher(Tools tools, int mode, byte[] header, byte[] name)
      throws GeneralSecurityException {
    tools.sealing.update(header, 0, HEADER_BYTES);
    tools.cipher.init(mode, new SecretKeySpec(tools.sealing.doFinal(name), "AES"), NONCE);
    return tools.cipher;
  }

  private <T> T use(Work<T> work) {
    try {
      Tools tools = idle.poll();
      if (tools == null) {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        tools = new Tools(macFor("firn names"), macFor("firn values"), cipher);
      }
      T result = work.with(tools);
      idle.offer(tools);
      return result;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private Mac macFor(String purpose) throws GeneralSecurityException {
    Mac mac = Mac.getInstance(HMAC);
    mac.init(new SecretKeySpec(secret, HMAC));
    mac.init(new SecretKeySpec(mac.doFinal(purpose.getBytes(US_ASCII)), HMAC));
    return mac;
  }
}
