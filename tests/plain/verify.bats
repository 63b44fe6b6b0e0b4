#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The verifier's report, workload and cleanup, with stand-ins for the machine and for perf.
# shellcheck disable=SC2016

load ../lib/common
load ../lib/verifier

setup() {
	install_verifier
}

@test "a report has the machine, both series versions and each command, and changes no output" {
	plain=$("$verify" A1 A4)
	run -0 --separate-stderr "$verify" --report out A1 A4
	[[ $output == "$plain" && $(find . -type f | sort | xargs) == "./$json ./$markdown" ]]
	holds --arg ours "$(<"$PROJECT/VERSION")" '.format == 1 and .ran_on == "virtual machine" and .cpu.zen == 4
		and .kernel.series_version == "0.0.7" and .verifier.series_version == $ours
		and .perf.version == "perf version stand-in" and .totals == {pass: 1, fail: 0, skip: 1}
		and (.checks | map([.id, .result, (.commands | length)])) == [["A1", "pass", 3], ["A4", "skip", 0]]
		and .checks[0].commands[0].stdout == ["tsc_ticks 1000000000"]
		and (.checks[0].commands[2].stdout | length == 41 and .[20] == "[960 of 1000 lines cut]" and .[40] == "999")'
	run cat "$markdown"
	says '^\| CPU \| ` Stand-in \\\| Zen `, Zen 4, family 25, model 17'
	says '^\| CPUID 0x8000001b \| EAX 0x00000bff'
	says '^\| CPUID 0x80000022 .* EBX 0x00304106'
	says '^\| A4 IBS op fields \| SKIP \| ` CPU too old'
	says '^\$ .*zenpmu-perf list hw pmu$'
	says '^1000000000,,cpu/ref-cycles/'
}

@test "runs that fail or skip everything are reported, and keep their exit status" {
	RELEASE=6.6.26-stock.0123456789 PERF=/no/perf REPORT=out run -1 "$verify" A1
	holds '.result == "fail" and .kernel.series_version == null and .perf == {path: null, version: null}'
	run -77 "$verify" --report=out A4
	holds '.result == "skip"'
	grep 'Nothing was verified' "$markdown"
}

@test "a report knows each way to write zenpmu=off that the kernel takes" {
	sed -i "s,/proc/cmdline,$PWD/cmdline," ../installed/scripts/verifier/machine.sh
	for setting in zenpmu={off,OFF,no,N,false,0}:true {zenpmu=on,zenpmu=1,other.zenpmu=off,'zenpmu=off zenpmu=on'}:false; do
		echo "ro ${setting%:*} quiet" >cmdline
		run -77 "$verify" --report out A4
		holds ".kernel.series_off == ${setting#*:}"
	done
}

@test "a count that is too high fails, as does one that is too low" {
	for count in 2000000000 100000000; do
		COUNT=$count run -1 "$verify" A1
		says "^A1 +FAIL .*ref-cycles is $count, expected"
	done
}

@test "ref-cycles without the high bits of its number fails, also where it counts nothing" {
	echo event=0x20,umask=0x01 >../pmus/cpu/events/ref-cycles
	COUNT=0 run -1 "$verify" A1
	says '^A1 +FAIL .*encodes ref-cycles as event=0x20,'
}

@test "an event that is not counted is a skip only if another program has taken the counters" {
	COUNT='<not counted>' run -1 "$verify" A1
	says '^A1 +FAIL .*<not counted>'
	CROWDED=$PWD/taken IN_PERF="touch $PWD/taken" COUNT='<not counted>' run -77 "$verify" A1
	says '^A1 +SKIP .*counters busy'
}

