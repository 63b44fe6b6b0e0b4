#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu ibs on what perf record really writes, on the emulator.

load ../lib/common
load ../lib/guest
load ../lib/ibs
load ../lib/ibs-summary

setup_file() {
	gets ibs || return 0
	FILES=/usr/bin/perf boot recordings "steady_rate context without_raw
		$(echo recording:perf:{plain,piped,compressed,events:fields,group,threads:compressed})
		$(echo recording:debian_perf:{events:fields,piped:compressed})" CPU=zen6
}

setup() {
	needs_feature ibs
}

@test "the counts equal perf's for a file, a pipe and a directory" {
	agrees recording:perf:plain 20
	says '^1,ibs_op,DcPageSize,count,'
	agrees recording:perf:piped 20
	agrees recording:perf:threads:compressed 20
}

@test "the counts equal perf's for a compressed file" {
	agrees recording:perf:compressed 20
	says 'COMPRESSED events: +[1-9]'
}

@test "the counts equal perf's with several events, call chains and counter values" {
	agrees recording:perf:events:fields 20
	says '^1,ibs_fetch,,samples,,,[1-9]'
	agrees recording:perf:group 20
}

@test "the counts equal perf's for recordings by Debian's perf" {
	agrees recording:debian_perf:events:fields 20
	agrees recording:debian_perf:piped:compressed 20
}

@test "rows have the task, CPU, time and period that perf script gives" {
	result recordings context
	expect=$(tr -d '.:[]' <<<"$output" | tr / ' ' |
		awk '$1 == "perf" { printf "1,ibs_op,%d,%d,%d,%.0f,%d\n", $2, $3, $4, $5, $6 }' | sort)
	in_range "$(wc -l <<<"$expect")" 10 100000
	diff <(echo "$expect") <(grep '^1,' <<<"$output" | sort)
}

@test "a recording without --raw-samples is named as such" {
	result recordings without_raw
	((status == 1))
	says 'has no raw samples: record with --raw-samples'
}
