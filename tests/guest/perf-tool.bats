#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The patches to perf's commands. full/perf-answers.bats compares many more commands with mainline.

load ../lib/common
load ../lib/guest

OPTIONS=(ibs_with:{-k:mono,--code-page-size,--data-page-size,--overwrite})
AS_USER=(user_records:{mem:record:--,c2c:record:-u:--,record:-e:ibs_op//,record:-e:cpu/cpu-cycles/pp})

setup_file() {
	local scenarios="steady_rate umc_glob mem_user_command read_in_samples:cycles:S"
	! gets ibs-attr || scenarios+=" umc_group umc_twice umc_listed topdown topdown:--td-level=2 ${OPTIONS[*]}
		mem_attributes mem_user ${AS_USER[*]} user_records:record low_ldlat tests_as_user split_group"
	boot zen5 "$scenarios" CPU=zen5 UMC_MASK=0xf
}

# The four UMCs together are 4.3 times as fast as the first.
@test "metrics and events that share a UMC event each get the sum over all UMCs" {
	needs_feature stat-merge
	result zen5 umc_group
	near "$(value umc_mem_bandwidth)" $((600 * 64 * 43 / 10)) 2
	[[ $(value umc_cas_cmd_read_ratio) == 67 && $(value umc_cas_cmd_write_ratio) == 33 ]]
	result zen5 umc_twice
	[[ $(wc -l <<<"$output") == 4 ]]
	for mhz in $output; do near "$mhz" $((240 * 43)) 2; done
}

@test "a wildcard picks UMCs" {
	needs_feature pmu-glob
	result zen5 umc_glob
	near "$(value clock)" $(((2400 + 2520) * 10 ** 6)) 2
}

@test "perf list shows the events of the UMCs once" {
	needs_feature list-umc
	result zen5 umc_listed
	[[ $output == 1 ]]
}

@test "--topdown shows the pipeline metrics, at both levels" {
	needs_feature stat-topdown
	result zen5 topdown
	says 'smt_contention'
	says ' 62\.0( |$)'
	result zen5 topdown:--td-level=2
	says 'backend_bound_by_memory'
}

@test "IBS records with a clock, with page sizes and backwards, and perf mem keeps its features" {
	needs_feature ibs-attr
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
	needs_feature ibs-attr
	for scenario in "${AS_USER[@]}"; do
		result zen5 "$scenario"
		in_range "$(value samples)" 20 100000
		says 'exclude_kernel: 1.*config2 }: 0x1'
	done
}

@test "perf mem record passes -U on" {
	needs_feature mem-user
	result zen5 mem_user_command
	says '^ +exclude_kernel +1'
}

@test "an event that is alone can have its count in its samples" {
	needs_feature record-read
	result zen5 read_in_samples:cycles:S
	in_range "$(value cycles)" 120 240
}

@test "a group of IBS and cycles with :S gives samples of both" {
	needs_feature ibs-attr
	result zen5 split_group
	in_range "$(value cycles)" 120 240
	in_range "$(value ibs_op)" 120 240
}

@test "perf mem record -U leaves out the kernel" {
	needs_feature ibs-attr
	result zen5 mem_user
	says '^ibs_op.*exclude_kernel: 1'
}

@test "an ordinary user's default event stays on a core counter, without guests" {
	needs_feature ibs-attr
	result zen5 user_records:record
	in_range "$(value samples)" 20 100000
	says '^cycles.*exclude_guest: 1'
	never_says 'precise_ip|config2'
}

@test "a latency that is too low gets its range" {
	needs_feature range-hint
	result zen5 low_ldlat
	((status))
	says 'ldlat takes 128 to 2048 cycles, or 0 for no filter, but not 50'
}

@test "for an ordinary user the self-tests are skipped with the reason" {
	needs_feature test-rights
	result zen5 tests_as_user
	never_says FAILED
	says 'via core pmu.*Skip.*CAP_PERFMON'
	says 'sample period.*Skip.*CAP_PERFMON'
}
