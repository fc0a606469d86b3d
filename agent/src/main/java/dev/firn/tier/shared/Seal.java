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

  private final SecureRandom random = new SecureRandom();
  private final byte[] namingKey;
  private final byte[] sealingKey;

  Seal(String secret) {
    namingKey = hmac(secret.getBytes(UTF_8), "firn names".getBytes(US_ASCII));
    sealingKey = hmac(secret.getBytes(UTF_8), "firn values".getBytes(US_ASCII));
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
        Base64.getUrlEncoder().withoutPadding().encodeToString(hmac(namingKey, text.toArray()));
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
    try {
      cipher(Cipher.ENCRYPT_MODE, header, name)
          .doFinal(content, 0, content.length, sealed, HEADER_BYTES);
      return sealed;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Null unless it was sealed under this name, with this secret and in this format. */
  @Nullable ByteBuffer open(byte[] name, byte[] sealed) {
    if (sealed.length < HEADER_BYTES + TAG_BYTES || sealed[0] != VERSION) {
      return null;
    }
    try {
      return ByteBuffer.wrap(
          cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(sealed, HEADER_BYTES), name)
              .doFinal(sealed, HEADER_BYTES, sealed.length - HEADER_BYTES));
    } catch (AEADBadTagException e) {
      return null;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private Cipher cipher(int mode, byte[] header, byte[] name) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, new SecretKeySpec(hmac(sealingKey, header, name), "AES"), NONCE);
    return cipher;
  }

  private static byte[] hmac(byte[] key, byte[]... parts) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(key, HMAC));
      for (byte[] part : parts) {
        mac.update(part);
      }
      return mac.doFinal();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
