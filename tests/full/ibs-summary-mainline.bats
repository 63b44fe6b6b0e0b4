#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu ibs on what mainline's perf records, on the emulator.

load ../lib/common
load ../lib/guest
load ../lib/ibs
load ../lib/ibs-summary

setup_file() {
	gets ibs || return 0
	local mainline
	mainline=$("$PROJECT/tests/lib/fetch-mainline-perf")
	tar -cf "$BATS_FILE_TMPDIR/mainline.tar" -C "$mainline" .
	FILES=$BATS_FILE_TMPDIR/mainline.tar boot recordings "steady_rate unpack_mainline
		$(echo recording:mainline_perf:{plain,piped,compressed,events:fields,group,threads:compressed})" CPU=zen6 NODE_MIB=1536
}

setup() {
	needs_feature ibs
}

@test "the counts equal mainline's for its files and directories" {
	for form in plain events:fields group threads:compressed; do
		agrees recording:mainline_perf:$form 20
	done
}

@test "the counts equal mainline's for its newer kind of compressed record" {
	agrees recording:mainline_perf:compressed 20
	says 'COMPRESSED2 events: +[1-9]'
}

# Its dump of a pipe has no IBS lines to compare with.
@test "mainline's pipe gives every sample, and the capabilities" {
	result recordings recording:mainline_perf:piped
	((status == 0))
	samples=$(awk '/SAMPLE events/ { print $3; exit }' <<<"$output")
	in_range "$samples" 20 100000
	says "^1,ibs_op,,samples,,,$samples$"
	says '^1,ibs_op,DcPageSize,count,'
}
