#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu profile on loads that are slow for one known reason each.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest
load ../lib/ibs

setup_file() {
	export FILES=$BATS_FILE_TMPDIR/causes
	gcc -O1 -g -fno-omit-frame-pointer -Wall -Wextra -Werror -pthread -o "$FILES" "$PROJECT/tests/guest/causes.c"
	boot hidden 'profile:lookup profile_ends' CPU=zen5 PMU=hidden
	gets ibs || return 0
	boot quiet "steady_rate $(echo profile:{healthy,lookup,scatter,count_up,guess,sprawl,crowded,nap}) profile_remote profile_as_user
		profile_service profile_why profile_data:count_up" CPU=zen5 SOCKETS=2 CCXS=2 CORES=1 THREADS=1 MODEL=other-traffic=off,sharing=on
	boot saturated 'steady_rate profile:lookup' CPU=zen5
}

# finds BOOT SCENARIO CAUSE FUNCTION: and no other cause, in at most 40 lines.
finds() {
	[[ $1 == hidden ]] || needs_feature ibs
	result "$1" "$2"
	((status == 0))
	says "^found $3 $4 causes\.c:[0-9]+$"
	# No part of a run is without its samples.
	[[ $2 != *@(healthy|guess|user) ]] || in_range "$(awk '/^Time:/ { printf "%d", 1000 * $(NF - 3) / $2 }' <<<"$output")" 3600 4400
	in_range "$(grep -cvE '^(found|zenpmu:)' <<<"$output")" 10 40
}

line_of() {
	grep -n -m1 -F "$1" "$PROJECT/tests/guest/causes.c" | cut -d: -f1
}

@test "cache misses are told from remote memory and from TLB misses, each with its function" {
	finds quiet profile:lookup cache-misses lookup
	says "^found .*:$(line_of 'at = *at;')$"
	finds quiet profile_remote remote-memory lookup
	finds quiet profile:scatter tlb-misses scatter
}

@test "false sharing is named, with its variable" {
	finds quiet profile:count_up false-sharing count_up
	says 'counters'
	result quiet profile_data:count_up >/dev/null
	jq -e '.contended_lines[0] | .data == "counters" and ([.accesses[].first_byte] | unique) == [0, 8]' <<<"$output"
}

@test "mispredicted branches, the front end and SMT each have their function" {
	finds quiet profile:guess mispredicted-branches guess
	finds quiet profile:sprawl front-end sprawl
	finds quiet profile:crowded smt crowded
}

@test "a program that mostly sleeps is called so, and a healthy one gets no cause" {
	finds quiet profile:nap not-running nap
	finds quiet profile:healthy none healthy
}

@test "the same misses are blamed on others where those saturate the memory" {
	finds saturated profile:lookup noisy-neighbour lookup
}

@test "an ordinary user gets the verdict for their own program, and hears what is not seen" {
	finds quiet profile_as_user cache-misses lookup
	says 'What the kernel does'
}

@test "a process and a unit are profiled without their neighbour, and the machine with it" {
	needs_feature ibs
	result quiet profile_service
	mapfile -t found < <(grep ^found <<<"$output")
	[[ ${found[0]} == 'found '*'mispredicted-branches guess '* && ${found[1]} == 'found '*'mispredicted-branches guess '* ]]
	[[ ${found[0]}${found[1]} != *front-end* && ${found[2]} == *front-end* && ${found[2]} == *mispredicted* ]]
}

@test "diff tells more work from slower work" {
	needs_feature ibs
	result quiet profile_why
	output=$(paste -sd' ' <<<"$output" | tr -s ' ')
	says 'CPU time rose by 3[0-9].* Where: lookup \(causes.c:[0-9]+\) adds .* Why: It runs [0-9]+% more instructions'
}

@test "without a PMU, the clock gives the time profile, and the summary says what was not seen" {
	finds hidden profile:lookup not-counted lookup
	says "^Not seen: Where the core's capacity goes: no such PMU"
	says 'IBS cannot be used here'
}

@test "the command's status is passed on, a signal keeps what there is, and nothing is left running" {
	result hidden profile_ends
	diff - <(grep -v Terminated <<<"$output") <<-EOF
		status 7 1 false false
		absent 127 nothing
		no-perf 1 nothing
		seconds 0 2 false true
		interrupt 130 1 true true
		attached 0 1 true true
		in-kernel 0 1 false false
		kernel
	EOF
}
