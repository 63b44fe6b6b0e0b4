#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The model against Debian's unmodified mainline kernel, and our kernel against that one.

load ../lib/common
load ../lib/guest
load ../lib/ibs

REQUESTS=5000
STOCK_REQUESTS=300
# The requests are compared by the registers that they program, so the counters must all be free.
NO_WATCHDOG=nmi_watchdog=0

# shape MACHINE: between them, they have every kind of neighbour that a CPU can have.
shape() {
	case $1 in
	zen1) echo NODES=2 CORES=5 ;;
	zen2) echo CCXS=2 THREADS=2 ;;
	zen3) echo SOCKETS=2 ;;
	zen4) echo SOCKETS=2 CCXS=2 ;;
	zen5) echo SOCKETS=2 CORES=2 ;;
	zen6) echo SOCKETS=2 NODES=2 ;;
	esac
}

has_our_ibs() {
	[[ $1 == zen[456] ]] && gets ibs
}

# pmus_of MACHINE: those that the series provides or changes there.
pmus_of() {
	echo amd_df amd_l3
	[[ $1 == zen[123] ]] || echo amd_umc
	[[ $1 == zen1 ]] || echo cpu
	! has_our_ibs "$1" || echo ibs_op ibs_fetch
}

# requests MACHINE PMU [STEPS]: the scenario's name. Precise events would test the tree's IBS driver.
requests() {
	echo "random:$2:steps=${3:-$REQUESTS}:precise=$(has_our_ibs "$1" && echo 1 || echo 0)"
}

setup_file() {
	local image zen pmu compared machine own
	image=IMAGE=$("$PROJECT/tests/lib/fetch-mainline")/vmlinuz
	prepare_scenarios
	FILES+=:$(dirname "${image#*=}")/msr.ko
	for zen in zen{1..6}; do
		read -ra machine <<<"CPU=$zen NODE_MIB=384 TIMEOUT=1800 APPEND=$NO_WATCHDOG $(shape "$zen")"
		compared='' own=''
		[[ $zen != zen6 ]] || own='verify_all known_load sampling'
		! has_our_ibs "$zen" || compared='errnos memory'
		for pmu in $(pmus_of "$zen"); do
			compared+=" sysfs:$pmu $(requests "$zen" "$pmu")"
		done
		boot "mainline-$zen" "load_msr steady_rate $own $compared" "${machine[@]}" "$image"
		boot "ours-$zen" "steady_rate $compared" "${machine[@]}"
	done
	boot mainline-full uncore_log CPU=zen6 UMC_MASK=0xffff "$image"

	compared=steady_rate
	for pmu in $(pmus_of zen5); do
		compared+=" sysfs:$pmu $(requests zen5 "$pmu" $STOCK_REQUESTS)"
	done
	read -ra machine <<<"$(shape zen5)"
	boot stock-zen5 "$compared" CPU=zen5 "${machine[@]}" APPEND="$NO_WATCHDOG zenpmu=off amd_uncore.zen=0"
}

# output_of BOOT SCENARIO, if the scenario succeeded.
output_of() {
	result "$1" "$2" >/dev/null && ((status == 0)) && echo "$output"
}

# Leaves out the only differences allowed, neither of which is a driver's: the type numbers that perf
# hands out in order of registration, and the files of Debian's CONFIG_PM_ADVANCED_DEBUG.
sysfs_of() {
	output_of "$1" "sysfs:$2" | sed -E 's,^((ibs|amd)_\w+/type:)[0-9]+$,\1N,
		\,^\w+/power/(async|runtime_(active_kids|enabled|usage))[ :],d'
}

