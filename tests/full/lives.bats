#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# More and longer seeded random sequences than make test has time for.

load ../lib/common

@test "whatever git operations come between, the answer depends on content alone" {
	load ../lib/trees
	load ../lib/git-life
	for seed in 2 3 4; do
		tree=$BATS_TEST_TMPDIR/linux-$seed
		real_tree "$tree"
		put_under_git "$tree"
		random_git_life $seed 15
	done
}

@test "whatever happens between the steps of an install, the server comes back" {
	load ../lib/server
	load ../lib/server-life
	for kind in rpm deb; do
		build_server $kind
		for seed in 3 4 5 6; do random_life $kind $seed 20; done
	done
}
