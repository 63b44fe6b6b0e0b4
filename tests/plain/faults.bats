#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The list of faults keeps up with the code, and its runner's verdicts on a fixture project.
# shellcheck disable=SC2016

load ../lib/common

setup() {
	unset BOOTS FAULTS NO_CONTROL DRY_RUN
	export BUILD=$BATS_TEST_TMPDIR/build RUNS=$BATS_TEST_TMPDIR/runs
	mkdir -p "$BATS_TEST_TMPDIR/project/tests/plain"
	cd "$BATS_TEST_TMPDIR/project" || return
	(cd "$PROJECT" && cp -r --parents -t "$OLDPWD" VERSION scripts/lib tests/run tests/faults/run)
	printf '%s\t%s\t%s\n' plain/idle '^$' 'It is meant to.' >tests/skips
	printf '%s\n' '#!/bin/bash' 'sum=$((2 + 2))' 'unused=1' >program
	echo 'int main(void) { return 0; }' >program.c
	test_file sum '. ./program; ((sum == 4))'
}

# test_file NAME BODY [SETUP_FILE]: with one test, called "NAME holds".
test_file() {
	printf '%s\n' "setup_file() { echo $1 >>\"\$RUNS\"; cd \"\$BATS_TEST_DIRNAME/../..\"; ${3:-:}; }" \
		"@test \"$1 holds\" {" "$2" '}' >"tests/plain/$1.bats"
}

# plant ROW...
plant() {
	printf '%s\n' "$@" >tests/faults/list
	tests/faults/run
}

@test "every row changes its file, and names tests that exist" {
	run -0 env DRY_RUN=1 "$PROJECT/tests/faults/run"
	in_range "$(tr -dc 0-9 <<<"$output")" 20 999
}

@test "a caught fault names its test, a survivor fails the run, and the project stays as it was" {
	test_file idle 'skip'
	run -1 plant 'minus program plain/idle,plain/sum s/+/-/' 'unused program plain/sum s/=1/=2/' \
		'three program plain/sum s/2 +/3 +/' 'unseen program plain/idle s/+/-/'
	says '^caught +minus +plain/sum: sum holds$'
	says '^SURVIVED +unused '
	says '^skipped +unseen '
	[[ ${lines[-1]} == '2 passed, 1 failed, 1 skipped' ]]
	grep -F '2 + 2' program
	grep '^not ok 1 sum holds' "$BUILD/faults/minus.plain-sum.log"
	# Three faults and one control.
	[[ $(grep -c sum "$RUNS") == 4 ]]
}

@test "a fault that does not parse or compile, or fails only a setup, is not caught" {
	test_file compiled 'gcc -o "$BATS_TEST_TMPDIR/program" program.c'
	test_file prepared true '. ./program; ((sum == 4))'
	run -1 plant 'quote program plain/sum s/=1/="/' 'semicolon program.c plain/compiled s/;//' \
		'setup program plain/prepared s/+/-/'
	says '^BROKEN +quote +it does not parse'
	says '^BROKEN +semicolon +it does not compile'
	says '^BROKEN +setup +plain/prepared broke off'
	[[ ${lines[-1]} == '0 passed, 3 failed, 0 skipped' ]]
}

@test "a setup that fails on what the emulator says of a kernel warning is a catch" {
	message=$(grep -o '"[^"]*reported trouble"' scripts/lib/vm/machine.sh)
	test_file booted true ". ./program; ((sum == 4)) || { echo $message >&2; false; }"
	run -0 plant 'minus program plain/booted s/+/-/'
	says "^caught +minus +plain/booted: the guest's kernel warned"
}

@test "a file that fails without the fault catches nothing, unless the control is waived" {
	test_file failing false
	run -1 plant 'minus program plain/failing s/+/-/'
	says '^BROKEN +minus +plain/failing fails without the fault'
	NO_CONTROL=1 run -0 tests/faults/run
}

@test "FAULTS picks by prefix, each fault once, and bad rows are all named before anything runs" {
	run -1 plant 'sum-minus program plain/sum s/+/-/' 'sum-three program plain/sum s/2 +/3 +/' \
		'stale program plain/sum s/absent//' 'stale program plain/gone s/+/-/' 'lost gone plain/sum d' 'typo program plain/sum s/'
	says 'stale: the edit changes nothing'
	says 'stale: a name must be unique'
	says 'tests/plain/gone.bats is not a file'
	says 'lost: sed cannot'
	says 'typo: sed cannot'
	FAULTS='sum minus' run -1 tests/faults/run
	says "no fault's name begins with 'minus'"
	[[ ! -e $RUNS ]]
	FAULTS='sum sum-minus' DRY_RUN=1 run -0 tests/faults/run
	says 'plant 2 faults'
}

@test "a test that runs on no kernel fails the run, unless the list gives the reason" {
	test_file idle 'skip'
	test_file lazy 'skip "no time"'
	TESTS=tests/plain run -1 tests/run
	says 'plain/lazy.bats: lazy holds ran on no kernel \(no time\)'
	[[ ${lines[-1]} == '1 passed, 1 failed, 2 skipped' ]]
	printf '%s\t%s\t%s\n' plain/lazy 'no time' 'It is slow.' >>tests/skips
	TESTS=tests/plain run -0 tests/run
}
