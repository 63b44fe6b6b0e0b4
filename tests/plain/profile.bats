#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu profile and zenpmu diff, on made-up recordings and on a stored profile, under ASan and UBSan.

load ../lib/common
load ../lib/ibs-names
load ../lib/monitor
load ../lib/profile

STORED=$PROJECT/tests/released/profile.json

setup_file() {
	BUILD=$BUILD/sanitized CFLAGS="-O1 -g $SANITIZERS" "$PROJECT/scripts/tools"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	BUILD+=/sanitized
	export HOME=$PWD ASAN_OPTIONS=exitcode=99
}

# compare ARGUMENT...: leaves the output on one line.
compare() {
	run "$BUILD/zenpmu" diff "$@"
	echo "$output"
	output=$(paste -sd' ' <<<"$output" | tr -s ' ')
}

page_data() {
	sed -n 's,^<script type="application/json" id="data">\(.*\)</script>$,\1,p' "$1"
}

# changed FILE JQ_FILTER: the stored profile, changed.
changed() {
	jq "$2" "$STORED" >"$1"
}

@test "a recording gives functions, sources and stacks, and its verdict claims nothing that was not counted" {
	run -0 named_profile one parse=300 miss_lookup=100
	says '^Verdict: +Without the core.s counters, only the place is known: 75% '
	says '^ 25\.0% \+-4\.2 +100% +- +-  miss_lookup$'
	jq -e '.version == 1 and .sources == [{name: "DRAM of its own NUMA node", samples: 100, share: 1, mean_cycles: 300, p50_cycles: 300, p99_cycles: 300}]
		and (.flame | [.frames[] as [$caller, $name, $cost, $wait] | [.names[$name], $cost, $wait]][1:])
		== [["main_[j]", 0, 0], ["parse_[j]", 300000, 0], ["miss_lookup_[j]", 100000, 1]]' one/profile.json
	[[ $(page_data one/report.html | jq -c .) == "$(jq -c . one/profile.json)" ]]
	jq -e '.evidence.contended.total == 0' one/profile.json
	sed -i '1a config 0x80000' case
	"$PERFDATA" case -o ops.data
	run -0 "$BUILD/zenpmu" profile --from ops.data
	says '75% of the ops'
	run -0 named_profile few parse=30
	says 'only 30 samples, which is too few'
}

@test "an earlier profile is never overwritten, and a failed one leaves nothing" {
	named_profile one parse=300
	cp -r one copy
	run -1 "$BUILD/zenpmu" profile --from perf.data -o one
	says 'has a profile or a recording already'
	diff -r one copy
	for _ in 1 2 3; do "$BUILD/zenpmu" profile --from perf.data; done
	[[ $(echo profile-*/report.html | wc -w) == 3 ]]
	run -1 "$BUILD/zenpmu" profile --from one/profile.json -o two
	[[ ! -e two ]]
}

@test "wrong options are refused before anything runs" {
	for arguments in '' '-a true' '-a -p 1' '--seconds 0 -a' '--seconds 1s -a' '--repeat 51 true' '--from x --repeat 2' '-F 0 true'; do
		# shellcheck disable=SC2086 # several words
		run -2 "$BUILD/zenpmu" profile -o made $arguments
	done
	[[ ! -e made ]]
	for arguments in a 'a b c' '--work 1 a b' '--work 0,1 a b' '--work 1,nan a b' '--fail-above -1 a b'; do
		# shellcheck disable=SC2086 # several words
		run -2 "$BUILD/zenpmu" diff $arguments
	done
}

