#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The noisy neighbour among the twenty workloads of scenarios/workloads.sh.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest
load ../lib/monitor
load ../lib/prometheus
load ../lib/terminal

setup_file() {
	gcc -O1 -Wall -Wextra -Werror -o "$BATS_FILE_TMPDIR/bursts" "$PROJECT/tests/guest/bursts.c"
	FILES=$BATS_FILE_TMPDIR/bursts boot workloads 'steady_rate start_workloads workloads_by:cpu workloads_by:memory workloads_in_top
		workloads_sampled workloads_served stop_workloads' CPU=zen5 CCXS=2 CORES=1 THREADS=1 ICOUNT_SHIFT=3
}

teardown() {
	end_started
	terminal kill-server || true
}

@test "stat names all twenty, and the hog is among the last by CPU time and first by traffic" {
	result workloads workloads_by:cpu
	[[ $(grep -cE '^(shop/cart-[0-9]+|web_[1-5]|unit[1-4]\.service|batch/scan) 0\.[0-9]+ (0|1|0-1)$' <<<"$output") == 20 ]]
	in_range "$(awk '$1 == "batch/scan" { print NR }' <<<"$output")" 18 20
	result workloads workloads_by:memory
	[[ $output == 'batch/scan '* ]]
}

@test "top opens with the hog in the first row" {
	result workloads workloads_in_top >/dev/null
	# What top does when it ends is left out.
	printf %s "${output%$'\e[24;1H'*}" >"$BATS_TEST_TMPDIR/drawn"
	terminal new-session -d -x 80 -y 24 "stty raw; cat '$BATS_TEST_TMPDIR/drawn'; read -r"
	sees 'q quit'
	echo "$output"
	[[ $(grep -A2 '^  Workload ' <<<"$output" | tail -n 1) == ?' batch/scan '* ]]
}

@test "zenpmu ibs records chosen workloads, and keeps their names" {
	result workloads workloads_sampled
	in_range "$(grep -c ^shop/ <<<"$output")" 5 10
	says '^web_3$'
	run -1 grep -vE '^(shop/cart-[0-9]+|web_3)$' <<<"$output"
}

@test "Prometheus ranks the hog first with the dashboard's query, though it is not among the five busiest" {
	[[ $CONFIG == guest-server ]] || skip "make test-full runs this"
	result workloads workloads_served >/dev/null
	cd "$BATS_TEST_TMPDIR"
	find_prometheus
	awk '/timestamp/ { time = $2; next } /^zenpmu/ { print $0, time }' <<<"$output" | sort -s -t'{' -k1,1 >samples
	echo '# EOF' >>samples
	promtool tsdb create-blocks-from openmetrics samples data
	: >prometheus.yml
	start_prometheus
	now=$(awk 'NF > 2 { time = $NF } END { print time }' samples)
	ask "sort_desc($(panel_queries '^Workloads: .*memory'))" "$now" >answer
	jq -r '.[] | "\(.metric.workload) \(.value[1])"' answer
	[[ $(jq -r 'map(.metric.workload) - ["(other)"] | first' answer) == batch/scan ]]
	# A stall loses all eight slots of its cycles, and the loop and the kernel are the rest.
	value_of() { ask "round(100 * $1)" "$now" | jq -r '.[0].value[1]'; }
	sum_of() { echo "sum(rate(zenpmu_cgroup_$1_total{cgroup=~'$2'}[1m]))"; }
	near "$(value_of "$(sum_of slots '.*') / $(sum_of cycles '.*')")" 800
	in_range "$(value_of "$(sum_of frontend_bound_slots '.*service') / $(sum_of slots '.*service')")" 70 86
	in_range "$(value_of "$(sum_of backend_bound_slots '.*pod10000011.*') / $(sum_of slots '.*pod10000011.*')")" 75 100
}
