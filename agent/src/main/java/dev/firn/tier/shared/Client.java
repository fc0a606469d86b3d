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
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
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
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * Jedis, as a URL asks for it, and the lines for look-ups.
 *
 * @param router gives the node that holds a key
 */
record Client(
    UnifiedJedis jedis,
    Lines lines,
    Function<byte[], @Nullable HostAndPort> router,
    Supplier<Collection<HostAndPort>> masters) {

  /** Only Firn's own threads ever wait this long. */
  static final Duration TIMEOUT = Duration.ofSeconds(2);

  static Client open(RedisUrl url, @Nullable String password)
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
      return ofCluster(nodes, config);
    }
    if (url.master() != null) {
      RedisSentinelClient jedis =
          RedisSentinelClient.builder()
              .masterName(url.master())
              .sentinels(nodes)
              .sentinelClientConfig(config(url).password(url.sentinelPassword()).build())
              .clientConfig(config)
              .poolConfig(pool())
              .build();
      return ofOneMaster(jedis, config, jedis::getCurrentMaster);
    }
    HostAndPort node = nodes.iterator().next();
    RedisClient jedis =
        RedisClient.builder().hostAndPort(node).clientConfig(config).poolConfig(pool()).build();
    return ofOneMaster(jedis, config, () -> node);
  }

  void close() {
    lines.close();
    jedis.close();
  }

  private static Client ofOneMaster(
      UnifiedJedis jedis, JedisClientConfig config, Supplier<HostAndPort> master) {
    return new Client(jedis, new Lines(config), key -> master.get(), () -> List.of(master.get()));
  }

  private static Client ofCluster(Set<HostAndPort> nodes, JedisClientConfig config) {
    ClusterConnectionProvider map = new ClusterConnectionProvider(nodes, config, pool());
    return new Client(
        RedisClusterClient.builder()
            .nodes(nodes)
            .connectionProvider(map)
            .maxTotalRetriesDuration(TIMEOUT)
            .clientConfig(config)
            .build(),
        new Lines(config),
        key -> map.getNode(JedisClusterCRC16.getSlot(key)),
        () -> map.getPrimaryNodes().keySet().stream().map(HostAndPort::from).toList());
  }

  @SuppressWarnings("deprecation") // Its successor reads key stores, and no PEM file.
  private static DefaultJedisClientConfig.Builder config(RedisUrl url)
      throws IOException, GeneralSecurityException {
    String authorities = url.authorities();
    return DefaultJedisClientConfig.builder()
        .serverDefaultProtocol()
        .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
        .timeoutMillis((int) TIMEOUT.toMillis())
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
