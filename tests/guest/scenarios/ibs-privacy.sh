# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What an ordinary user's IBS samples hold, under a load that keeps brushing against the kernel.

spy() {
	as_user /host/ibs-probe brush "$@" period=3008 swfilt=1 steps=20000
}

scenario_spy_mode() { spy ibs_op config=0x80000 exclude=kernel; }
scenario_spy_fetch() { spy ibs_fetch exclude=kernel sample=raw; }
scenario_spy_address() { spy ibs_op config=0x80000 exclude=kernel sample=addr; }
scenario_spy_raw() { spy ibs_op config=0x80000 exclude=kernel sample=raw; }
scenario_spy_regs() { with_late_nmi 60 spy ibs_op config=0x80000 exclude=kernel sample=uregs,iregs,stack; }
scenario_spy_regs_on_time() { spy ibs_op config=0x80000 exclude=kernel sample=iregs; }
scenario_spy_stack() { with_late_nmi 60 spy ibs_op config=0x80000 exclude=kernel sample=stack; }
scenario_spy_chain() { with_late_nmi 60 spy ibs_op config=0x80000 exclude=kernel sample=chain; }
scenario_spy_user_chain() { with_late_nmi 60 spy ibs_op config=0x80000 exclude=kernel,kchain sample=chain; }

# For a kernel with checkers, which takes longer than the usual period to leave an NMI.
scenario_spy_slowly() {
	with_late_nmi 60 spy ibs_op config=0x80000 exclude=kernel sample=raw,chain,uregs,iregs,stack period=30016 steps=60000
}

# scenario_spy_prefetch ADDRESS [KEY=VALUE...]
scenario_spy_prefetch() {
	as_user /host/ibs-probe prefetch ibs_op "address=$1" "${@:2}" config=0x80000 period=1008 swfilt=1 exclude=kernel steps=200000
}

scenario_spy_sigtrap() {
	as_user /host/ibs-probe brush ibs_op period=640 swfilt=1 exclude=kernel sigtrap=1 steps=20000
}

scenario_roam() { as_user /host/ibs-probe roam "$1" steps=600; }

scenario_spy_refusals() {
	as_user /host/ibs-probe open ibs_op period=3008 swfilt=1
	as_user /host/ibs-probe open ibs_op period=3008 swfilt=1 exclude=kernel sample=phys
}

rights() {
	/host/ibs-probe chase ibs_op period=30000 swfilt=1 exclude=kernel sample=raw steps=300000 fork=1 "$@"
}

scenario_spy_gains_rights() { rights open_as=65534 run_as=0; }
scenario_root_drops_rights() { rights open_as=0 run_as=65534; }
scenario_root_chain() { with_late_nmi 60 /host/ibs-probe brush ibs_op period=9008 swfilt=1 exclude=kernel sample=chain steps=20000; }

# scenario_without RULE SCENARIO [ARGUMENT...], on the mutant kernel.
scenario_without() {
	echo "$1" >/sys/module/privacy/parameters/without && "scenario_$2" "${@:3}"
}
