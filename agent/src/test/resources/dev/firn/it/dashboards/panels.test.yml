# <dashboard/panel> stands for that panel's first query, over four minutes.
tests:
  - name: a busy JVM outweighs a quiet one
    interval: 1m
    input_series:
      - { series: 'firn_queries_total{job="shop", instance="busy", outcome="hit"}', values: 0+720x10 }
      - { series: 'firn_queries_total{job="shop", instance="busy", outcome="miss"}', values: 0+120x10 }
      - { series: 'firn_queries_total{job="shop", instance="quiet", outcome="hit"}', values: 0x10 }
      - { series: 'firn_queries_total{job="shop", instance="quiet", outcome="miss"}', values: 0+120x10 }
      - { series: 'firn_query_duration_seconds_count{job="shop", instance="busy"}', values: 0+840x10 }
      - { series: 'firn_query_duration_seconds_count{job="shop", instance="quiet"}', values: 0+120x10 }
    promql_expr_test:
      - { expr: <overview/Executions>, eval_time: 10m, exp_samples: [{ value: 3840 }] }
      - { expr: <overview/Hit ratio>, eval_time: 10m, exp_samples: [{ value: 0.75 }] }
      - expr: <cache/Outcomes>
        eval_time: 10m
        exp_samples: [{ labels: '{outcome="hit"}', value: 0.75 }, { labels: '{outcome="miss"}', value: 0.25 }]

  - name: each tier has its share, and a mean time if it answered
    interval: 1m
    input_series:
      - { series: 'firn_query_duration_seconds_count{job="shop", instance="a", tier="metadata"}', values: 0+60x10 }
      - { series: 'firn_query_duration_seconds_count{job="shop", instance="a", tier="shared"}', values: 0x10 }
      - { series: 'firn_query_duration_seconds_count{job="shop", instance="b", tier="warehouse"}', values: 0+180x10 }
      - { series: 'firn_query_duration_seconds_sum{job="shop", instance="a", tier="metadata"}', values: 0+15x10 }
      - { series: 'firn_query_duration_seconds_sum{job="shop", instance="a", tier="shared"}', values: 0x10 }
      - { series: 'firn_query_duration_seconds_sum{job="shop", instance="b", tier="warehouse"}', values: 0+90x10 }
    promql_expr_test:
      - expr: <cache/Share by tier>
        eval_time: 10m
        exp_samples:
          - { labels: '{tier="metadata"}', value: 0.25 }
          - { labels: '{tier="shared"}', value: 0 }
          - { labels: '{tier="warehouse"}', value: 0.75 }
      - expr: <cache/Mean time by tier>
        eval_time: 10m
        exp_samples: [{ labels: '{tier="metadata"}', value: 0.25 }, { labels: '{tier="warehouse"}', value: 0.5 }]

  - name: a percentile is that of all executions together
    interval: 1m
    input_series:
      - { series: 'firn_query_duration_seconds_bucket{job="shop", instance="busy", le="1"}', values: 0+5940x10 }
      - { series: 'firn_query_duration_seconds_bucket{job="shop", instance="busy", le="10"}', values: 0+5940x10 }
      - { series: 'firn_query_duration_seconds_bucket{job="shop", instance="busy", le="+Inf"}', values: 0+5940x10 }
      - { series: 'firn_query_duration_seconds_bucket{job="shop", instance="slow", le="1"}', values: 0x10 }
      - { series: 'firn_query_duration_seconds_bucket{job="shop", instance="slow", le="10"}', values: 0+60x10 }
      - { series: 'firn_query_duration_seconds_bucket{job="shop", instance="slow", le="+Inf"}', values: 0+60x10 }
    promql_expr_test:
      - { expr: <overview/p99>, eval_time: 10m, exp_samples: [{ value: 1 }] }
      - { expr: <overview/Latency>, eval_time: 10m, exp_samples: [{ value: 1 }] }

  - name: a statement has one row, though two JVMs spell it differently and one has gone
    interval: 1m
    input_series:
      - { series: 'firn_statement_info{job="shop", instance="a", fingerprint="f", sql="select ?"}', values: 1x10 }
      - { series: 'firn_statement_info{job="shop", instance="b", fingerprint="f", sql="select  ?"}', values: 1x8 stale }
      - { series: 'firn_statement_duration_seconds_sum{job="shop", instance="a", fingerprint="f"}', values: 0+60x10 }
    promql_expr_test:
      - { expr: count(<overview/Statements>), eval_time: 10m, exp_samples: [{ value: 1 }] }
      - { expr: sum(<overview/Statements>), eval_time: 10m, exp_samples: [{ value: 240 }] }

  - name: no fault is zero, and no JVM is no data
    interval: 1m
    input_series:
      - { series: 'firn_mode{job="shop", instance="a", mode="observe"}', values: 1x10 }
    promql_expr_test:
      - { expr: <overview/Faults in Firn>, eval_time: 10m, exp_samples: [{ value: 0 }] }
      - { expr: <cache/Failed driver self-checks>, eval_time: 10m, exp_samples: [{ value: 0 }] }
      - { expr: <overview/Faults in Firn>, eval_time: 20m }
