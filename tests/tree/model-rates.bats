#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The model's rates, compiled on the host, against every table of the patched tree.

load ../lib/common
load ../lib/trees
load ../lib/tables

CYCLES=3000000000

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gcc -Wall -Wextra -Werror -o rates "$PROJECT"/{tests/model/rates.c,tools/zen-model/event{s,-numbers}.c}
	real_tree "$PWD/linux"
	zenpmu apply KERNEL="$PWD/linux"
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
}

# encodings GENERATION: each one once, as the program reads them.
encodings() {
	jq -r '.[] | select(.EventName) | [{DFPMC: 1, L3PMC: 2, UMCPMC: 3}[.Unit // ""] // 0,
		.EventCode // 0, .UMask // .RdWrMask // 0] | @tsv' "linux/$TABLES/amdzen$1"/*.json |
		while read -r pmu number umask; do echo "$pmu $1 $((number)) $((umask)) 0 0"; done | sort -u
}

@test "every event of every table counts, at a rate that no other event of its PMU has" {
	for table in "linux/$TABLES"/amdzen[1-6]; do
		[[ -e $table/recommended.json ]] || continue
		encodings "${table: -1}" >events
		paste events <(./rates <events) >rated
		in_range "$(wc -l <rated)" 100 1000
		awk '!$7 || seen[$1, $7] { print "silent or alike:", $0, "|", seen[$1, $7]; bad = 1 } { seen[$1, $7] = $0 } END { exit bad }' rated
	done
}

@test "an event number that a generation lacks counts nothing" {
	[[ $(./rates <<<$'0 3 0x120 1 0 0\n0 5 0x13 2 0 0\n0 6 0x20 1 0 0' | xargs) == '0 0 0' ]]
}

@test "over all cmasks the cycles add up to the event's count, and inv counts the other cycles" {
	while read -r _ zen number umask _; do
		for cmask in {0..9}; do printf '%s\n' "0 $zen $number $umask $cmask "{0,1}; done
	done < <(encodings 5 | grep '^0 ') | ./rates | xargs -n 20 >rated
	in_range "$(wc -l <rated)" 100 1000
	awk -v cycles=$CYCLES '{ sum = 0; for (i = 3; i < NF; i += 2) { sum += $i; if ($i + $(i + 1) != cycles) exit 1 } }
		sum != $1 { print; exit 1 }' rated
}
