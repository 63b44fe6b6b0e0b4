# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Boots of a stock kernel that has zenpmu.ko in /host.

# prepare_module [VARIABLE=VALUE...], after prepare_scenarios: builds it from that kernel's headers alone.
prepare_module() {
	local root
	root=$(env SERIES=off "$@" "$PROJECT/tests/lib/build-kernel")
	KDIR=$(echo "$root"/usr/src/kernels/*) "$PROJECT/scripts/kmod"
	[[ $FILES == *zenpmu.ko* ]] || FILES+=:$BUILD/zenpmu.ko
}

# boot_stock NAME "SCENARIO..." [VARIABLE=VALUE...]: the uncore scenarios then reload our module.
boot_stock() {
	boot "$1" "use_module $2" SERIES=off "${@:3}"
}

# module_adds BOOT FEATURE...: of ref-cycles and umcs, these came with insmod and went with rmmod.
module_adds() {
	local feature
	result "$1" module_life
	for feature in ref-cycles umcs; do
		[[ $(value "loaded_$feature") == yes ]]
		if [[ " ${*:2} " == *" $feature "* ]]; then
			[[ $(value "before_$feature") == no && $(value "unloaded_$feature") == no ]]
		else
			says "^zenpmu: not adding .*${feature/umcs/controller}.*: this kernel has"
		fi
	done
	[[ $(value before_pmus) == "$(value unloaded_pmus)" ]]
}

# second_node_comes_back BOOT: perf scales the counts of two groups to the whole time.
second_node_comes_back() {
	local scenario lowest highest
	for scenario in node_pauses:60:70 umcs_across_suspend:90:100; do
		IFS=: read -r scenario lowest highest <<<"$scenario"
		result "$1" "$scenario"
		near "$(sed -n "s,^amd_umc_2/event=0/@[23] ,,p" <<<"$output")" 2640 2
		near "$(sed -n "s,^amd_umc_2/event=0xa.*@[23] ,,p" <<<"$output")" 440 2
		in_range "$(value share)" "$lowest" "$highest"
	done
}
