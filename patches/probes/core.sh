# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Probes for the base patch and the event map.

TRUE_FOR_STOCK+=(parameters_go_on_after_xmon)

# The list of the kernel's parameters is sorted, and ours follows this one.
end_of_xmon() {
	tree_text Documentation/admin-guide/kernel-parameters.txt | sed -n '/^\t*off\txmon is disabled\.$/ { s/.*/xmon/p; n; s/^/then:/p; }'
}

parameters_end_with_xmon() {
	[[ $(end_of_xmon) == xmon ]]
}

parameters_go_on_after_xmon() {
	[[ $(end_of_xmon) == $'xmon\nthen:' ]]
}

has_ref_cycles() {
	tree_has "$AMD/core.c" '^\s*\[PERF_COUNT_HW_REF_CPU_CYCLES\]\s*=\s*0x100000120'
}

bypassed_event_map() {
	tree_text "$AMD/core.c" | sed -nE '/^\s*\[PERF_COUNT_HW_\w+\]\s*=/p'
}
