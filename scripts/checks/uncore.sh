# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Acceptance checks of the Data Fabric and memory controller PMUs.

define_check A11 'uncore domains'

require_uncore() {
	require_generation 1
	[[ " $(cpuinfo flags) " == *' perfctr_nb '* ]] || unit_hidden "CPUID shows no Data Fabric counters"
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

# The Node ID of each CPU in the cpumask of each PMU.
owner_nodes() {
	local pmu
	for pmu; do
		tr , '\n' <"$PMUS/$pmu/cpumask"
	done | awk -F'[ -]' 'NR == FNR { node[$1] = $2; next } { for (cpu = $1; cpu <= $NF; cpu++) print node[cpu] }' nodes -
}

# A PMU that has no counters still has its sysfs files, so each one must also count its clock.
expect_memory_clocks() {
	local i
	count_events "$(printf '%s/event=0/,' "$@")duration_time" -a -- sleep 0.1
	for ((i = 0; i < $#; i++)); do
		expect_range "the clock of amd_umc_$i in MHz" $((counts[i] * 1000 / counts[$#])) 10 12000
	done
}

check_A11() {
	local expected found names=() path
	require_uncore
	read_nodes
	try_command grep -H . "$PMUS"/amd_df/cpumask "$PMUS"/amd_umc_*/cpumask
	expected=$(cut -d' ' -f2 nodes | sort -un | xargs)
	found=$(owner_nodes amd_df | sort -n | xargs)
	[[ $found == "$expected" ]] || unpatched_kernel "amd_df has owners in the nodes $found, of $expected"
	[[ $umcs ]] || passed "one amd_df owner in each of the nodes $expected; no UMC counters on this part"

	for path in "$PMUS"/amd_umc_*; do names+=("amd_umc_${#names[@]}"); done
	((${#names[@]})) || unpatched_kernel "it has no amd_umc PMU"
	found=$(owner_nodes "${names[@]}" | xargs)
	[[ $found == "$umcs" ]] || unpatched_kernel "its UMCs are in the nodes $found, and should be in $umcs"
	expect_memory_clocks "${names[@]}"
	passed "one amd_df owner in each of the nodes $expected; ${#names[@]} UMCs, each in its node and counting"
}
