#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The model against Debian's unmodified mainline kernel, and our kernel against that one.

load ../lib/common
load ../lib/guest

setup_file() {
	mainline=$("$PROJECT/tests/lib/fetch-mainline")
	boot mainline 'a1 event_files known_load sampling' IMAGE="$mainline/vmlinuz"
	boot ours event_files
}

@test "mainline passes A1 on the model, and counts and samples the known load" {
	result mainline a1
	says '^Kernel: +7\.'
	says '^A1 +PASS'
	result mainline known_load
	near "$(value ref-cycles:u)" 40000000 2
	result mainline sampling
	in_range "$(value samples)" 199 203
}

@test "our generic events equal mainline's" {
	result mainline event_files
	expect=$output
	result ours event_files
	[[ $output == "$expect" ]]
}
