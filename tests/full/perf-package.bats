#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The zenpmu-perf of 'make perf-deb' on the tree's stock kernel, without the module and then with it.

load ../lib/common
load ../lib/guest
load ../lib/kmod

setup_file() {
	prepare_scenarios
	prepare_module
	zenpmu perf-deb PERF_BUILD=lean
	dpkg-deb --fsys-tarfile "$BUILD"/perf-packages/*.deb >"$BATS_FILE_TMPDIR/perf.tar"
	FILES+=:$BATS_FILE_TMPDIR/perf.tar
	boot_stock zen5 'steady_rate packaged_perf backend_bound decoded_ops ibs_self_tests load_module ref_cycles bandwidth verify_all' CPU=zen5
	boot_stock zen6 'packaged_perf backend_bound stall_counts' CPU=zen6
}

@test "the named events and metrics of Zen 5 and 6 count without the module" {
	for zen in zen5 zen6; do
		result $zen backend_bound
		[[ $(value percent) == 62 ]]
	done
	result zen6 stall_counts
	near "$(value fp_nsq_read_stalls.k_prf:u)" 2300000
}

@test "it records and decodes the stock driver's IBS samples, and fails no self-test" {
	result zen5 decoded_ops
	in_range "$(value decoded)" 100 100000
	result zen5 ibs_self_tests
	says 'AMD IBS'
	never_says FAILED
}

@test "with the module, it also counts ref-cycles and the memory controllers by name" {
	result zen5 ref_cycles
	in_range "$(value ref-cycles:u)" 1000000 1000000000
	result zen5 bandwidth
	near "$(value mb_per_s)" $((1230 * 64))
	result zen5 verify_all
	never_says FAIL
	says '^A10 +PASS'
}
