#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# libpfm4, which has event tables of its own, on our kernel and against our tables.

load ../lib/common
load ../lib/guest
load ../lib/tables

setup_file() {
	local usr
	usr=$("$PROJECT/tests/lib/fetch-libpfm")/usr
	export FILES=$BATS_FILE_TMPDIR/pfm-events
	gcc -Wall -Wextra -Werror -isystem "$usr/include" -o "$FILES" "$PROJECT/tests/guest/pfm-events.c" "$usr"/lib/*/libpfm.a
	boot zen4 pfm_events CPU=genoa SOCKETS=1 CCXS=1 CORES=1
	boot zen5 pfm_events CPU=turin SOCKETS=1 CCXS=1 CORES=1
}

@test "every event of libpfm4 opens, on the core and on the L3" {
	for zen in zen4 zen5; do
		result $zen pfm_events
		((status == 0))
		never_says ' refused$'
		in_range "$(grep -c "_$zen .* opened$" <<<"$output")" 300 999
	done
	says '_zen5_l3 .* opened$'
}
