# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the checks need to know about the running machine.

# shellcheck disable=SC2034 # shared
PMUS=/sys/bus/event_source/devices
SAMPLE_RATE=/proc/sys/kernel/perf_event_max_sample_rate

# shellcheck disable=SC2034 # shared, once identify_machine has run, with $PERF
{
	generation=0 cpu_kind='' platform='' leaves='' paranoid='' first_sample_rate=0
	# The programs ibs-workload and zen-query.
	workload='' query=''
}

cpuinfo() {
	sed -n "/^$1\s*: /{s///p;q}" /proc/cpuinfo
}

# expand_list FILE: its "0-2,5", a number on each line.
expand_list() {
	tr , '\n' <"$1" | awk -F- 'NF { for (n = $1; n <= $NF; n++) print n }'
}

has_flag() {
	[[ " $(cpuinfo flags) " == *" $1 "* ]]
}

# cpuid LEAF eax|ebx|ecx|edx: in hexadecimal, for the two leaves that describe the PMUs.
cpuid() {
	awk -v leaf="$1" -v name="$2" '$1 == leaf { print "0x" $(1 + index("abcd", substr(name, 2, 1))) }' <<<"$leaves"
}

# The same table as the drivers use; prints 0 for anything but an AMD Zen.
zen_generation() {
	local zen first_family last_family first_model last_model
	[[ $(cpuinfo vendor_id) == AuthenticAMD ]] &&
		while IFS=', ' read -r zen first_family last_family first_model last_model; do
			if (($1 >= first_family && $1 <= last_family && $2 >= first_model && $2 <= last_model)); then
				echo "$zen"
				return
			fi
		done < <(sed -n 's/^ZEN_MODELS(\(.*\))$/\1/p' "$ROOT/arch/x86/events/amd/zen/models.h")
	echo 0
}

# In the package, $ROOT is /usr/lib/zenpmu-tools.
find_tool() {
	command -v "$BUILD/$1" || command -v "${ROOT%/lib/*}/libexec/zenpmu/$1" || command -v "$1" ||
		die "$1 is missing" "Build it with 'make tools'."
}

identify_machine() {
	generation=$(zen_generation "$(cpuinfo 'cpu family')" "$(cpuinfo model)")
	cpu_kind="Zen $generation"
	((generation)) || cpu_kind='not an AMD Zen'
	if [[ $(cpuinfo 'model name') == 'zenpmu emulated'* ]]; then
		platform=emulator
	elif has_flag hypervisor; then
		platform='virtual machine'
	else
		platform=hardware
	fi
	PERF=$(command -v "${PERF:-zenpmu-perf}" || { [[ -z ${PERF:-} ]] && command -v perf; } || true)
	PERF=${PERF:+$(realpath -s "$PERF")}
	# shellcheck disable=SC2034 # shared
	workload=$(find_tool ibs-workload)
	query=$(find_tool zen-query)
	leaves=$("$query" cpuid)
	paranoid=$(cat /proc/sys/kernel/perf_event_paranoid 2>/dev/null || echo none)
	first_sample_rate=$(sample_rate)
}

sample_rate() {
	cat "$SAMPLE_RATE" 2>/dev/null || echo 0
}

# We set no sysctl, but the kernel lowers this one for good when sampling interrupts take long.
restore_sample_rate() {
	local name=kernel.${SAMPLE_RATE##*/} rate
	rate=$(sample_rate)
	((rate < first_sample_rate)) || return 0
	if { echo "$first_sample_rate" >"$SAMPLE_RATE"; } 2>/dev/null; then
		say "the kernel lowered $name to $rate; it is $first_sample_rate again"
	else
		say "the kernel lowered $name to $rate; as root, run: sysctl $name=$first_sample_rate"
	fi
}

perf_version() {
	"$PERF" --version 2>&1 | sed -n 1p
}

# As kstrtobool() reads it. The last setting wins.
booted_with_series_off() {
	[[ $(grep -oE '(^| )zenpmu=[^ ]*' /proc/cmdline | tail -1) =~ =([0nNfF]|[oO][fF]) ]]
}

# zenpmu.ko stays loaded only on a kernel that lacks something.
runs_the_module() {
	[[ -e /sys/module/zenpmu/initstate ]]
}

describe_machine() {
	echo "Ran on:  $platform"
	echo "CPU:     $(cpuinfo 'model name') ($cpu_kind)"
	echo "Kernel:  $(uname -r)$(! runs_the_module || echo ", with zenpmu.ko $(</sys/module/zenpmu/version)")"
	echo "perf:    ${PERF:-none}${PERF:+, $(perf_version)}"
	echo "User:    $(id -un 2>/dev/null || echo $EUID), perf_event_paranoid $paranoid"
}

# The emulator is about a hundred times slower than the real thing.
scaled() {
	if [[ $platform == emulator ]]; then echo "$2"; else echo "$1"; fi
}
