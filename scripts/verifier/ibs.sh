# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Acceptance checks of Instruction-Based Sampling.

. "$ROOT/scripts/verifier/access.sh"
. "$ROOT/scripts/verifier/command.sh"
. "$ROOT/scripts/verifier/machine.sh"
. "$ROOT/scripts/verifier/perf.sh"
. "$ROOT/scripts/verifier/report.sh"
. "$ROOT/scripts/verifier/verdicts.sh"

define_check A2 'IBS capabilities'
define_check A3 'IBS self-tests'
define_check A4 'IBS op fields'
define_check A5 'IBS fetch fields'
define_check A6 'IBS load latency'
define_check A7 'IBS remote socket'
define_check A8 'IBS streaming store'

# The files of ibs_op/caps/, and the bit of CPUID 8000_001Bh EAX that each one stands for.
declare -A CAP_BIT=([zen4_ibs_extensions]=11 [ldlat]=12 [rmtsocket]=16 [strmst]=16 [dtlb_pgsize]=19)

cpu_has_cap() {
	(($(cpuid 8000001b eax) >> CAP_BIT[$1] & 1))
}

# require_ibs GENERATION [CAP...]. Only a driver that has the software filter knows the new caps.
require_ibs() {
	local cap
	require_generation "$1"
	require_pmu ibs_op
	if [[ ! -e $PMUS/ibs_op/format/swfilt ]]; then
		[[ $(uname -r) != 6.1.* ]] || not_possible "the series has no IBS driver for Linux 6.1"
		unpatched_kernel "its IBS driver has no swfilt"
	fi
	for cap in "${@:2}"; do
		cpu_has_cap "$cap" || unit_hidden "CPUID lacks the IBS capability $cap"
		[[ -e $PMUS/ibs_op/caps/$cap ]] || unpatched_kernel "its IBS driver does not show the capability $cap"
	done
}

# require_sampling PMU: a unit serves one event at a time, and one for a whole CPU comes first.
require_sampling() {
	require_right kernel
	require_counters "$1"
}

# record_dump EVENT PERIOD COMMAND...: leaves the decoded samples in the file "dump".
record_dump() {
	run_perf record -o perf.data -N -B --synth=no --raw-samples -e "$1" -c "$2" -- "${@:3}"
	# Symbols are not needed, and the kernel's take long to load.
	samples_matching='^ibs_[a-z0-9_]*:' run_perf report -D -i perf.data --kallsyms=/dev/null
	grep '^ibs_' out >dump || true
}

# lines REGEX [ALSO_REGEX]: how many of the dump's match.
lines() {
	grep -E "$1" dump | grep -cE "${2:-.}" || true
}

# expect_share WHAT PART WHOLE LOWEST_PERCENT HIGHEST_PERCENT
expect_share() {
	(($3)) || wrong_result "there were no samples to look for $1 in"
	expect_range "the number of $3 samples with $1" "$2" $((($3 * $4 + 99) / 100)) $(($3 * $5 / 100))
}

require_field() {
	(($(lines '^ibs_op_ctl'))) || wrong_result "no IBS op sample was recorded"
	(($(lines " $1 "))) || unpatched_perf "'perf report -D' does not show $1"
}

# Shared: the command that chase_command has set.
chase=()

# Its memory is larger than any L3 on hardware, and than the emulator's cache.
chase_command() {
	read -ra chase <<<"chase $(scaled '512 20000000' '1 200000')"
	chase=("$workload" "${chase[@]}")
}

check_A2() {
	local cap expected=() found
	for cap in "${!CAP_BIT[@]}"; do
		! cpu_has_cap "$cap" || expected+=("$cap")
	done
	require_ibs 4 zen4_ibs_extensions "${expected[@]}"
	try_command grep -H . "$PMUS"/ibs_op/caps/*
	found=$(sed -n 's,.*/\(.*\):1$,\1,p' out | sort | tr '\n' ' ')
	[[ $found == "$(printf '%s\n' "${expected[@]}" | sort | tr '\n' ' ')" ]] ||
		wrong_result "CPUID shows just ${expected[*]}, but the driver has $found"
	passed "${found% }"
}

