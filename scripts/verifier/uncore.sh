# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Acceptance checks of the Data Fabric and memory controller PMUs.

. "$ROOT/scripts/verifier/access.sh"
. "$ROOT/scripts/verifier/command.sh"
. "$ROOT/scripts/verifier/machine.sh"
. "$ROOT/scripts/verifier/perf.sh"
. "$ROOT/scripts/verifier/report.sh"
. "$ROOT/scripts/verifier/verdicts.sh"

UMC_CLOCKS=/sys/devices/amd_umc_clock

# Shared: the PMUs of the UMCs that are online, once require_umc_counters has run.
live_umcs=()

define_check A11 'uncore domains'

require_uncore() {
	require_generation 1
	has_flag perfctr_nb || unit_hidden "CPUID shows no Data Fabric counters"
	[[ -d $PMUS/amd_df || -d /sys/module/amd_uncore ]] || module_not_loaded amd-uncore
	require_pmu amd_df
}

# read_nodes: fills the file "nodes" with what CPUID says, and $umcs with each UMC's Node ID.
read_nodes() {
	try_command "$(find_tool zen-nodes)" || wrong_result "zen-nodes failed: $(sed 1q err)"
	mv out nodes
	(($(wc -l <nodes) == $(grep -c ^processor /proc/cpuinfo))) || not_possible "this process may not run on every CPU"
	umcs=$(sort -unk2,2 nodes | awk '{ for (i = 0; i < $3; i++) print $2 }' | xargs)
}

require_umc() {
	require_uncore
	read_nodes
	[[ $umcs ]] || unit_hidden "CPUID shows no memory controller counters"
	[[ -d $PMUS/amd_umc_0 ]] || unpatched_kernel "it has no amd_umc PMU"
}

# The Node ID of each CPU in the cpumask of each PMU, in rising order.
owner_nodes() {
	owners_of "$@" | awk 'NR == FNR { node[$1] = $2; next } { print node[$1] }' nodes - | sort -n | xargs
}

# Fills $live_umcs. The UMCs of a node that has gone offline keep their PMUs, without an owner.
find_live_umcs() {
	local path
	live_umcs=()
	for path in "$PMUS"/amd_umc_*; do
		[[ -z $(<"$path/cpumask") ]] || live_umcs+=("${path##*/}")
	done
}

# umc_total: the UMC counters of a node, and how many UMCs share them.
umc_total() {
	echo $(($(cpuid 80000022 ebx) >> 16 & 0xff)) "$(sed -n '1s/.* //p' nodes)"
}

# A driver that misreads their number registers PMUs without counters. Those would look busy.
require_umc_counters() {
	local pmu counters count
	require_right cpu
	find_live_umcs
	read -r counters count < <(umc_total)
	for pmu in "${live_umcs[@]}"; do
		measure_room "$pmu" 2
		((accepted == 2 || counters < 2 * count)) || unpatched_kernel "its $pmu lacks the counters that CPUID shows"
		require_counters "$pmu"
	done
}

expect_memory_clocks() {
	local i
	count_events "$(printf '%s/event=0/,' "$@")duration_time" -a -- sleep 0.2
	for ((i = 1; i <= $#; i++)); do
		expect_range "the clock of ${!i} in MHz" $((counts[i - 1] * 1000 / counts[$#])) 10 12000
	done
}

# expect_configured_clocks NODES: Zen 1 to 3 have these in place of UMC counters.
expect_configured_clocks() {
	local file channels=("$UMC_CLOCKS"/*/configured_khz)
	for file in "${channels[@]}"; do
		expect_range "the clock of $(basename "${file%/*}") in MHz" $(($(cat "$file" || echo 0) / 1000)) 10 12000
	done
	passed "one amd_df owner in each of the nodes $1; ${#channels[@]} memory channels, each with a clock"
}

has_umcs_beside_the_module() {
	[[ -d $PMUS/amd_umc_0 ]] && grep -qsx N /sys/module/zenpmu/parameters/has_umcs
}

layout_note() {
	local counters count
	read -r counters count < <(umc_total)
	((count == 0 || counters % count == 0)) || echo "; CPUID shows $counters counters for $count UMCs, so their layout is unconfirmed"
}

check_A11() {
	local expected found
	require_uncore
	read_nodes
	try_command grep -H . "$PMUS"/amd_df/cpumask "$PMUS"/amd_umc_*/cpumask
	expected=$(cut -d' ' -f2 nodes | sort -un | xargs)
	found=$(owner_nodes amd_df)
	[[ $found == "$expected" ]] || unpatched_kernel "amd_df has owners in the nodes $found, of $expected"
	has_umcs_beside_the_module || the_module_must_give_this
	[[ ! -d $UMC_CLOCKS ]] || expect_configured_clocks "$expected"
	[[ $umcs ]] || passed "one amd_df owner in each of the nodes $expected; no UMC counters on this part"

	[[ -d $PMUS/amd_umc_0 ]] || unpatched_kernel "it has no amd_umc PMU"
	find_live_umcs
	found=$(owner_nodes "${live_umcs[@]}")
	[[ $found == "$umcs" ]] || unpatched_kernel "its UMCs are in the nodes $found, and should be in $umcs"
	require_umc_counters
	expect_memory_clocks "${live_umcs[@]}"
	passed "one amd_df owner in each of the nodes $expected; ${#live_umcs[@]} UMCs, each in its node and counting$(layout_note)"
}
