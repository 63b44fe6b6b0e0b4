# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the benchmarks share. Each prints "PASS|FAIL  name  measured  goal" lines, and exits with $missed.

missed=0

# cpu_seconds ROUNDS COMMAND... [--versus COMMAND...]: prints user plus system time. Two commands take turns,
# and the round with the median ratio counts. Their own medians could come from spells of different speed.
cpu_seconds() {
	python3 - "$@" <<-'END'
		import itertools, os, subprocess, sys
		def run(command):
		    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
		    _, status, usage = os.wait4(child.pid, 0)
		    if status:
		        sys.exit(f"{command[0]} failed")
		    return usage.ru_utime + usage.ru_stime
		groups = itertools.groupby(sys.argv[2:], "--versus".__eq__)
		commands = [list(words) for is_separator, words in groups if not is_separator]
		rounds = [[run(command) for command in commands] for _ in range(int(sys.argv[1]))]
		rounds.sort(key=lambda times: times[0] / times[1] if len(times) > 1 else times[0])
		print(*(f"{seconds:.4f}" for seconds in rounds[len(rounds) // 2]))
	END
}

# report NAME NUMERATOR DENOMINATOR RELATION GOAL [UNIT]
# shellcheck disable=SC2034 # the benchmark exits with it
report() {
	awk -v name="$1" -v goal="$4$5" -v unit="${6:-x}" "BEGIN {
		value = $2 / $3
		printf \"%s  %s  %.2f%s  %s%s\n\", (value $4 $5 ? \"PASS\" : \"FAIL\"), name, value, unit, goal, unit
		exit !(value $4 $5) }" || missed=1
}
