#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu.ko on the tree's stock kernel, beside its own uncore driver.

load ../lib/common
load ../lib/guest
load ../lib/cures
load ../lib/kmod
load ../lib/monitor
load ../lib/trees

# As if perf refused each PMU of the uncore driver.
prepare_refused_module() {
	(
		BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR use_project_copy
		sed -i 's/err = perf_pmu_register(.*/err = -ENOMEM;/' "$PROJECT/$AMD/zen/uncore/pmus.c"
		BUILD=$BATS_FILE_TMPDIR/refused prepare_module
	)
	mv "$BATS_FILE_TMPDIR"/refused{/zenpmu,}.ko
	FILES+=:$BATS_FILE_TMPDIR/refused.ko
}

setup_file() {
	prepare_scenarios
	prepare_module
	boot_stock zen3 'load_module clock_files a11' CPU=zen3 SMN=0x5
	if stock_has_umcs; then
		boot_stock life module_life CPU=zen5
		return
	fi
	prepare_refused_module
	boot_stock life 'doctor:stock module_life refused_by_perf load_module doctor forwarded verify_all monitor foreign_write:0:0 past_the_top:500 suspend' CPU=zen5
	boot_stock nodes 'load_module a11 rates umc_groups_migrate owner_leaves node_leaves' CPU=zen5 SOCKETS=2 CCXS=2 NODE_MIB=256
	FILES+=:$PROJECT/scripts/lib/live.sh boot_stock away 'guarded load_module umcs_across_suspend node_pauses' SOCKETS=2 CORES=2 NODE_MIB=256
	boot_stock race 'load_module racing_module:10' CORES=2 ICOUNT_SHIFT=6 TIMEOUT=1800
	boot_stock hidden 'module_refuses doctor monitor' PMU=hidden
	prepare_module SERIES=on
	boot series module_refuses
}

needs_a_stock_kernel_without_umcs() {
	! stock_has_umcs || skip "this tree has its own UMC driver"
}

# The series cures this deadlock, so only a stock kernel needs the driver's pause. A deadlock also keeps the guest
# from powering off, so the boot is a part of the test.
@test "a software event may be opened while the module removes its PMUs" {
	needs_a_stock_kernel_without_umcs
	prepare_module
	boot_stock software 'load_module software_open' CORES=2 UMC_MASK=0xf TIMEOUT=120
	result software software_open
	says '^OK$'
}

@test "what the kernel lacks comes with insmod, and goes with rmmod" {
	lacks=()
	stock_has_ref_cycles || lacks+=(ref-cycles)
	stock_has_umcs || lacks+=(umcs)
	module_adds life "${lacks[@]}"
}

@test "ref-cycles works in every use, and an open event outlives the module" {
	needs_a_stock_kernel_without_umcs
	result life forwarded
	near "$(value ref-cycles)" "$(value r100000120)"
	# The load takes 40 ms of a 1 GHz clock.
	for use in cpu user unloaded_ref-cycles; do in_range "$(value $use)" 40000000 60000000; done
	# A perf that is too old for list-umc takes that form only for an event that sysfs lists.
	! has_feature list-umc || in_range "$(value cpu/ref-cycles/)" 40000000 60000000
	in_range "$(value samples)" 39 50
}

@test "the verifier passes what the module gives, and skips what needs the series" {
	needs_a_stock_kernel_without_umcs
	verdicts life verify_all 'A1:PASS A2:SKIP A3:SKIP A4:SKIP A5:SKIP A6:SKIP A7:SKIP A8:SKIP A9:SKIP A10:SKIP A11:PASS A12:PASS A13:SKIP A14:SKIP A15:SKIP A16:PASS A17:SKIP A18:SKIP'
	says '^A15 .*machine busy: other programs make'
	says '^Kernel: .*with zenpmu.ko'
	says '^A2 +SKIP .*(needs the series|no IBS driver for Linux 6.1)'
	says '^A10 +SKIP .*needs the series'
}

@test "the UMCs count beside the stock PMUs, through foreign writes, wraps, suspend and hotplug" {
	needs_a_stock_kernel_without_umcs
	result life monitor
	shows_about umc 1 read_mb_per_s '400 * 64 * 1.05'
	shows_about ccx 0 l3_latency_ns 90
	for scenario in foreign_write:0:0 suspend; do
		result life $scenario
		near "$(value amd_umc_0/event=0/@0)" 2400 2
	done
	result life past_the_top:500
	near "$(value amd_umc_0/event=0xff/@0)" 100000000
	verdicts nodes a11 A11:PASS
	result nodes rates
	near "$(value amd_umc_3/event=0/@2)" 2760
	result nodes owner_leaves
	near "$(value amd_umc_2/event=0xff/@2)" 110000000 2
	result nodes node_leaves
	near "$(value amd_umc_2/event=0/@3)" 2640
}

