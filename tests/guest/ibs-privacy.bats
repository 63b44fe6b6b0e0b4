#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What IBS may not show an ordinary user. Each rule is tested on the real driver, and then on a
# copy in which that one rule is switched off, where the same scenario must show the leak.

load ../lib/common
load ../lib/guest
load ../lib/ibs
load ../lib/trees
load ../lib/mutants

KERNEL_HALF=0xfffffe0000000000
# Its low 48 bits are the same, and so is what a walk of the page tables finds.
NOT_CANONICAL=0x7ffffe0000000000
# Without the address, each of these still tells of the access: the last two by the sample being there.
PREFETCHES=("spy_prefetch:$KERNEL_HALF:"{sample=source,sample=weight,config1=128,config=0x90000}
	"spy_prefetch:$NOT_CANONICAL:sample=addr")

setup_file() {
	gets ibs || return 0
	prepare_scenarios
	local scenarios='steady_rate spy_mode spy_fetch spy_address spy_raw spy_regs spy_regs_on_time spy_stack spy_chain spy_user_chain
		spy_refusals spy_gains_rights root_drops_rights root_chain'
	local pairs=(mode_is_excluded:spy_{mode,fetch} shows_kernel_data:spy_{address,raw} shows_kernel_target:spy_raw
		hide_physical_address:spy_{raw,fetch} hide_stale_addresses:spy_raw {hide_kernel_callchain,nothing}:spy_chain
		opener_may_see_kernel:spy_gains_rights save_user_regs:spy_{regs,stack} save_interrupt_regs:spy_regs
		save_callchain:spy_user_chain "${PREFETCHES[@]/#/shows_kernel_data:}")
	boot zen4 "$scenarios" CPU=zen4
	boot zen5 "steady_rate spy_sigtrap spy_prefetch:$KERNEL_HALF ${PREFETCHES[*]} roam:ibs_op roam:ibs_fetch" CPU=zen5
	boot zen6 "$scenarios roam:ibs_op roam:ibs_fetch" CPU=zen6
	(
		use_mutant_project
		boot mutant "steady_rate ${pairs[*]/#/without:}" CPU=zen5
	)
}

setup() {
	needs_feature ibs
}

# holds SCENARIO TALLY RULE: the tally is zero, and is not once the rule is gone.
holds() {
	for zen in zen4 zen6; do
		sampled $zen "$1"
		none "$2"
	done
	sampled mutant "without:$3:$1"
	some "$2"
}

@test "no kernel sample" {
	holds spy_mode kernel mode_is_excluded
	holds spy_fetch kernel mode_is_excluded
}

@test "no kernel data address" {
	holds spy_address kernel_address shows_kernel_data
	holds spy_raw raw_kernel_data shows_kernel_data
}

@test "no memory field or filter tells of a prefetch from the kernel, though the bare sample stays" {
	for scenario in "${PREFETCHES[@]}"; do
		result zen5 "$scenario"
		((status == 0))
		never_says '^at_prefetch [1-9]'
		sampled mutant "without:shows_kernel_data:$scenario"
		some at_prefetch
	done
	sampled zen5 spy_prefetch:$KERNEL_HALF
	some at_prefetch
}

@test "no kernel branch target" {
	holds spy_raw raw_kernel_target shows_kernel_target
}

@test "no kernel address left in a register that is flagged invalid" {
	holds spy_raw raw_stale_kernel hide_stale_addresses
}

@test "no physical address, but its valid bit stays" {
	for scenario in spy_raw spy_fetch; do
		holds $scenario raw_physical hide_physical_address
		sampled zen6 $scenario
		some raw_physical_valid
	done
}

@test "rights are those of the opener, also in a child with others" {
	holds spy_gains_rights raw_physical opener_may_see_kernel
	sampled zen6 root_drops_rights
	some raw_physical
}

@test "after a late NMI, user registers and the stack are the user's" {
	holds spy_regs user_regs_kernel save_user_regs
	holds spy_stack stack_empty save_user_regs
}

@test "after a late NMI, the interrupt registers are empty" {
	holds spy_regs intr_regs_kernel save_interrupt_regs
	sampled zen6 spy_regs_on_time
	in_range "$(value intr_regs_none)" 0 $(($(value samples) / 2))
}

@test "after a late NMI, root's call chain has a kernel part" {
	sampled zen4 root_chain
	some chain_kernel
}

@test "after a late NMI, a user's call chain has no kernel part" {
	sampled mutant without:hide_kernel_callchain:spy_chain
	some chain_kernel
	sampled mutant without:nothing:spy_chain
	none chain_kernel
	# The mutant's perf core lets the request through. The real one may refuse it.
	result zen4 spy_chain
	says 'open EACCES' || holds spy_chain chain_kernel hide_kernel_callchain
}

@test "after a late NMI, the user call chain is whole" {
	sampled zen4 spy_user_chain
	in_range "$(value chain_short)" 0 $(($(value samples) / 20))
	sampled mutant without:save_callchain:spy_user_chain
	in_range "$(value chain_short)" $(($(value samples) / 5)) 100000
}

@test "kernel samples and PHYS_ADDR cannot be asked for" {
	result zen6 spy_refusals
	[[ $output == $'EACCES\nEACCES' ]]
}

# A warning would have failed the boot.
@test "sigtrap is refused" {
	result zen5 spy_sigtrap
	says 'open EINVAL'
}

# The masks leave out what a user is refused: the flags exclude_idle, exclude_host, exclude_guest, namespaces,
# aux_output and sigtrap, and the sample types BRANCH_STACK and PHYS_ADDR. Later kernels also refuse text_poke.
@test "seeded events with every flag, sample type and ioctl show a user nothing of the kernel" {
	for zen in zen5 zen6; do
		for unit in ibs_op ibs_fetch; do
			sampled $zen roam:$unit 500 1000000
			none kernel kernel_address raw_physical chain_kernel user_regs_kernel intr_regs_kernel
			[[ $unit == ibs_fetch ]] || none raw_kernel_data raw_kernel_target raw_stale_kernel
			[[ $(value flags) == 1[df]6fe7ff7f && $(value types) == 1f7f7ff && $(value ioctls) == fff ]]
		done
	done
}
