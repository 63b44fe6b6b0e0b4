#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# How often zenpmu diff is right, on runs whose work differs by chance.

load ../lib/common
load ../lib/guest

@test "of 20 pairs each, diff finds a regression of 10% in at least 19, and one between equal programs in at most 1" {
	export FILES=$BATS_TEST_TMPDIR/causes
	gcc -O1 -g -fno-omit-frame-pointer -Wall -Wextra -Werror -pthread -o "$FILES" "$PROJECT/tests/guest/causes.c"
	boot pairs 'steady_rate diff_pairs:20' CPU=zen5 TIMEOUT=1800
	result pairs diff_pairs:20
	echo "# $(sort <<<"$output" | uniq -c | paste -sd,)" >&3
	in_range "$(grep -c '^slower 3' <<<"$output")" 19 20
	in_range "$(grep -c '^equal 0' <<<"$output")" 19 20
}
