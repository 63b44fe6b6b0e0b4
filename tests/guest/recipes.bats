#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Each command of docs/use/recipes.md, as a reader would type it, in order.

load ../lib/common
load ../lib/guest
load ../lib/ibs

# recipes_run ZEN: a comment such as "# Zen 4" keeps a command to that generation.
recipes_run() {
	local commands=$BATS_TEST_TMPDIR/commands
	needs_feature ibs
	awk -v zen="$1" '/^```/ { is_shell = $0 == "```sh"; next } is_shell && (!/# Zen/ || $0 ~ "# Zen.*" zen)' \
		"$PROJECT/docs/use/recipes.md" | sed '/stat -G/!s/sleep 10/sleep 1/; s/zenpmu-verify$/& A1/' >"$commands"
	FILES=$commands boot recipes 'steady_rate recipes' CPU="zen$1" SOCKETS=2
	result recipes recipes
	never_says '^failed|not (counted|supported)|refused|no-pmu|denied'
	(($(grep -c '^ran ' <<<"$output") == $(wc -l <"$commands")))
}

# answer TEXT: makes $output that of the first command that has the text.
answer() {
	result recipes recipes >/dev/null
	output=$(text=$1 awk '/^ran / { is_it = !seen && index($0, ENVIRON["text"]); seen += is_it; next } is_it' <<<"$output")
	echo "$1: $output"
}

# first_row_says REGEX: of a table of zenpmu ibs.
first_row_says() {
	output=$(grep -m1 -E '^ +[0-9]+ +[0-9.]+%' <<<"$output") says "$1"
}

count_of() {
	awk -v event="$1" '$2 == event { gsub(/,/, ""); print $1 }' <<<"$output"
}

finds_the_hog() {
	answer '--by workload'
	first_row_says ' [6-9][0-9]\.[0-9]+% +db.service +load_chase$'
}

@test "every recipe runs on Zen 5, and finds what its load is known to do" {
	recipes_run 5
	answer 'profile -o before'
	says '^Verdict: .* waiting for memory'
	answer 'zenpmu diff'
	says '^Verdict:  CPU time '
	answer '--show topdown --'
	says '^all .* >62\.0'
	says '^all .* >43\.4'
	says '^  zenpmu ibs record -a -- ./server; zenpmu ibs --by sym,data --latency DcMissLat$'
	answer 'PipelineL1'
	says ' 62\.0 %(slots)? +backend_bound'
	answer 'zenpmu stat -n 1'
	says '^ +1 +0 +2520\.0 +26880 +13440 '
	answer '--by sym,data'
	first_row_says 'load_chase +\[anon\]$'
	answer --sharing
	says '^No load found'
	answer '--latency DcMissLat --where'
	says 'cycles: mean .* min (129|1[3-9][0-9]|2[0-9][0-9]),'
	answer '--sort memory'
	output=$(grep -m1 '[a-z]\.service$' <<<"$output") says ' db.service$'
	answer '-G db.service'
	says '^  zenpmu ibs record -G db.service -- sleep 10; '
	finds_the_hog
	answer '--show fabric'
	says '^Lnk Skt'
	answer '--count RmtNode'
	first_row_says ' (9[0-9]|100)\.[0-9]+%  1$'
	answer 'cycles,ref-cycles --'
	near $((1000 * $(count_of cycles) / $(count_of ref-cycles))) 1500
	answer 'instructions:u'
	near $(($(count_of cycles:u) / 3)) "$(count_of instructions:u)"
}

@test "every recipe runs on Zen 4 and 6" {
	[[ ${CONFIG:-} == guest-server ]] || skip "make test-full runs this"
	recipes_run 4
	recipes_run 6
	finds_the_hog
}
