#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The list of mainline's later changes, on a fixture history.

load ../lib/common
load ../lib/trees
load ../lib/history

MAP=tools/perf/pmu-events/arch/x86/mapfile.csv

# change PATH LINE SUBJECT
change() {
	echo "$2" >>"$tree/$1"
	commit_all "$3"
}

changes() {
	env KERNEL="$tree" "$@" "$PROJECT/scripts/mainline-changes"
}

setup() {
	tree=$BATS_TEST_TMPDIR/linux
	git init -q "$tree"
	while read -r _ path _; do install -Dm644 /dev/null "$tree/$path"; done < <(grep '^[a-z].*/' "$PROJECT/patches/mainline")
	release 7 2 0
	release 7 3 0 -rc1
	change "$AMD/ibs.c" a 'Before the reference'
	release 7 3 0
}

@test "later changes to our files and fixes to our equivalents are listed, and nothing else" {
	run -0 changes
	says ': 0 commits to review'
	change "$AMD/ibs.c" b $'Mend the period\n\nFixes: 598bdf4fefff ("One of ours")'
	change "$AMD/power.c" a 'Another driver'
	change $MAP GenuineIntel-6-FF 'Another maker'
	change $MAP AuthenticAMD-27-0 'Map a new family'
	release 7 4 0 -rc1
	change elsewhere.c a $'Mend it from afar\n\nFixes: 68cdf1e6e8f2 ("One of ours")'
	change elsewhere.c b $'Another fix\n\nFixes: 0123456789ab ("Not ours")'
	run -0 changes
	says '^Mainline from Linux 7.3.0 .*: 3 commits to review'
	diff <(sed -E '1d; /^$/d; s/^  \S+ \S+ /  /' <<<"$output") - <<-EOF
		ibs: $AMD/ibs.c
		  Mend the period
		table-models: $MAP
		  Map a new family
		Fixes to what patches/core/event-map.patch names
		  Mend it from afar
		Fixes to what patches/ibs/period.patch names
		  Mend the period
	EOF
	run -0 changes SINCE=v7.2 REF=HEAD~7
	says ': 1 commits'
	says 'Before the reference'
}

@test "a file that has moved is an error, since its changes would be missed" {
	git -C "$tree" mv "$AMD"/{uncore,fabric}.c
	commit_all 'Rename the driver'
	run -1 changes
	says 'Rename the driver'
	says "^  - $AMD/uncore.c"
}

@test "a history without the reference release is refused" {
	run -1 changes REF=HEAD~
	says 'does not come from Linux 7.3.0'
	run -1 changes SINCE=yesterday
	says 'SINCE= takes a version'
}
