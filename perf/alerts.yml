# Alert rules for Prometheus, which should scrape the job "throng" every five seconds. Each alert has a
# runbook of its name in docs/operate/runbooks.md. Those that need the server's own history pass on its verdict.
groups:
  - name: throng
    rules:
      - alert: server_down
        expr: up{job="throng"} == 0
        for: 15s
        labels: { severity: critical }
        annotations: { summary: "The server does not answer" }
      - alert: shard_stuck
        expr: changes(throng_shard_tick[20s]) == 0 and count_over_time(throng_shard_tick[20s]) > 1
        for: 10s
        labels: { severity: critical }
        annotations: { summary: "Shard {{ $labels.shard }} finishes no tick" }
      - alert: overload
        expr: throng_shard_shedding > 0
        for: 10s
        labels: { severity: warning }
        annotations: { summary: "Shard {{ $labels.shard }} sheds load" }
      - alert: cascading_overload
        expr: count by (instance, job) (throng_shard_shedding > 0) >= 2
        for: 10s
        labels: { severity: critical }
        annotations: { summary: "Several shards shed load" }
      - alert: latency_spike
        expr: >-
          increase(throng_shard_tick_duration_seconds_count[30s]) - ignoring (le)
          increase(throng_shard_tick_duration_seconds_bucket{le="0.1"}[30s]) >= 10
        labels: { severity: warning }
        annotations: { summary: "Shard {{ $labels.shard }} keeps having ticks of over 100 ms" }
      - alert: shard_partition
        expr: >-
          throng_shard_ring_unread_seconds >= 3 unless on (instance, job) throng_alert{name="shard_stuck"} ==
          1
        labels: { severity: critical }
        annotations: { summary: "A shard reads nothing from shard {{ $labels.shard }}" }
      - alert: instance_crash
        expr: increase(throng_shard_faults_total[1m]) > 0
        labels: { severity: warning }
        annotations: { summary: "The game has panicked on shard {{ $labels.shard }}" }
      - alert: reconnect_storm
        expr: >-
          sum by (instance, job) (increase(throng_shard_joins_total[30s])) >= clamp_min(sum by (instance, job)
          (throng_shard_players), 20) and sum by (instance, job) (increase(throng_shard_leaves_total[30s])) >=
          clamp_min(sum by (instance, job) (throng_shard_players), 20)
        labels: { severity: warning }
        annotations: { summary: "Players keep reconnecting" }
      - alert: failing_events
        expr: >-
          sum by (instance, job) (rate(throng_zone_errors_total[30s])) >= 2 or sum by (instance, job)
          (rate(throng_module_errors_total[30s])) >= 2
        labels: { severity: warning }
        annotations: { summary: "Handlers of modules or scripts keep failing" }
      - alert: module_failed
        expr: throng_module_failed == 1
        labels: { severity: warning }
        annotations: { summary: "The module {{ $labels.module }} is off for its faults" }
      - alert: database_stall
        expr: throng_realm_stalled == 1
        labels: { severity: critical }
        annotations: { summary: "The database takes no commit" }
      - alert: ledger_slow
        expr: >-
          rate(throng_ledger_round_duration_seconds_sum[1m]) /
          rate(throng_ledger_round_duration_seconds_count[1m]) >= 0.5
        for: 30s
        labels: { severity: warning }
        annotations: { summary: "Commits take half a second or more" }
      - alert: packet_loss
        expr: >-
          throng_loss_ratio >= 0.1 and on (instance, job) sum by (instance, job) (throng_shard_players) >= 10
        for: 10s
        labels: { severity: warning }
        annotations: { summary: "Connections lose a tenth of their datagrams" }
      - alert: memory_pressure
        expr: max by (instance, job) (throng_alert{name="memory_pressure"}) == 1
        labels: { severity: warning }
        annotations: { summary: "Memory is nearly used up, or has jumped" }
      - alert: slow_leak
        expr: max by (instance, job) (throng_alert{name="slow_leak"}) == 1
        labels: { severity: warning }
        annotations: { summary: "Memory grows steadily, and no load explains it" }
      - alert: disk_full
        expr: throng_free_disk_bytes <= 256 * 2 ^ 20
        labels: { severity: critical }
        annotations: { summary: "The data folder's disk is nearly full" }
      - alert: running_out
        expr: max by (instance, job) (throng_alert{name="running_out"}) == 1
        labels: { severity: warning }
        annotations: { summary: "Memory, disk or the tick budget runs out within an hour" }
      - alert: casts_failing
        expr: >-
          increase(throng_zone_failed_casts_total[1m]) / (increase(throng_zone_casts_total[1m]) +
          increase(throng_zone_failed_casts_total[1m]) >= 80) >= 0.8
        labels: { severity: warning }
        annotations: { summary: "Most casts fail in {{ $labels.map }}/{{ $labels.zone }}" }
      - alert: global_cooldown_blocks
        expr: >-
          increase(throng_zone_blocked_casts_total[1m]) / (increase(throng_zone_casts_total[1m]) +
          increase(throng_zone_failed_casts_total[1m]) + increase(throng_zone_blocked_casts_total[1m]) >= 80)
          >= 0.5
        labels: { severity: warning }
        annotations: { summary: "The global cooldown blocks most casts in {{ $labels.map }}/{{ $labels.zone }}" }
      - alert: combat_absent
        expr: max by (instance, job) (throng_alert{name="combat_absent"}) == 1
        labels: { severity: warning }
        annotations: { summary: "Combat has stopped while the players have stayed" }
      - alert: nats_away
        expr: max by (instance, job) (throng_alert{name="nats_away"}) == 1
        labels: { severity: critical }
        annotations: { summary: "A node does not reach NATS" }
      - alert: realm_away
        expr: max by (instance, job) (throng_alert{name="realm_away"}) == 1
        for: 10s
        labels: { severity: critical }
        annotations: { summary: "A realm has no active node" }
      - alert: lease_lost
        expr: max by (instance, job) (throng_alert{name="lease_lost"}) == 1
        labels: { severity: critical }
        annotations: { summary: "A world node has no lease, or a realm has no world node" }
      - alert: node_lost
        expr: max by (instance, job) (throng_alert{name="node_lost"}) == 1
        labels: { severity: warning }
        annotations: { summary: "A node has fallen silent" }
      - alert: node_trouble
        expr: max by (instance, job) (throng_alert{name="node_trouble"}) == 1
        labels: { severity: warning }
        annotations: { summary: "Another node has an alert" }
      - alert: nodes_differ
        expr: max by (instance, job) (throng_alert{name="nodes_differ"}) == 1
        labels: { severity: warning }
        annotations: { summary: "Nodes differ in their content, keys or protocol" }
