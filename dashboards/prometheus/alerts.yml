groups:
  - name: firn
    rules:
      # Only JVMs in cache mode count, so that switching to observe raises no alarm.
      - record: job:firn_cache_mode_queries:rate5m
        expr: |
          sum by (job) (
            rate(firn_queries_total[5m])
            and on (job, instance) firn_mode{mode="cache"} == 1
          )
      # A would-be hit that went to the database to be verified counts as a hit.
      - record: job:firn_cache_mode_hits:rate5m
        expr: |
          sum by (job) (
            rate(firn_queries_total{reason=~"none|verify"}[5m])
            and on (job, instance) firn_mode{mode="cache"} == 1
          )
      - record: job:firn_cache_mode_hits:ratio_rate1d
        expr: |
          sum_over_time(job:firn_cache_mode_hits:rate5m[1d])
          / sum_over_time(job:firn_cache_mode_queries:rate5m[1d])

      # increase() alone misses a mismatch that came before the JVM's first scrape.
      - alert: FirnCacheMismatch
        expr: |
          increase(firn_cache_mismatches_total[1h]) > 0
          or (firn_cache_mismatches_total > 0 unless last_over_time(firn_cache_mismatches_total[1d] offset 1h))
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: A cached result differed from the database's answer.
          description: >-
            Verification found a difference in {{ $labels.job }} on {{ $labels.instance }} within the last hour.
            The JVM's log names the query. Add it to firn.cache.exclude, or set firn.mode=observe.

      # The series is born at 1 and stays there, so it has no increase to look for.
      - alert: FirnDriverSelfCheckFailed
        expr: firn_faults_total{component="driver_self_check"} > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Firn cannot cache with this version of a JDBC driver.
          description: >-
            A driver in {{ $labels.job }} on {{ $labels.instance }} failed Firn's self-check, so all its queries
            go to the database. The JVM's log has the cause. Use a supported version of the driver.

      - alert: FirnHitRatioCollapsed
        expr: |
          job:firn_cache_mode_hits:rate5m / job:firn_cache_mode_queries:rate5m
            < 0.5 * job:firn_cache_mode_hits:ratio_rate1d
          and job:firn_cache_mode_hits:ratio_rate1d > 0.1
          and job:firn_cache_mode_queries:rate5m > 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The hit ratio is less than half of what is usual.
          description: >-
            The cache answers {{ $value | humanizePercentage }} of the queries of {{ $labels.job }}, less than half
            of its share over the last day. See "Why not a hit" and "Invalidations" on the Cache tiers dashboard.