@test "names stay text in both pages, and long ones stay apart within 40 lines" {
	long=$(printf 'é%.0s' {1..300})
	run -0 named_profile one "$HOSTILE=300" $'\e[2J\xff=200' "${long}a=100" "${long}b=50"
	in_range ${#lines[@]} 5 40
	[[ $output != *$'\e'* ]]
	named_profile two "$HOSTILE=900"
	compare one two
	for page in one/report.html two/diff.html; do
		[[ $(page_data $page) != *'<'* && $(grep -c '</script>' $page) == 2 ]]
		page_data $page | jq -e --arg name "$HOSTILE" '.functions | length == 4 and .[0].name == $name'
	done
}

@test "diff goes by absolute cost, so a function that grows does not lower the others, and it shows what vanished" {
	named_profile one parse=4000 lookup=4000 cache=2000
	named_profile two parse=4000 lookup=9000
	compare one two --fail-above 20%
	((status == 3))
	says 'rose by 30\.0% .* Where: lookup adds 5\.00 Mcycles'
	says ' 2\.00 Mcycles 0 -2\.00 Mcycles .* cache '
	never_says parse
	page_data two/diff.html | jq -e '.flame | [.frames[] as [$caller, $name, $before, $after] | [.names[$name], $before, $after]] | any(. == ["cache_[j]", 2000000, 0])'
	for arguments in 'one two --fail-above 31' 'two one --fail-above 0' 'one one --fail-above 0' 'one two --work 100,130 --fail-above 0'; do
		# shellcheck disable=SC2086 # several words
		compare $arguments
		((status == 0))
	done
	says 'per unit of work\. That is .0\.0%, and within the noise'
}

@test "the test of a difference errs in one pair of a hundred, and finds 10% in 19 of 20 with five runs" {
	gcc -O2 -Wall -Wextra -Werror -I"$PROJECT/tools/zenpmu" -o noise "$PROJECT"/{tests,tools/zenpmu}/profile/noise.c -lm
	./noise "${SEED:-1}" >rates
	cat rates
	while read -r runs steady unsteady slower; do
		in_range "$steady" 0 70
		[[ $runs == 1,1 ]] || in_range "$unsteady" 2 70
		[[ $runs != @(5,5|10,10) ]] || in_range "$slower" 1900 2000
	done <rates
}

@test "diff names the loss that has grown, the clock, or time off the CPUs" {
	slower='.runs[] |= (.cost *= 2 | .elapsed_s *= 2) | .functions[].costs[] *= 2 | .figures[].error = 0'
	changed memory "$slower"' | .figures |= (.ipc.value /= 2 | .backend_memory_percent.value |= . / 2 + 50
		| (.backend_core_percent, .frontend_bound_percent, .smt_contention_percent).value /= 2)'
	changed clock "$slower | .figures.busy_mhz.value /= 2"
	changed sleeps '.runs[].elapsed_s *= 2'
	compare "$STORED" memory
	says 'Where: count_up \(causes\.c:[0-9]+\) adds .* Why: It spends more time waiting for memory'
	compare "$STORED" clock
	says "Why: The cores' clock is 50% lower"
	compare --fail-above 50 "$STORED" sleeps
	((status == 3))
	says 'within the noise .* Elapsed time rose by 100\.0%.* the time that it does not run'
}

@test "services are compared per second, and a different host or way of sampling is warned of" {
	changed short '.scope.kind = "process"'
	changed long '.scope.kind = "process" | .runs[] |= (.cost *= 3 | .elapsed_s *= 3) | .functions[].costs[] *= 3'
	compare short long
	says 'per second\. That is .0\.0%'
	never_says differs
	changed other '.host.processor = "\u001b[2J" | .sampling.event = "clock"'
	compare "$STORED" other
	says 'The processor differs: .* The sampled event differs: "ibs" before, and "clock" after'
	[[ $output != *$'\e'* ]]
}

@test "a profile as users save it compares the same, and a damaged or foreign one gets its cause" {
	gzip <"$STORED" >packed.gz
	{ printf '\xef\xbb\xbf' && jq . "$STORED" | sed 's/$/\r/' && echo; } >windows.json
	for file in packed.gz windows.json; do
		compare "$STORED" $file
		says 'That is .0\.0%'
	done
	head -c 900 "$STORED" >short
	mkdir empty
	changed later '.version = 2'
	changed stacks '.flame.frames[0][0] = 5'
	changed costs '.functions[0].costs = []'
	changed cycles '.sampling.cost_unit = "cycles"'
	for pair in short=damaged empty='No such file' later='has format 2' stacks='its stacks make' costs='its functions make' \
		cycles='cannot be compared' "$PROJECT/tests/released/manifest.json=is not what"; do
		compare "$STORED" "${pair%=*}"
		((status == 1))
		says "${pair#*=}"
	done
	compare -o windows.json "$STORED" windows.json
	says 'will not replace'
}

@test "seeded damage to a profile's members ends in an answer or an error" {
	mapfile -t paths < <(jq -c 'del(.functions[2:], .flame.frames[3:], .flame.names[3:], .timeline, .contended_lines) | paths' "$STORED")
	values=(null -1 0 1e29 '"\u0000"' '"x"' '[]' '{}')
	RANDOM=${SEED:-1}
	for _ in {1..40}; do
		changed damaged "setpath(${paths[RANDOM % ${#paths[@]}]}; ${values[RANDOM % 8]})"
		for order in "$STORED damaged" "damaged $STORED"; do
			# shellcheck disable=SC2086 # two words
			run "$BUILD/zenpmu" diff -o page.html $order
			((status <= 1))
		done
	done
}