@test "a seccomp filter of this machine's kernel is named as the cause" {
	gcc -o ../without-perf "$PROJECT/tests/guest/without-perf.c"
	gcc -o ../bin/zen-query "$PROJECT"/tools/zen-query/*.c
	run -77 ../without-perf "$verify" A1
	says '^A1 +SKIP .*no permission: a seccomp filter'
}

@test "TAP=1 prints TAP, and TAP=0 the table" {
	TAP=1 run -77 "$verify" A4
	says '^ok 1 - A4 .* # SKIP'
	TAP=0 run -77 "$verify" A4
	says '^A4 +SKIP'
}

@test "only a report needs jq" {
	mkdir ../without-jq
	ln -s /usr/bin/* ../without-jq
	rm -f ../without-jq/{jq,uname}
	PATH=$BATS_TEST_TMPDIR/bin:$BATS_TEST_TMPDIR/without-jq "$verify" --workload true A1
	run -1 env PATH="$BATS_TEST_TMPDIR/without-jq" "$verify" --report out
	says 'a report needs jq'
}

@test "bad options are refused before anything runs" {
	touch file
	run -1 "$verify" --report file/out --workload ' ' --workload-seconds 1m
	says 'file is not a writable directory'
	says 'workload is blank'
	says "from 1 to 86400, not '1m'"
	never_says 'Ran on'
	run -1 "$verify" --workload $'true\r\n'
	says CRLF
	run -1 "$verify" --report --tap
	says 'report needs a value'
	run -1 "$verify" --workload
	says 'workload needs a value'
	run -1 "$verify" --reprot=out
	says 'unexpected argument: --reprot'
	run -1 "$verify" W1
	says "no check 'W1'"
}

@test "a report that cannot be written is an error, and the older one stays" {
	mkdir out
	echo older >"$json"
	stand_in cp <<<'echo "No space left on device" >&2; exit 1'
	run -1 "$verify" --report out A4
	says 'cannot write the report'
	[[ $(ls -A out) == zenpmu-report.json && $(<"$json") == older ]]
}

@test "a workload runs once and last, with the caller's directory and settings" {
	umask 077
	DRY_RUN=0 LC_ALL=C.UTF-8 WORKLOAD='echo "$HOME $TMPDIR $LC_ALL $DRY_RUN $(umask)" >>seen' run -0 "$verify" --tap W1 A1
	says '^1\.\.2$'
	says '^ok 2 - W1 own workload$'
	[[ $(<seen) == "$HOME $TMPDIR C.UTF-8 0 0077" ]]
}

@test "a workload's text stays text, and its addresses are masked" {
	text=$'cat <<\'END\'\n$(touch made) "q" \\n & %s 性能\n```\n</details> | `x`\n\nEND\nprintf \'a\\0\\377\\033[1mb\\r\\n\'\n'
	run -1 "$verify" --report out --workload "${text}echo '\`at\` | 192.0.2.7'; exit 3" W1
	[[ ! -e made ]]
	holds '.checks[0].commands[0].stdout ==
		["$(touch made) \"q\" \\n & %s 性能", "```", "</details> | `x`", "", "a?\ufffdb", "`at` | [address]"]'
	eval "set -- $(jq -r '.checks[0].commands[0].command' "$json")"
	[[ ${*: -1} == "${text}echo '\`at\` | [address]'; exit 3" ]]
	run cat "$markdown"
	says '^````console$'
	says 'FAIL \| `` workload failed: exit status 3: `at` \\\| \[address\] `` \|$'
	never_says 192.0
}

@test "W1 fails if the workload is missing, is killed or is not counted" {
	run -1 "$verify" --workload no-such-load W1
	says '^W1 +FAIL .*exit status 127: .*no-such-load: command not found'
	run -1 "$verify" --workload 'kill -KILL $$' W1
	says 'workload failed: exit status 137'
	COUNT='<not counted>' run -1 "$verify" --workload true W1
	says 'wrong result: perf stat gives <not counted>'
	IN_PERF='echo broken >&2; exit 1' run -1 "$verify" --workload true W1
	says 'wrong result: .*perf stat.* failed: broken'
}

@test "an endless workload is stopped, and its output is bounded" {
	run -1 "$verify" --report out --workload-seconds 3 --workload 'echo $$ >../pids; head -c 3M <(yes); sleep 60' W1
	says '^W1 +FAIL .*stopped after 3 s'
	holds '.checks[0].commands[0] | .status == 124 and .counts != []
		and (.stdout | length == 41 and .[0] == "[all but the last 1048576 bytes cut]")'
	nothing_is_left
}

@test "what a workload leaves running is ended, but no other process" {
	(
		until [[ -e ../pids ]]; do sleep 0.05; done
		exec sleep 60
	) &>/dev/null 3>&- &
	run -0 "$verify" --report out W1 --workload 'echo done
		setsid sleep 60 & echo $! >>../pids
		env -i sleep 60 & echo $! >>../pids
		trap "" TERM; sleep 60 & echo $! >>../pids'
	kill $!
	holds '.checks[0].commands[0].stdout == ["done"]'
	nothing_is_left
}

@test "a sample rate that fell is put back and reported, and one that was raised stays" {
	IN_PERF="echo 2000 >$rate" run -0 "$verify" --report out A1
	says 'lowered kernel.perf_event_max_sample_rate to 2000; it is 100000 again'
	[[ $(<"$rate") == 100000 ]]
	grep 'went from 100000 to 2000' "$markdown"
	IN_PERF="echo 200000 >$rate" "$verify" A1
	[[ $(<"$rate") == 200000 ]]
}

# interrupt SIGNAL PREFIX STATUS ARGUMENT...: the prefix "-" signals the process group, as a terminal does.
interrupt() {
	local status=0 tries=0
	rm -f ../pids
	env --default-signal setsid "$verify" --report out "${@:4}" 3>&- &
	until [[ -s ../pids ]] || ((tries++ > 600)); do sleep 0.05; done
	kill -s "$1" -- "$2$!"
	wait $! || status=$?
	((status == $3))
	nothing_is_left
	[[ ! -e out ]]
}

@test "INT, TERM and HUP leave nothing, during a check or a workload" {
	busy="echo 2000 >$rate; echo \$\$ >$BATS_TEST_TMPDIR/pids; exec sleep 60"
	IN_PERF=$busy interrupt INT - 130 A1
	IN_PERF=$busy interrupt TERM '' 143 A1
	IN_PERF=$busy interrupt HUP - 129 A1
	interrupt INT '' 130 --workload "$busy" W1
	interrupt TERM - 143 --workload "trap '' INT; $busy" W1
}
