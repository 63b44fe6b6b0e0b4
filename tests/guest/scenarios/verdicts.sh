# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The verifier beside other programs, with few rights, and with a perf that is off.

scenario_checks() { zenpmu-verify "$@"; }

# beside PERF_ARGUMENT... -- CHECK...: while another perf holds these events.
beside() {
	local holder=()
	while [[ $1 != -- ]]; do holder+=("$1") && shift; done
	perf "${holder[@]}" -o /tmp/others -a -- bash -c 'zenpmu-verify "$@" >/tmp/verdicts' - "${@:2}" &>/dev/null
	cat /tmp/verdicts
}

# The watchdog has one more of the six.
scenario_core_pinned() { beside stat -e "{$(repeat "$1" branches)}:D" -- A1 A10; }
scenario_umc_pinned() { beside stat -e "{$(repeat "$1" amd_umc_0/event=0/)}:D" -- A10 A11; }
scenario_ibs_taken() { beside record -N -B --synth=no -e ibs_op//D -c 10000000 -- A2 A3 A4 A6; }

scenario_checks_as_user() { as_user zenpmu-verify "$@"; }
scenario_without_capabilities() { setpriv --bounding-set=-all --inh-caps=-all zenpmu-verify "$@"; }

scenario_under_seccomp() {
	/host/without-perf true || return 77
	/host/without-perf zenpmu-verify "$@"
}

# scenario_scaled FACTOR metric|counts: a perf whose bandwidth formula is off, or a kernel whose UMC counts are.
scenario_scaled() {
	cat >/tmp/scaled-perf <<-EOF
		#!/bin/bash
		perf "\$@" || exit
		[[ \$1 != stat ]] || awk -F, -v OFS=, -v CONVFMT=%.0f -v what=$2 '
			\$NF ~ /umc_mem_bandwidth/ { \$(NF - 1) *= $1 }
			what == "counts" && \$3 ~ /event=0xa/ { \$1 *= $1 } { lines[NR] = \$0 }
			END { for (i = 1; i <= NR; i++) print lines[i] >FILENAME }' counts
	EOF
	chmod +x /tmp/scaled-perf
	PERF=/tmp/scaled-perf zenpmu-verify A10
}
