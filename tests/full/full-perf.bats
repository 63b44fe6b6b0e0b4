#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The package of a perf with all its parts, in a guest like a server.

load ../lib/common
load ../lib/guest

setup_file() {
	gets ibs-attr || return 0
	local library
	zenpmu rpm CONFIG=guest-server PERF_BUILD=full
	library=$(/usr/bin/python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')
	tar -chf "$BATS_FILE_TMPDIR/python.tar" "$library"/{*.py,encodings} 2>/dev/null
	FILES=$BATS_FILE_TMPDIR/python.tar boot full 'steady_rate bpf_counters python_script' \
		PACKAGES="$BUILD/packages" CPU=zen5 NODE_MIB=1024
}

setup() {
	needs_feature ibs-attr
}

@test "the manifest has perf's build options, and the package its manual pages" {
	jq -e '.perf_build_options | .bpf and .libpython and .libperl and .debuginfod' "$BUILD/packages/manifest.json"
	run -0 rpm -qlp "$BUILD"/packages/zenpmu-perf-*.rpm
	says 'man1/perf-stat.1zenpmu$'
	says 'man1/perf-amd-ibs.1zenpmu$'
}

@test "perf stat --bpf-counters counts what perf stat counts" {
	result full bpf_counters
	near "$(value bpf)" "$(value plain)" 10
}

@test "a Python script sees every sample" {
	result full python_script
	in_range "$(value python)" 200 2000
	[[ $(value python) == "$(value plain)" ]]
}
