package dev.firn.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.config.Settings;
import dev.firn.model.Source;
import dev.firn.vendor.Proof;
import dev.firn.vendor.SessionState;
import dev.firn.vendor.Vendor;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The databases and contexts that a connection, a plan or a result still refers to. */
final class Databases {
  final Successions successions = new Successions();

  private final Cache<Object, Database> databases = whileInUse();
  private final Cache<Object, Context> contexts = whileInUse();
  private final Settings settings;
  private final Counters counters;
  private final List<LowerTier> lowerTiers;

  Databases(Settings settings, Counters counters, List<LowerTier> lowerTiers) {
    this.lowerTiers = lowerTiers;
    this.settings = settings;
    this.counters = counters;
  }

  Context contextOf(Vendor vendor, Source source, SessionState state) {
    Database database =
        databases.get(
            List.of(vendor.system(), state.database()),
            unused -> {
              Ledger ledger = new Ledger(counters);
              Proof proof = vendor.newProof(state, ledger, settings);
              lowerTiers.forEach(tier -> tier.meet(proof));
              return new Database(ledger, proof);
            });
    return contexts.get(
        List.of(vendor.system(), state.database(), source, state.key()),
        unused -> {
          successions.met(source, database);
          return new Context(database, source, state.user());
        });
  }

  Collection<Database> all() {
    return databases.asMap().values();
  }

  /** Any other database may be a replica of the one that was written, or a second name for it. */
  void revokeAllBut(@Nullable Database written) {
    for (Database database : all()) {
      if (database != written && (written == null || !database.proof.standsApart())) {
        database.ledger.revoked.isNow();
      }
    }
  }

  /** Something may have been committed to one database, or to any if it is not known which. */
  void mayHaveWritten(@Nullable Database written) {
    for (Database database : written == null ? all() : List.of(written)) {
      database.proof.mayHaveWritten();
    }
    revokeAllBut(written);
    if (written != null) {
      written.ledger.revoked.isNow();
    }
  }

  private static <V> Cache<Object, V> whileInUse() {
    return Caffeine.newBuilder().executor(Runnable::run).weakValues().build();
  }
}
