# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Probes for the IBS driver.

TRUE_FOR_STOCK+=(lets_driver_fill_samples)

has_zen6_ibs() {
	tree_has "$AMD/ibs.c" rmtsocket
}

lets_driver_fill_samples() {
	tree_has include/linux/perf_event.h 'void perf_sample_save_callchain\(' ||
		because "the kernel does not let a driver choose a sample's registers, so ours could not keep them private"
}

# Everything but detection and the APIC set-up, which follow it in the file.
bypassed_ibs() {
	tree_text "$AMD/ibs.c" | sed '/^static __init int perf_event_ibs_init/,$d'
}

# The probes of patches/fixes: what a tree's own Zen 6 driver may still lack.

ibs_resets_on_resume() {
	! has_zen6_ibs || function_has "$AMD/ibs.c" perf_ibs_resume 'starting_cpu|CTL2'
}

ibs_hides_kernel_registers() {
	! has_zen6_ibs || tree_has "$AMD/ibs.c" 'PERF_SAMPLE_REGS_(USER|INTR)'
}

ibs_waits_for_late_nmi() {
	! has_zen6_ibs || tree_has "$AMD/ibs.c" udelay
}
