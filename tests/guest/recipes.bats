#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Each command of docs/use/recipes.md, as a reader would type it, in order.

load ../lib/common
load ../lib/guest
load ../lib/ibs

# recipes_run ZEN: a comment such as "# Zen 4" keeps a command to that generation.
recipes_run() {
	local commands=$BATS_TEST_TMPDIR/commands
	needs_ibs_driver
	awk -v zen="$1" '/^```/ { is_shell = $0 == "```sh"; next } is_shell && (!/# Zen/ || $0 ~ "# Zen.*" zen)' \
		"$PROJECT/docs/use/recipes.md" | sed 's/sleep 10/sleep 1/; s/zenpmu-verify$/& A1/' >"$commands"
	FILES=$commands boot recipes 'steady_rate recipes' CPU="zen$1" SOCKETS=2
	result recipes recipes
	never_says '^failed|not (counted|supported)|refused|no-pmu|denied'
	(($(grep -c '^ran ' <<<"$output") == $(wc -l <"$commands")))
}

@test "every recipe runs on Zen 5, and shows what its page says" {
	recipes_run 5
	says '^all .* >62\.0'
	says '/system.slice/db.service$'
	says 'load_chase +\S+'
	says '^Lnk Skt'
}

@test "every recipe runs on Zen 4 and 6" {
	[[ ${CONFIG:-} == guest-server ]] || skip "make test-full runs this"
	recipes_run 4
	recipes_run 6
	# perf names cgroups only on a kernel with CONFIG_FHANDLE.
	says '% +[0-9]+ +/system.slice/db.service'
}