@test "every group of a UMC moves to another CPU, and outlasts a suspend, also without the series' cure" {
	needs_a_stock_kernel_without_umcs
	is_right nodes umc_groups_migrate
	second_node_comes_back away
}

@test "where unloading may hang the kernel, rmmod and the scripts refuse unless they are told" {
	needs_a_stock_kernel_without_umcs
	result away guarded
	if [[ $TEST_VERSION == 6.6.* ]] && ((${TEST_VERSION##*.} >= 83)); then
		[[ $(value rmmod) == gone && $(value scripts) == gone ]]
	else
		[[ $(value rmmod) == loaded && $(value scripts) == loaded && $(value in_use) == N ]]
		says 'stays loaded, since removing a PMU may hang this kernel'
	fi
	[[ $(value override) == gone ]]
}

@test "it does not say that it has added PMUs which perf has refused" {
	needs_a_stock_kernel_without_umcs
	result life refused_by_perf
	says 'not adding the memory controller PMUs: their driver has failed to start'
}

# An oops would have failed the boot.
@test "opens may race with load and unload" {
	needs_a_stock_kernel_without_umcs
	result race racing_module:10
	[[ $(value rounds) == 10 ]]
	in_range "$(value amd_umc_1_opened)" 5 10000000
}

@test "it says why it adds nothing in a guest without PMUs, and on a kernel with the series" {
	needs_a_stock_kernel_without_umcs
	result hidden module_refuses
	says 'not adding ref-cycles: there is no core PMU'
	says 'not adding the memory controller PMUs: this machine shows none'
	result series module_refuses
	says 'not adding ref-cycles: this kernel has the series'
	says 'not adding the memory controller PMUs: this kernel has the series'
}

@test "doctor leads from a stock kernel to the module, and from there to our perf and the series" {
	needs_a_stock_kernel_without_umcs
	result life doctor:stock
	doctor_says {ref_cycles,memory_controllers}=our-module {monitor,uncore,ibs}=works has_module=false has_series=false 'faults=.*energy-wrap.*'
	result life doctor
	doctor_says {ref_cycles,memory_controllers}=works named_events=our-perf ibs_filters=series has_module=true
}

@test "doctor blames the hypervisor for a hidden PMU, and stat fails in one line" {
	needs_a_stock_kernel_without_umcs
	result hidden doctor
	doctor_says {own_programs,ref_cycles,named_events,monitor,uncore,memory_controllers,ibs,ibs_filters}=hypervisor
	result hidden monitor
	((status == 1))
	says "^zenpmu: nothing can be counted .*'zenpmu doctor'$"
}

@test "on Zen 3 it gives the memory clocks" {
	result zen3 clock_files
	[[ $(value node0_channel2/configured_khz) == 1800000 ]]
	verdicts zen3 a11 A11:PASS
	says '2 memory channels, each with a clock'
}

@test "where it does not compile, DKMS's command gives a module that does nothing" {
	root=$(SERIES=off "$PROJECT/tests/lib/build-kernel")
	zenpmu kmod-rpm
	cd "$BATS_TEST_TMPDIR"
	rpm2cpio "$BUILD"/kmod/zenpmu-dkms-*.rpm | cpio --quiet -id
	cd usr/src/zenpmu-*
	command=$(kernel_source_dir=$(echo "$root"/usr/src/kernels/*) bash -c '. ./dkms.conf && echo "${MAKE[0]}"')
	echo '#error a later kernel' >>ref-cycles.c
	sh -c "$command"
	run -0 strings zenpmu.ko
	says 'adding nothing: it did not build'
	never_says perf_pmu_register
}

@test "the RPM for hosts without a compiler has the module of that kernel" {
	root=$(SERIES=off "$PROJECT/tests/lib/build-kernel")
	zenpmu kmod-rpm KDIR="$(echo "$root"/usr/src/kernels/*)"
	release=$(basename "$root"/lib/modules/*)
	cd "$BATS_TEST_TMPDIR"
	rpm2cpio "$BUILD"/kmod/kmod-zenpmu-*.rpm | cpio --quiet -id
	[[ $(/sbin/modinfo -F vermagic "lib/modules/$release/extra/zenpmu/zenpmu.ko") == "$release "* ]]
}
