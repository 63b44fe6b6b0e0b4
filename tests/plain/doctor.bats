#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu doctor, and commands that can count nothing, on a fixture machine.

load ../lib/common
load ../lib/monitor

setup_file() {
	prepare_fixtures
}

setup() {
	export FIXTURE=$BATS_TEST_TMPDIR/machine PERF=false
	fixture_machine 2 2 2
	mkdir -p "$FIXTURE/proc/sys/kernel"
	cd "$BATS_TEST_TMPDIR" || return
}

# examined FILTER
examined() {
	"$MONITOR" doctor -f json | jq -r "$1"
}

@test "fixture: the faults of each release are those of the manual" {
	for patch in 0 2 3 22 23 25 26 27 28 65 66 82 83 86 87 88 114 115 142 143; do
		echo "6.6.$patch-1.oc9.x86_64" >"$FIXTURE/proc/sys/kernel/osrelease"
		diff <(examined '.kernel.faults[]') <(awk -F' *[|] *' -v have=$patch '$2 ~ /^`/ && $2 !~ /hsmp/ { gsub(/`|6[.]6[.]/, "")
			if ($4 == "all" || split($4, range, " to ") && have >= range[1] + 0 && have <= range[2] + 0) print $2 }' \
			"$PROJECT/docs/reference/kernel-faults.md")
	done
}

@test "fixture: hidden counters are the firmware's doing on hardware, and the hypervisor's in a guest" {
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS"/* "$FIXTURE/dev/hsmp"
	processor 0x1a 2 ''
	[[ $(examined '.features | [.monitor, .uncore, .ibs, .power] | map(.step) | join(" ")') == 'firmware firmware firmware load-module' ]]
	processor 0x1a 2 hypervisor
	[[ $(examined '[.features[].step] | unique[]') == hypervisor ]]
	processor 6 85 '' GenuineIntel
	[[ $(examined '[.features[].step] | unique[]') == processor ]]
}

@test "fixture: the setup, and a program with an odd name that holds counters" {
	install -D /dev/stdin "$FIXTURE/sys/kernel/mm/transparent_hugepage/enabled" <<<'always [madvise] never'
	install -D /dev/stdin "$FIXTURE/sys/devices/system/cpu/cpufreq/boost" <<<0
	echo 0-3 >"$FIXTURE/sys/devices/system/node/has_cpu"
	mkdir -p "$FIXTURE/proc/77/fd"
	printf 'a"\e[2J\xff\n' >"$FIXTURE/proc/77/comm"
	for fd in 3 4; do ln -s 'anon_inode:[perf_event]' "$FIXTURE/proc/77/fd/$fd"; done
	ln -s 'anon_inode:[perf_event]x' "$FIXTURE/proc/77/fd/5"
	run -0 "$MONITOR" doctor
	says '2 sockets, .* 2 NUMA nodes per socket'
	says 'boost off'
	says 'huge pages madvise'
	says '^Memory +2 populated channels, at most 96 GB/s$'
	never_says $'\e'
	[[ $(examined '.holders.programs[] | "\(.pid) \(.events) \(.name)"') == '77 2 a"\x1b[2J\xff' ]]
	run -2 "$MONITOR" doctor -f csv
}

@test "fixture: stat fails in one line if it can count nothing, before it runs a command or empties a file" {
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS"/* "$FIXTURE/dev/hsmp"
	processor 0x1a 2 hypervisor
	echo earlier >results
	run -1 "$MONITOR" stat -o results touch ran
	[[ $output == *"nothing can be counted (no such PMU"*"; run 'zenpmu doctor'" && ${#lines[@]} == 1 ]]
	[[ ! -e ran && $(<results) == earlier ]]
}
