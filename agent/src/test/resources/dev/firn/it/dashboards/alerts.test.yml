rule_files: [alerts.yml]

tests:
  - name: a mismatch alerts for an hour, also one from before the first scrape
    interval: 1m
    input_series:
      - { series: 'firn_cache_mismatches_total{job="shop", instance="later"}', values: 0x69 1x80 }
      - { series: 'firn_cache_mismatches_total{job="shop", instance="at-once"}', values: 1x150 }
      - { series: 'firn_cache_mismatches_total{job="shop", instance="never"}', values: 0x150 }
    promql_expr_test:
      - expr: &firing count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{alertname="FirnCacheMismatch", instance="at-once"}', value: 1 }]
      - { expr: *firing, eval_time: 70m }
      - { expr: *firing, eval_time: 135m }
    alert_rule_test:
      - alertname: FirnCacheMismatch
        eval_time: 72m
        exp_alerts:
          - exp_labels: { severity: critical, job: shop, instance: later }
            exp_annotations:
              summary: A cached result differed from the database's answer.
              description: >-
                Verification found a difference in shop on later within the last hour.
                The JVM's log names the query. Add it to firn.cache.exclude, or set firn.mode=observe.

  - name: a failed self-check alerts until the JVM ends, and other faults do not
    interval: 1m
    input_series:
      - { series: 'firn_faults_total{job="shop", instance="a", component="driver_self_check"}', values: _x10 1x90 }
      - { series: 'firn_faults_total{job="shop", instance="b", component="spans"}', values: 1+1x100 }
    promql_expr_test:
      - { expr: *firing, eval_time: 14m }
      - expr: *firing
        eval_time: 100m
        exp_samples: [{ labels: '{alertname="FirnDriverSelfCheckFailed", instance="a"}', value: 1 }]
      - { expr: *firing, eval_time: 110m }

  - name: a fall from 80% to 10% alerts once it has lasted
    interval: 1m
    input_series:
      - { series: &caching 'firn_mode{job="shop", instance="a", mode="cache"}', values: 1x150 }
      - { series: &hits 'firn_queries_total{job="shop", instance="a", reason="none"}', values: 0+800x120 96100+100x29 }
      - { series: &misses 'firn_queries_total{job="shop", instance="a", reason="invalidated"}', values: 0+200x120 24900+900x29 }
    alert_rule_test:
      - { alertname: FirnHitRatioCollapsed, eval_time: 135m }
      - alertname: FirnHitRatioCollapsed
        eval_time: 145m
        exp_alerts:
          - exp_labels: { severity: warning, job: shop }
            exp_annotations:
              summary: The hit ratio is less than half of what is usual.
              description: >-
                The cache answers 10% of the queries of shop, less than half
                of its share over the last day. See "Why not a hit" and "Invalidations" on the Cache tiers dashboard.

  - name: a switch to observe is no collapse
    interval: 1m
    input_series:
      - { series: *caching, values: 1x120 0x29 }
      - { series: *hits, values: &hitsEnd 0+800x120 96000x29 }
      - { series: 'firn_queries_total{job="shop", instance="a", reason="observe_mode"}', values: &othersBegin 0x120 800+800x29 }
    promql_expr_test: &quiet [{ expr: *firing, eval_time: 145m }]

  - name: a dry run is no collapse
    interval: 1m
    input_series:
      - { series: *caching, values: 1x150 }
      - { series: *hits, values: *hitsEnd }
      - { series: 'firn_queries_total{job="shop", instance="a", reason="verify"}', values: *othersBegin }
    promql_expr_test: *quiet

  - name: a quiet night is no collapse
    interval: 1m
    input_series:
      - { series: *caching, values: 1x150 }
      - { series: *hits, values: *hitsEnd }
      - { series: *misses, values: 0+10x150 }
    promql_expr_test: *quiet

  - name: a service that hardly ever hit has nothing to lose
    interval: 1m
    input_series:
      - { series: *caching, values: 1x150 }
      - { series: *hits, values: *hitsEnd }
      - { series: *misses, values: 0+80000x150 }
    promql_expr_test: *quiet
