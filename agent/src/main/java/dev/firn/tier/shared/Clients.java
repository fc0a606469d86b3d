package dev.firn.tier.shared;

import dev.firn.config.RedisUrl;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.UnifiedJedis;

/** Makes the Jedis client that a URL asks for. */
final class Clients {
  /** Only Firn's own threads ever wait this long. */
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  private Clients() {}

  static UnifiedJedis open(RedisUrl url, @Nullable String password)
      throws IOException, GeneralSecurityException {
    JedisClientConfig config =
        config(url)
            .user(url.user())
            .password(password == null ? url.password() : password)
            .database(url.database())
            .build();
    Set<HostAndPort> nodes =
        url.nodes().stream()
            .map(node -> new HostAndPort(node.host(), node.port()))
            .collect(Collectors.toSet());
    if (url.cluster()) {
      return RedisClusterClient.builder()
          .nodes(nodes)
          .maxTotalRetriesDuration(TIMEOUT)
          .clientConfig(config)
          .poolConfig(pool())
          .build();
    }
    if (url.master() != null) {
      return RedisSentinelClient.builder()
          .masterName(url.master())
          .sentinels(nodes)
          .sentinelClientConfig(config(url).password(url.sentinelPassword()).build())
          .clientConfig(config)
          .poolConfig(pool())
          .build();
    }
    return RedisClient.builder()
        .hostAndPort(nodes.iterator().next())
        .clientConfig(config)
        .poolConfig(pool())
        .build();
  }

  @SuppressWarnings("deprecation") // Its successor reads key stores, and no PEM file.
  private static DefaultJedisClientConfig.Builder config(RedisUrl url)
      throws IOException, GeneralSecurityException {
    String authorities = url.authorities();
    return DefaultJedisClientConfig.builder()
        .serverDefaultProtocol()
        .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
        .timeoutMillis((int) TIMEOUT.toMillis())
        .blockingSocketTimeoutMillis((int) TIMEOUT.plus(Stream.LONGEST_READ).toMillis())
        .ssl(url.tls())
        .sslSocketFactory(authorities == null ? null : trusting(authorities));
  }

  /** Firn's threads bound it. JMX would start the application's logging too early. */
  private static GenericObjectPoolConfig<Connection> pool() {
    GenericObjectPoolConfig<Connection> pool = new GenericObjectPoolConfig<>();
    pool.setJmxEnabled(false);
    pool.setMaxTotal(-1);
    pool.setMaxIdle(-1);
    return pool;
  }

  private static SSLSocketFactory trusting(String pemFile)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream in = new FileInputStream(pemFile)) {
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("authority " + store.size(), each);
      }
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context.getSocketFactory();
  }
}
