# SPDX-License-Identifier: GPL-2.0-only
# Prometheus rules for zenpmu serve. The thresholds are starting points, not measured limits.
groups:
  - name: zenpmu
    rules:
      - alert: ZenpmuStale
        expr: time() - zenpmu_report_timestamp_seconds > 4 * zenpmu_period_seconds + 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: zenpmu on {{ $labels.instance }} has made no new report.
      - alert: ZenpmuCountsNothing
        expr: zenpmu_counted_samples == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: No hardware counter of {{ $labels.instance }} counts. Run zenpmu stat there to see why.
      - alert: ZenpmuCannotCount
        expr: count by (instance, reason) (zenpmu_missing{reason=~"denied|module|ulimit|memlock|refused|not-run|zero|clash|no-umc"})
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Figures of {{ $labels.instance }} are missing, with the reason {{ $labels.reason }}. See man zenpmu.
      - alert: ZenMemoryBusSaturated
        expr: avg_over_time(zenpmu_socket_bus_use_ratio[5m]) > 0.75
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The memory of socket {{ $labels.socket }} of {{ $labels.instance }} is near its bandwidth limit.
      - alert: ZenMemoryChannelsUneven
        expr: |
          max by (instance, socket) (zenpmu_umc_read_bytes_per_second)
            > 2 * avg by (instance, socket) (zenpmu_umc_read_bytes_per_second) > 10e9
        for: 15m
        labels: {severity: info}
        annotations:
          summary: One memory channel of socket {{ $labels.socket }} of {{ $labels.instance }} has twice the mean load.
      - alert: ZenRemoteMemory
        expr: |
          avg_over_time(zenpmu_machine_fills_remote_dram_ratio[15m]) > avg_over_time(zenpmu_machine_fills_local_dram_ratio[15m])
            and zenpmu_machine_estimated_read_bytes_per_second > 10e9
        for: 15m
        labels: {severity: info}
        annotations:
          summary: Programs on {{ $labels.instance }} read more remote than local memory. Check their NUMA placement.
