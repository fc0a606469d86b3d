package dev.firn.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.config.RedisUrl.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedSettingsTest {
  private static final String SECRET = "0123456789abcdef+/=";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redis://cache                     |      |          | cache:6379
          REDIS://:pw@cache:1/2             |      | pw       | cache:1
          valkeys://pw@cache/               |      | pw       | cache:6379
          redis://app:a+b/c?@:%@cache       | app  | a+b/c?@:% | cache:6379
          redis://app:p%40%2Cw@[::1]:7      | app  | p@,w     | ::1:7
          redis://a,b:2?cluster             |      |          | a:6379,b:2
          redis://a,b:2,c/1?sentinel=main   |      |          | a:26379,b:2,c:26379
          redis://a,b?sentinel=main         |      |          | a:26379,b:26379
          redis://a,b?cluster=true          |      |          | a:6379,b:6379
          """)
  void readsUrlsAsPeopleTypeThem(String text, String user, String password, String nodes) {
    RedisUrl url = Settings.of("shared.url=" + text + ",mode=cache").shared().url();
    assertThat(url.user()).isEqualTo(user);
    assertThat(url.password()).isEqualTo(password);
    assertThat(url).hasToString(nodes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          shared.url=cache:hunter2                      | must have the form
          shared.url=redis://app:hunter2                | port is malformed
          shared.url=redis://:hunter2@a:70000           | port is malformed
          shared.url=redis://a?password=hunter2         | only options
          shared.url=redis://:hunter2@a,b               | ?cluster or ?sentinel
          shared.url=redis://:hunter2@a/1?cluster       | numbered databases
          shared.url=redis://:hunter2@a?ca=x            | rediss://
          shared.secret=hunter2                         | at least 16 characters
          shared.secret=file:/nowhere/secret            | does not exist
          """)
  void namesTheCauseAndNeverTheSecret(String arguments, String cause) {
    assertThatThrownBy(() -> Settings.of(arguments))
        .isInstanceOf(BadSettings.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aFileGivesTheSameSecretHoweverItWasSaved(@TempDir Path directory) throws IOException {
    for (byte[] saved :
        List.of(
            SECRET.getBytes(UTF_8),
            (SECRET + "\n").getBytes(UTF_8),
            ("\ufeff " + SECRET + " \r\n\r\n").getBytes(UTF_8),
            (SECRET + "\r\n").getBytes(UTF_16),
            ("\ufeff" + SECRET + "\r\n").getBytes(UTF_16LE))) {
      Path file = Files.write(directory.resolve("secret"), saved);
      assertThat(Settings.of("shared.secret=file:" + file).shared().secret()).isEqualTo(SECRET);
    }
  }

  @Test
  void theUrlCanComeFromAFileAndShowsNoPassword(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("url"), "redis://:hunter2@cache\n");
    Settings settings =
        Settings.of("shared.url=file:" + file + ",shared.password=hunter2,shared.secret=" + SECRET);
    assertThat(settings.shared().url().nodes()).containsExactly(new Node("cache", 6379));
    assertThat(settings.toString()).doesNotContain("hunter2", SECRET);
  }
}