# Mainline's period test, which some trees have, keeps CPU 0 busy for long and starts 400 processes on it.
has_our_period_test() {
	grep -qsF 'no IBS PMU with the swfilt term' "$PERF"
}

check_A3() {
	local results tests=('AMD IBS')
	require_ibs 4
	# The core PMU test counts on a whole CPU, and fails instead of skipping if it may not.
	require_right cpu
	require_counters ibs_op
	require_counters ibs_fetch
	has_our_period_test || tests=('AMD IBS via core pmu' 'AMD IBS software filtering')
	try_perf test "${tests[@]}" || true
	results=$(sed -nE 's/\x1b\[[0-9;]*m//g; s/^ *[0-9]+: (AMD IBS[a-z ]*[a-z]) *: (Ok|Skip|FAILED).*/\1: \2/p' out err | sort -u)
	[[ $results == *'software filtering'* ]] || unpatched_perf "it has no test 'AMD IBS software filtering'"
	[[ $results != *FAILED* && $results == *'core pmu: Ok'* && $results == *'filtering: Ok'* ]] ||
		wrong_result "${results//$'\n'/, }"
	passed "${results//$'\n'/, }"
}

check_A4() {
	local samples
	require_ibs 5 ldlat dtlb_pgsize
	require_sampling ibs_op
	chase_command
	record_dump ibs_op/cnt_ctl=1,ldlat=128/ "$(scaled 100000 4000)" "${chase[@]}"
	require_field LdLatThrsh
	samples=$(lines '^ibs_op_ctl')
	expect_share 'LdLatEn 1' "$(lines 'LdLatThrsh +0 LdLatEn 1')" "$samples" 100 100
	expect_share DcPageSize "$(lines DcPageSize)" "$(lines 'DcPhyAddrValid 1')" 100 100
	expect_share DcL1TlbHit2M "$(lines DcL1TlbHit2M)" "$samples" 0 0
	if cpu_has_cap strmst; then set -- 100; else set -- 0; fi
	expect_share 'RmtSocket and StrmSt' "$(lines RmtSocket StrmSt)" "$samples" "$1" "$1"

	record_dump ibs_op/cnt_ctl=1/ "$(scaled 1000000 100000)" "${chase[@]}"
	expect_share 'LdLatEn 0, without ldlat' "$(lines 'LdLatEn 0')" "$(lines '^ibs_op_ctl')" 100 100
	passed "the Zen $generation fields are in each of $samples samples"
}

check_A5() {
	local without with
	require_ibs 6
	require_sampling ibs_fetch
	chase_command
	record_dump ibs_fetch// "$(scaled 100000 50000)" "${chase[@]}"
	without=$(lines 'PhyAddrValid 0') with=$(lines 'PhyAddrValid 1')
	(($(lines 'PhyAddrValid 0' ' Lat |IcMiss|TlbMiss') == 0)) ||
		unpatched_perf "it shows latency and miss bits for fetches without a physical address"
	expect_share 'a latency' "$(lines 'PhyAddrValid 1' ' Lat ')" "$with" 100 100
	((without)) || not_possible "all $with fetches had a physical address"
	passed "latency is left out of $without samples without a physical address, and in $with with one"
}

