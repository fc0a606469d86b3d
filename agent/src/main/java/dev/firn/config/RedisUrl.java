package dev.firn.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where Redis is. No message quotes any part of the URL, since a slip can put its password there.
 *
 * @param master the name under which the nodes, which are then Sentinels, know the server
 * @param authorities a PEM file of those to trust in place of the JVM's
 */
public record RedisUrl(
    boolean tls,
    @Nullable String user,
    @Nullable String password,
    List<Node> nodes,
    int database,
    boolean cluster,
    @Nullable String master,
    @Nullable String sentinelPassword,
    @Nullable String authorities) {

  private static final String FORM =
      "redis[s]://[[user]:password@]host[:port][,...][/db][?options]";
  private static final Pattern URL =
      Pattern.compile(
          "(?i)(?:redis|valkey)(s?)://(?:(?:([^:]*):)?(.*)@)?([^/?]+)/?(\\d{1,4})?(?:\\?(.*))?");
  private static final Pattern NODE =
      Pattern.compile("(?:\\[([\\p{XDigit}:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?");
  private static final Set<String> OPTIONS =
      Set.of("cluster", "sentinel", "sentinel-password", "ca");

  /** One server. */
  public record Node(String host, int port) {}

  static RedisUrl parse(String text) {
    Matcher url = URL.matcher(text);
    if (!url.matches()) {
      throw new BadValue("it must have the form " + FORM);
    }
    Map<String, String> options = options(url.group(6));
    String master = options.get("sentinel");
    String cluster = options.getOrDefault("cluster", "false");
    String sentinelPassword = options.get("sentinel-password");
    RedisUrl parsed =
        new RedisUrl(
            !url.group(1).isEmpty(),
            decoded(url.group(2)),
            decoded(url.group(3)),
            nodes(url.group(4), master == null ? 6379 : 26379),
            url.group(5) == null ? 0 : Integer.parseInt(url.group(5)),
            cluster.isEmpty() || Values.flag(cluster),
            master,
            sentinelPassword == null ? null : Secrets.text(sentinelPassword),
            options.get("ca"));
    parsed.check();
    return parsed;
  }

  private void check() {
    if (cluster && (master != null || database != 0)) {
      throw new BadValue("a cluster has neither Sentinels nor numbered databases");
    }
    if (master != null && master.isEmpty()) {
      throw new BadValue("sentinel needs the master's name, as in ?sentinel=mymaster");
    }
    if (nodes.size() > 1 && !cluster && master == null) {
      throw new BadValue("several hosts need ?cluster or ?sentinel=NAME");
    }
    if (authorities != null && !tls) {
      throw new BadValue("ca needs TLS, so the URL must begin with rediss://");
    }
  }

  private static List<Node> nodes(String list, int defaultPort) {
    List<Node> nodes = new ArrayList<>();
    for (String each : list.split(",", -1)) {
      Matcher node = NODE.matcher(each.strip());
      if (!node.matches() || (node.group(3) != null && Integer.parseInt(node.group(3)) > 65535)) {
        throw new BadValue("a host or its port is malformed; the form is " + FORM);
      }
      String host = node.group(1) == null ? node.group(2) : node.group(1);
      nodes.add(
          new Node(host, node.group(3) == null ? defaultPort : Integer.parseInt(node.group(3))));
    }
    return List.copyOf(nodes);
  }

  private static Map<String, String> options(@Nullable String query) {
    Map<String, String> options = new HashMap<>();
    if (query != null && !query.isEmpty()) {
      for (String option : query.split("&", -1)) {
        String[] parts = option.split("=", 2);
        options.put(parts[0].toLowerCase(Locale.ROOT), parts.length == 1 ? "" : decode(parts[1]));
      }
    }
    if (!OPTIONS.containsAll(options.keySet())) {
      throw new BadValue("its only options are cluster, sentinel, sentinel-password and ca");
    }
    return options;
  }

  private static @Nullable String decoded(@Nullable String part) {
    return part == null || part.isEmpty() ? null : decode(part);
  }

  /** A plus, and a percent sign that begins no escape, stand for themselves. */
  private static String decode(String part) {
    return URLDecoder.decode(
        part.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  /** The hosts alone. */
  @Override
  public String toString() {
    return nodes.stream().map(node -> node.host + ":" + node.port).collect(Collectors.joining(","));
  }
}
