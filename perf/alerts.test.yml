# `promtool test rules perf/alerts.test.yml`. Each alert fires for a sick server, and not for a sound one.
rule_files: [alerts.yml]
evaluation_interval: 5s
tests:
  - interval: 5s
    input_series:
      - { series: 'up{job="throng",instance="sick"}', values: 1 0x30 }
      - { series: 'up{job="throng",instance="sound"}', values: 1x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="server_down",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_shard_tick{job="throng",instance="sick",shard="0"}', values: 5x30 }
      - { series: 'throng_shard_tick{job="throng",instance="sound",shard="0"}', values: 0+300x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="shard_stuck",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_shard_shedding{job="throng",instance="sick",shard="0"}', values: 2x30 }
      - { series: 'throng_shard_shedding{job="throng",instance="sound",shard="0"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="overload",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_shard_shedding{job="throng",instance="sick",shard="0"}', values: 2x30 }
      - { series: 'throng_shard_shedding{job="throng",instance="sound",shard="0"}', values: 2x30 }
      - { series: 'throng_shard_shedding{job="throng",instance="sick",shard="1"}', values: 1x30 }
      - { series: 'throng_shard_shedding{job="throng",instance="sound",shard="1"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="cascading_overload",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_shard_tick_duration_seconds_count{job="throng",instance="sick",shard="0"}', values: 0+300x30 }
      - { series: 'throng_shard_tick_duration_seconds_count{job="throng",instance="sound",shard="0"}', values: 0+300x30 }
      - { series: 'throng_shard_tick_duration_seconds_bucket{job="throng",instance="sick",shard="0",le="0.1"}', values: 0+295x30 }
      - { series: 'throng_shard_tick_duration_seconds_bucket{job="throng",instance="sound",shard="0",le="0.1"}', values: 0+300x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="latency_spike",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_shard_ring_unread_seconds{job="throng",instance="sick",shard="0"}', values: 0+5x30 }
      - { series: 'throng_shard_ring_unread_seconds{job="throng",instance="sound",shard="0"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="shard_partition",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_shard_faults_total{job="throng",instance="sick",shard="0"}', values: 0+1x30 }
      - { series: 'throng_shard_faults_total{job="throng",instance="sound",shard="0"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="instance_crash",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_shard_joins_total{job="throng",instance="sick",shard="0"}', values: 0+100x30 }
      - { series: 'throng_shard_joins_total{job="throng",instance="sound",shard="0"}', values: 0+100x30 }
      - { series: 'throng_shard_leaves_total{job="throng",instance="sick",shard="0"}', values: 0+100x30 }
      - { series: 'throng_shard_leaves_total{job="throng",instance="sound",shard="0"}', values: 0x30 }
      - { series: 'throng_shard_players{job="throng",instance="sick",shard="0"}', values: 100x30 }
      - { series: 'throng_shard_players{job="throng",instance="sound",shard="0"}', values: 100x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="reconnect_storm",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_module_errors_total{job="throng",instance="sick",module="scripts"}', values: 0+50x30 }
      - { series: 'throng_module_errors_total{job="throng",instance="sound",module="scripts"}', values: 0+1x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="failing_events",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_module_failed{job="throng",instance="sick",module="scripts"}', values: 1x30 }
      - { series: 'throng_module_failed{job="throng",instance="sound",module="scripts"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="module_failed",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_realm_stalled{job="throng",instance="sick"}', values: 1x30 }
      - { series: 'throng_realm_stalled{job="throng",instance="sound"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="database_stall",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_ledger_round_duration_seconds_sum{job="throng",instance="sick"}', values: 0+5x30 }
      - { series: 'throng_ledger_round_duration_seconds_sum{job="throng",instance="sound"}', values: 0+0.1x30 }
      - { series: 'throng_ledger_round_duration_seconds_count{job="throng",instance="sick"}', values: 0+5x30 }
      - { series: 'throng_ledger_round_duration_seconds_count{job="throng",instance="sound"}', values: 0+5x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="ledger_slow",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_loss_ratio{job="throng",instance="sick"}', values: 0.2+0x30 }
      - { series: 'throng_loss_ratio{job="throng",instance="sound"}', values: 0.01+0x30 }
      - { series: 'throng_shard_players{job="throng",instance="sick",shard="0"}', values: 100x30 }
      - { series: 'throng_shard_players{job="throng",instance="sound",shard="0"}', values: 100x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="packet_loss",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_alert{job="throng",instance="sick",name="memory_pressure"}', values: 1x30 }
      - { series: 'throng_alert{job="throng",instance="sound",name="memory_pressure"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="memory_pressure",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_alert{job="throng",instance="sick",name="slow_leak"}', values: 1x30 }
      - { series: 'throng_alert{job="throng",instance="sound",name="slow_leak"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="slow_leak",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_free_disk_bytes{job="throng",instance="sick"}', values: 1000x30 }
      - { series: 'throng_free_disk_bytes{job="throng",instance="sound"}', values: 900000000x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="disk_full",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_alert{job="throng",instance="sick",name="running_out"}', values: 1x30 }
      - { series: 'throng_alert{job="throng",instance="sound",name="running_out"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="running_out",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_zone_failed_casts_total{job="throng",instance="sick",map="vale",zone="lake"}', values: 0+45x30 }
      - { series: 'throng_zone_failed_casts_total{job="throng",instance="sound",map="vale",zone="lake"}', values: 0+10x30 }
      - { series: 'throng_zone_casts_total{job="throng",instance="sick",map="vale",zone="lake"}', values: 0+5x30 }
      - { series: 'throng_zone_casts_total{job="throng",instance="sound",map="vale",zone="lake"}', values: 0+40x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="casts_failing",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_zone_blocked_casts_total{job="throng",instance="sick",map="vale",zone="lake"}', values: 0+60x30 }
      - { series: 'throng_zone_blocked_casts_total{job="throng",instance="sound",map="vale",zone="lake"}', values: 0+2x30 }
      - { series: 'throng_zone_failed_casts_total{job="throng",instance="sick",map="vale",zone="lake"}', values: 0+5x30 }
      - { series: 'throng_zone_failed_casts_total{job="throng",instance="sound",map="vale",zone="lake"}', values: 0+5x30 }
      - { series: 'throng_zone_casts_total{job="throng",instance="sick",map="vale",zone="lake"}', values: 0+20x30 }
      - { series: 'throng_zone_casts_total{job="throng",instance="sound",map="vale",zone="lake"}', values: 0+20x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="global_cooldown_blocks",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_alert{job="throng",instance="sick",name="combat_absent"}', values: 1x30 }
      - { series: 'throng_alert{job="throng",instance="sound",name="combat_absent"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="combat_absent",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_alert{job="throng",instance="sick",name="nats_away"}', values: 1x30 }
      - { series: 'throng_alert{job="throng",instance="sound",name="nats_away"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="nats_away",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_alert{job="throng",instance="sick",name="realm_away"}', values: 1x30 }
      - { series: 'throng_alert{job="throng",instance="sound",name="realm_away"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="realm_away",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_alert{job="throng",instance="sick",name="lease_lost"}', values: 1x30 }
      - { series: 'throng_alert{job="throng",instance="sound",name="lease_lost"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="lease_lost",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_alert{job="throng",instance="sick",name="node_lost"}', values: 1x30 }
      - { series: 'throng_alert{job="throng",instance="sound",name="node_lost"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="node_lost",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_alert{job="throng",instance="sick",name="node_trouble"}', values: 1x30 }
      - { series: 'throng_alert{job="throng",instance="sound",name="node_trouble"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="node_trouble",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
  - interval: 5s
    input_series:
      - { series: 'throng_alert{job="throng",instance="sick",name="nodes_differ"}', values: 1x30 }
      - { series: 'throng_alert{job="throng",instance="sound",name="nodes_differ"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="nodes_differ",alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: '{instance="sick"}', value: 1 }]
