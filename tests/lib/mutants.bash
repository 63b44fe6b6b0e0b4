# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# A copy of the project whose drivers have faults that a parameter switches on, one at a time.
# A test that claims to catch a fault shows on this kernel that it does.

# A rule's function in privacy.c, and the statement that takes it out.
declare -gA PRIVACY_RULES=(
	[mode_is_excluded]='return false'
	[shows_kernel_data]='return false'
	[shows_kernel_target]='return false'
	[hide_physical_address]=return
	[hide_stale_addresses]=return
	[hide_kernel_callchain]=return
	[opener_may_see_kernel]='return zen_may_profile_kernel(event)'
	[save_user_regs]=return
	[save_interrupt_regs]=return
	[save_callchain]=return
)

# plant FILE DECLARATIONS
plant() {
	sed -i "/^#include \"internal.h\"/a #include <linux/moduleparam.h>\n$2" "$1"
}

# Later perf cores refuse a user's request for the kernel's call chain, so our rule would never run.
let_users_ask_for_kernel_chains() {
	local core=kernel/events/core.c changed=$BATS_FILE_TMPDIR/core.c
	sed 's/^\(\s*\)!attr.exclude_callchain_kernel)) {$/\1false)) {/' "$TEST_TREE/$core" >"$changed"
	cmp -s "$TEST_TREE/$core" "$changed" && return
	{
		printf '%s\n' 'Subject: perf: Let anyone ask for the call chain of the kernel' ---
		diff -u --label a/$core --label b/$core "$TEST_TREE/$core" "$changed" || true
	} >"$PROJECT/patches/core/open-chains.patch"
	echo 'core/open-chains open-chains - - -' >>"$PROJECT/patches/series"
}

use_mutant_project() {
	local privacy units pmus rule
	BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR use_project_copy
	privacy=$PROJECT/$AMD/zen/ibs/privacy.c units=$PROJECT/$AMD/zen/uncore/units.c pmus=$PROJECT/$AMD/zen/uncore/pmus.c

	plant "$privacy" 'static char without[32]; module_param_string(without, without, 32, 0644);'
	for rule in "${!PRIVACY_RULES[@]}"; do
		sed -i "/^static .* $rule(/,/^{/ s/^{/{ if (sysfs_streq(without, \"$rule\")) ${PRIVACY_RULES[$rule]};/" "$privacy"
		grep -q "\"$rule\"" "$privacy"
	done

	let_users_ask_for_kernel_chains

	plant "$units" 'static bool by_package; module_param(by_package, bool, 0444);'
	sed -i 's/\.id = /&by_package ? topology_physical_package_id(raw_smp_processor_id()) : /' "$units"

	plant "$pmus" 'static bool leak; module_param(leak, bool, 0444);'
	sed -i 's/found = kvcalloc/if (leak) WRITE_ONCE(found, kzalloc(1234, GFP_KERNEL)); &/' "$pmus"
}
