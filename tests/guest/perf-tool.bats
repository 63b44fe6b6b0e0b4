#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The patches to perf's commands. full/perf-answers.bats compares many more commands with mainline.

load ../lib/common
load ../lib/guest

OPTIONS=(ibs_with:{-k:mono,--code-page-size,--data-page-size,--overwrite})
AS_USER=(user_records:{mem:record:--,c2c:record:-u:--,record:-e:ibs_op//,record:-e:cpu/cpu-cycles/pp})

setup_file() {
	[[ $TEST_VERSION != 6.1.* ]] || return 0
	boot zen5 "steady_rate umc_group umc_twice umc_glob umc_listed topdown topdown:--td-level=2 ${OPTIONS[*]}
		mem_attributes mem_user ${AS_USER[*]} user_records:record low_ldlat tests_as_user" CPU=zen5 UMC_MASK=0xf
}

setup() {
	[[ $TEST_VERSION != 6.1.* ]] || skip "Linux 6.1 does not get these patches"
}

# The four UMCs together are 4.3 times as fast as the first.
@test "metrics and events that share a UMC event each get the sum over all UMCs" {
	result zen5 umc_group
	near "$(value umc_mem_bandwidth)" $((600 * 64 * 43 / 10)) 2
	[[ $(value umc_cas_cmd_read_ratio) == 67 && $(value umc_cas_cmd_write_ratio) == 33 ]]
	result zen5 umc_twice
	[[ $(wc -l <<<"$output") == 4 ]]
	for mhz in $output; do near "$mhz" $((240 * 43)) 2; done
}

@test "a wildcard picks UMCs, and perf list shows their events once" {
	result zen5 umc_glob
	near "$(value clock)" $(((2400 + 2520) * 10 ** 6)) 2
	result zen5 umc_listed
	[[ $output == 1 ]]
}

@test "--topdown shows the pipeline metrics, at both levels" {
	result zen5 topdown
	says 'smt_contention'
	says ' 62\.0( |$)'
	result zen5 topdown:--td-level=2
	says 'backend_bound_by_memory'
}

@test "IBS records with a clock, with page sizes and backwards, and perf mem keeps its features" {
	expect=('use_clockid: 1' CODE_PAGE_SIZE DATA_PAGE_SIZE 'write_backward: 1')
	for i in "${!OPTIONS[@]}"; do
		result zen5 "${OPTIONS[i]}"
		((status == 0))
		says "^ibs_op.*${expect[i]}"
	done
	result zen5 mem_attributes
	for feature in WEIGHT_STRUCT 'mmap2: 1' 'ksymbol: 1'; do says "^ibs_op.*$feature"; done
}

@test "an ordinary user gets IBS samples from perf mem, perf c2c, ibs_op// and precise cycles" {
	for scenario in "${AS_USER[@]}"; do
		result zen5 "$scenario"
		in_range "$(value samples)" 20 100000
		says 'exclude_kernel: 1.*config2 }: 0x1'
	done
}

@test "perf mem record -U leaves out the kernel" {
	result zen5 mem_user
	says '^ibs_op.*exclude_kernel: 1'
}

@test "an ordinary user's default event stays on a core counter, without guests" {
	result zen5 user_records:record
	in_range "$(value samples)" 20 100000
	says '^cycles.*exclude_guest: 1'
	never_says 'precise_ip|config2'
}

@test "a latency that is too low gets its range" {
	result zen5 low_ldlat
	((status))
	says 'ldlat takes 128 to 2048 cycles, or 0 for no filter, but not 50'
}

@test "for an ordinary user the self-tests are skipped with the reason" {
	result zen5 tests_as_user
	never_says FAILED
	says 'via core pmu.*Skip.*CAP_PERFMON'
	says 'sample period.*Skip.*CAP_PERFMON'
}