# same_sysfs KERNEL MACHINE PMU
same_sysfs() {
	local expect
	expect=$(sysfs_of "mainline-$2" "$3")
	[[ $expect == *"$3"*/format/*:config* ]] && diff <(echo "$expect") <(sysfs_of "$1-$2" "$3")
}

# outcomes KERNEL MACHINE PMU [STEPS]: lines of "request|mainline's outcome|that kernel's".
outcomes() {
	local scenario words steps=${4:-$REQUESTS}
	scenario=$(requests "$2" "$3" "$steps")
	IFS=: read -ra words <<<"$scenario"
	paste -d'|' <("$BATS_FILE_TMPDIR/ibs-probe" "${words[@]}" describe=1) \
		<(output_of "mainline-$2" "$(requests "$2" "$3")" | sed -n "1,${steps}p") <(output_of "$1-$2" "$scenario")
}

# Filters outcomes. One difference is allowed, as the manual says: mainline's perf core refuses an
# ordinary user's request for a call chain with its kernel part, and 6.6 leaves that to our IBS driver.
differences() {
	awk -F'|' -v version="$TEST_VERSION" '
		version ~ /^6\.6\./ && $1 ~ /kernel_chain=.*as_nobody=/ && $2 ~ /^EACCES/ && $3 { next }
		$2 != $3 || !$2'
}

# equals_mainline PMU "ERRNO..." LEAST_REGISTER_VALUES: on each machine where it is ours.
equals_mainline() {
	local zen errno table=$BATS_TEST_TMPDIR/outcomes
	for zen in zen{1..6}; do
		pmus_of "$zen" | grep -w "$1" >/dev/null || continue
		echo "$1 on $zen"
		same_sysfs ours "$zen" "$1"
		outcomes ours "$zen" "$1" >"$table"
		differences <"$table" | awk 'NR <= 20; END { if (NR) { print NR, "differ"; exit 1 } }'

		in_range "$(wc -l <"$table")" $REQUESTS $REQUESTS
		in_range "$(grep -c '|OK .*|OK ' "$table")" $((REQUESTS / 4)) $((REQUESTS * 3 / 4))
		in_range "$(cut -d'|' -f3 "$table" | grep '^OK ' | sort -u | wc -l)" "$3" $REQUESTS
		for errno in $2; do
			in_range "$(grep -c "|$errno.*|$errno" "$table")" 20 $REQUESTS
		done
	done
}

@test "mainline passes every check on the model, and counts and samples the known load" {
	result mainline-zen6 known_load
	near "$(value ref-cycles:u)" 40000000 2
	result mainline-zen6 sampling
	in_range "$(value samples)" 199 203
	needs_feature ibs
	result mainline-zen6 verify_all
	says '^Kernel: +7\.'
	[[ $(grep -cE '^A([1-9]|1[01]) +PASS' <<<"$output") == 11 ]]
	never_says FAIL
}

@test "cpu: sysfs, errnos and registers equal mainline's from Zen 2 on" {
	equals_mainline cpu 'EINVAL EOPNOTSUPP EACCES ENOENT' 300
}

@test "amd_df and amd_l3: sysfs, errnos and registers equal mainline's on every Zen" {
	equals_mainline amd_df 'EINVAL EOPNOTSUPP EACCES' 1000
	equals_mainline amd_l3 'EINVAL EOPNOTSUPP EACCES' 1000
}

@test "amd_umc: sysfs, errnos and registers equal mainline's from Zen 4 on" {
	equals_mainline amd_umc 'EINVAL EOPNOTSUPP EACCES ENODEV' 500
}

@test "ibs_op and ibs_fetch: sysfs, errnos and registers equal mainline's from Zen 4 on" {
	needs_feature ibs
	equals_mainline ibs_op 'EINVAL EOPNOTSUPP EACCES' 500
	equals_mainline ibs_fetch 'EINVAL EOPNOTSUPP EACCES' 500
}

@test "the listed IBS errnos are mainline's" {
	needs_feature ibs
	for zen in zen4 zen5 zen6; do
		expect=$(output_of "mainline-$zen" errnos)
		diff <(echo "${expect:?}") <(output_of "ours-$zen" errnos)
	done
}

# stock_differs PMU REGEX: in a request that both kernels answered.
stock_differs() {
	outcomes stock zen5 "$1" $STOCK_REQUESTS | differences | grep -E "$2"
}

@test "with our IBS driver off, the comparison finds other files, errnos and registers" {
	needs_feature ibs
	run ! same_sysfs stock zen5 ibs_op
	says '^< ibs_op/format/swfilt:config2:0'
	stock_differs ibs_op '\|OK .*\|OK '
	stock_differs ibs_op '\|EINVAL\|OK '
	stock_differs ibs_fetch '\|OK .*\|EINVAL'
}

@test "with our event map and uncore driver off, the comparison misses ref-cycles and the UMCs" {
	! stock_has_ref_cycles || skip "Linux $TEST_VERSION has both"
	run ! same_sysfs stock zen5 cpu
	says '^< cpu/events/ref-cycles:'
	stock_differs cpu '^type=0 .* config=0x9 .*\|OK .*\|ENOENT'
	run ! same_sysfs stock zen5 amd_umc
	says '^< amd_umc_0/cpumask:0'
}

@test "IBS gives the data sources that mainline gives for the same load" {
	needs_feature ibs
	for zen in zen4 zen5 zen6; do
		result "ours-$zen" memory
		ours=$output
		result "mainline-$zen" memory
		diff <(awk '/^source_/ && $2 > 9 { print $1 }' <<<"$output" | grep -vxFf <(cut -d' ' -f1 <<<"$ours")) /dev/null
		says '^source_1a'
	done
}

@test "mainline still finds no counters on a full Zen 6 node, as the manual says" {
	result mainline-full uncore_log
	says ' 0 amd_umc_15 counters detected'
}
