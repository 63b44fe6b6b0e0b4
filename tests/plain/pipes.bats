#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The linter of pipelines. In its inputs, @ stands for a pipe, or it would refuse this file.

load ../lib/common

# lint STATUS LINE...
lint() {
	printf '%s\n' "${@:2}" | tr @ '|' >"$BATS_TEST_TMPDIR/script"
	run "$1" "$PROJECT/scripts/lint-pipes" "$BATS_TEST_TMPDIR/script"
}

@test "each reader that can end early is refused, also on the next line" {
	for reader in 'grep -q x' 'grep -vxqF x' "grep -e 'a;b' -m1" 'LC_ALL=C grep --quiet x' '(! grep -l x)' 'head -n 1' \
		'sed 2q' "sed -n '/x/{p;q}'" "awk '/x/ { print; exit }'" 'read -r x'; do
		lint -1 "list @ $reader"
		says 'script:1: '
		lint -1 true 'list @' "	$reader"
		says 'script:2: '
	done
}

@test "readers that reach the end, and exceptions with a reason, pass" {
	lint -0 'list @ grep -c x' 'list @@ grep -q x file' 'list @ sed -n 1p' "list @ sed 's/a/q/'" 'list @ tail -n 1' \
		"list @ awk '{ n++ } END { exit !n }'" 'list @ grep x && test -l y' '# Ends early: on purpose.' 'list @ head'
}

@test "disarming finds its entry in a list of any length" {
	# shellcheck disable=SC2016 # the inner shell's
	run -0 bash -c '. "$0/scripts/lib/common.sh" && . "$0/scripts/deploy/defaults.sh"
		grub_variable() { echo 1; }
		set_grub_variable() { echo "cleared $1"; }
		disarm {1..100000}' "$PROJECT"
	[[ $output == 'cleared next_entry' ]]
}
