#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu stat on machines that have less, and against mainline's perf.

load ../lib/common
load ../lib/guest
load ../lib/monitor

# perf prints one decimal.
metrics_equal_mainline() {
	tar -cf "$BATS_TEST_TMPDIR/mainline.tar" -C "$("$PROJECT/tests/lib/fetch-mainline-perf")" .
	FILES=$BATS_TEST_TMPDIR/mainline.tar boot "$1" 'steady_rate unpack_mainline monitor_metrics' \
		CPU="$1" SOCKETS=2 CCXS=1 UMC_MASK=0x7 NODE_MIB=512 TIMEOUT=3000
	result "$1" monitor_metrics >/dev/null
	# shellcheck disable=SC2016 # awk's fields
	run -0 awk '$1 == "ours" { ours[$2] = $3 } $1 == "mainline" { theirs[$2] = $3 } END {
		for (name in ours) {
			count++
			gap = ours[name] - theirs[name]
			if (ours[name] == "" || theirs[name] == "" || gap ^ 2 > (0.03 * theirs[name] + 0.051) ^ 2)
				print name, ours[name], "differs from", theirs[name]
		}
		print count, "metrics" }' <<<"$output"
	echo "# $1: ${lines[-1]}" >&3
	never_says differs
	says '^[5-9][0-9] metrics'
}

@test "a stock kernel shows what it has" {
	boot stock monitor SERIES=off CPU=zen4
	result stock monitor
	shows_about ccx 0 l3_latency_ns 90
	shows_about ccx 0 busy_mhz 1500
	if stock_has_umcs; then
		shows_about umc 0 memclk_mhz 2400
	else
		shows machine '' read_mb_per_s kernel
	fi
}

@test "Zen 3 shows its latency in core clocks" {
	boot zen3 monitor CPU=zen3
	result zen3 monitor
	shows_about ccx 0 l3_latency_clocks '16 * 9000 / 480'
	shows_about ccx 0 busy_mhz 1500
}

@test "on Zen 4, every metric equals mainline perf's" { metrics_equal_mainline zen4; }
@test "on Zen 5, every metric equals mainline perf's" { metrics_equal_mainline zen5; }
@test "on Zen 6, every metric equals mainline perf's" { metrics_equal_mainline zen6; }
