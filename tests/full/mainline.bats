#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The model against Debian's unmodified mainline kernel, and our kernel against that one.

load ../lib/common
load ../lib/guest
load ../lib/ibs

FOUR_NODES=(SOCKETS=2 NODES=2 NODE_MIB=384)

setup_file() {
	local image zen compared='event_files uncore_files programmed'
	image=IMAGE=$("$PROJECT/tests/lib/fetch-mainline")/vmlinuz
	[[ $TEST_VERSION == 6.1.* ]] || compared+=' ibs_files errnos random_errnos steady_rate memory'
	prepare_probes
	FILES+=:$(dirname "${image#*=}")/msr.ko
	for zen in zen4 zen5 zen6; do
		boot "mainline-$zen" "load_msr $compared" CPU=$zen "${FOUR_NODES[@]}" "$image"
		boot "ours-$zen" "$compared" CPU=$zen "${FOUR_NODES[@]}"
	done
	boot mainline-zen1 'load_msr event_files uncore_files programmed' CPU=zen1 NODES=2 CORES=5 "$image"
	boot ours-zen1 'uncore_files programmed' CPU=zen1 NODES=2 CORES=5
	boot mainline 'verify_all known_load sampling' CPU=zen6 SOCKETS=2 "$image" TIMEOUT=1800
	boot mainline-full uncore_log CPU=zen6 UMC_MASK=0xffff "$image"
}

# same PROBE MACHINE...
same() {
	local machine expect
	for machine in "${@:2}"; do
		result "mainline-$machine" "$1" >/dev/null
		expect=$output
		result "ours-$machine" "$1" >/dev/null
		[[ $expect ]]
		diff <(echo "$expect") <(echo "$output")
	done
}

@test "mainline passes every check on the model, and counts and samples the known load" {
	result mainline known_load
	near "$(value ref-cycles:u)" 40000000 2
	result mainline sampling
	in_range "$(value samples)" 199 203
	needs_ibs_driver
	result mainline verify_all
	says '^Kernel: +7\.'
	says '^11 passed, 0 failed, 0 skipped'
}

@test "generic events, uncore sysfs and uncore registers equal mainline's" {
	same event_files zen4 zen5 zen6
	same uncore_files zen1 zen4 zen5 zen6
	same programmed zen1 zen4 zen5 zen6
}

@test "IBS sysfs, and the errno of 10,000 seeded attributes, equal mainline's" {
	needs_ibs_driver
	same ibs_files zen4 zen5 zen6
	same errnos zen4 zen5 zen6
	same random_errnos zen4 zen5 zen6
}

@test "IBS gives the data sources that mainline gives for the same load" {
	needs_ibs_driver
	for zen in zen4 zen5 zen6; do
		result "ours-$zen" memory
		ours=$output
		result "mainline-$zen" memory
		diff <(awk '/^source_/ && $2 > 9 { print $1 }' <<<"$output" | grep -vxFf <(cut -d' ' -f1 <<<"$ours")) /dev/null
		says '^source_1a'
	done
}

@test "mainline still finds no counters on a full Zen 6 node, as the manual says" {
	result mainline-full uncore_log
	says ' 0 amd_umc_15 counters detected'
}