# A machine may have no load as slow as the highest thresholds.
check_A6() {
	local ldlat samples=() count
	require_ibs 5 ldlat
	require_sampling ibs_op
	chase_command
	for ldlat in 128 256 512 1024 2048; do
		record_dump "ibs_op/cnt_ctl=1,ldlat=$ldlat/" "$(scaled 10000 2000)" "${chase[@]}"
		count=$(lines '^ibs_op_ctl')
		samples+=("$count")
		((count || ldlat == 128)) || continue
		require_field LdLatThrsh
		expect_share "LdLatThrsh $((ldlat / 128 - 1))" "$(lines "LdLatThrsh +$((ldlat / 128 - 1)) ")" "$count" 100 100
		expect_share "a latency above $ldlat" \
			"$(sed -nE 's/.* DcMissLat +([0-9]+).*/\1/p' dump | awk -v least=$ldlat '$1 > least { n++ } END { print n + 0 }')" \
			"$count" 100 100
	done
	expect_range "the number of samples at ldlat 2048" "${samples[4]}" 0 $((samples[0] / 2))
	passed "samples at ldlat 128 to 2048: ${samples[*]}"
}

# The first NUMA node with CPUs and memory in each socket.
node_per_socket() {
	local node cpu
	for node in /sys/devices/system/node/node[0-9]*; do
		cpu=$(sed 's/[-,].*//' "$node/cpulist")
		[[ -z $cpu ]] || grep -qE 'MemTotal: +0 ' "$node/meminfo" ||
			echo "$(<"$node/cpu$cpu/topology/physical_package_id") ${node##*node}"
	done | awk '!seen[$1]++ { print $2 }'
}

# remote_share CPU_NODE MEMORY_NODE LOWEST_PERCENT HIGHEST_PERCENT
remote_share() {
	record_dump ibs_op/cnt_ctl=1/ "$(scaled 50000 6000)" numactl --cpunodebind="$1" --membind="$2" "${chase[@]}"
	require_field RmtSocket
	share="$(lines '=DRAM' 'RmtSocket 1') of $(lines '=DRAM')"
	expect_share "RmtSocket 1, from DRAM of node $2" "${share% of *}" "${share#* of }" "$3" "$4"
}

check_A7() {
	local nodes far
	require_ibs 6 rmtsocket
	mapfile -t nodes < <(node_per_socket)
	((${#nodes[@]} > 1)) || not_possible "it takes two sockets"
	command -v numactl >/dev/null || not_possible "numactl is not installed"
	numactl --cpunodebind="${nodes[0]}" --membind="${nodes[0]},${nodes[1]}" true 2>/dev/null ||
		not_possible "this process may not choose its NUMA nodes"
	require_sampling ibs_op
	chase_command
	remote_share "${nodes[0]}" "${nodes[1]}" 60 100
	far=$share
	remote_share "${nodes[0]}" "${nodes[0]}" 0 20
	passed "RmtSocket in $far DRAM samples from the other socket, $share from the own"
}

expect_flags_match_register() {
	local value remote streaming
	while read -r _ value _ remote _ streaming _; do
		(((0x$value >> 9 & 1) == remote && (0x$value >> 8 & 1) == streaming)) ||
			wrong_result "DATA2 $value is shown as RmtSocket $remote StrmSt $streaming"
	done < <(grep '^ibs_op_data2' dump | sort -u)
}

check_A8() {
	local streaming
	require_ibs 6 strmst
	require_sampling ibs_op
	record_dump ibs_op/cnt_ctl=1/ "$(scaled 50000 30000)" "$workload" nts "$(scaled 256 1)" "$(scaled 200000000 1000000)"
	require_field StrmSt
	expect_flags_match_register
	streaming="$(lines 'StrmSt 1') of $(lines StrmSt)"
	expect_share 'StrmSt 1' "${streaming% of *}" "${streaming#* of }" 5 60

	chase_command
	record_dump ibs_op/cnt_ctl=1/ "$(scaled 50000 30000)" "${chase[@]}"
	expect_flags_match_register
	expect_share 'StrmSt 1, under loads only' "$(lines 'StrmSt 1')" "$(lines StrmSt)" 0 1
	passed "StrmSt in $streaming samples of streaming stores, $(lines 'StrmSt 1') of $(lines StrmSt) of loads"
}
