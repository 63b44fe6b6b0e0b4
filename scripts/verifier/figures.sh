# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# How the checks of the monitor watch a known load, and compare a figure with what the load did.
# Each comparison that fails is noted, so that one verdict names every wrong figure.

. "$ROOT/scripts/verifier/access.sh"
. "$ROOT/scripts/verifier/command.sh"
. "$ROOT/scripts/verifier/machine.sh"
. "$ROOT/scripts/verifier/transcript.sh"
. "$ROOT/scripts/verifier/verdicts.sh"

CPUS=/sys/devices/system/cpu
NODES=/sys/devices/system/node
# shellcheck disable=SC2034 # shared
SIDE_BY_SIDE=(bash "$ROOT/scripts/verifier/side-by-side.sh")
IDLE_S=0.5
WATCH_TIMEOUT_S=30
# A wrong unit, mask or number of ports makes a figure at least a third too low or a half too high.
LEAST_PERCENT=80
MOST_PERCENT=125

# shellcheck disable=SC2034 # shared
{
	# For each NUMA node with memory and a CPU that we may use: its number, that CPU and its socket.
	nodes=() cpus=() sockets=() has_other_nodes=0
	load_ms=0 value=0 summary=''
}
monitor='' watching=() figures_matching='' raw_events='' complaints=() last_load=()

# require_monitor GENERATION PMU...
require_monitor() {
	local pmu node cpu
	require_generation "$1"
	for pmu in "${@:2}"; do
		[[ -d $PMUS/$pmu ]] || not_possible "the kernel has no $pmu PMU"
	done
	require_right cpu
	monitor=$(find_tool zenpmu)
	[[ -e $NODES/has_memory ]] || not_possible "the kernel was built without CONFIG_NUMA"
	expand_list <(own_status Cpus_allowed_list) >allowed
	for node in $(expand_list "$NODES/has_memory"); do
		if cpu=$(grep -xFm1 -f allowed < <(expand_list "$NODES/node$node/cpulist")); then
			nodes+=("$node") cpus+=("$cpu") sockets+=("$(<"$CPUS/cpu$cpu/topology/physical_package_id")")
		else
			# shellcheck disable=SC2034 # shared
			has_other_nodes=1
		fi
	done
	((${#nodes[@]})) || not_possible "no NUMA node has both memory and a CPU that this process may use"
	# shellcheck disable=SC2034 # shared
	load_ms=$(scaled 1000 400)
}

# A line for each figure, with its value in up to twelve rows.
condense_figures() {
	awk -F, -v names="^($figures_matching)$" 'NR == 2 { print "period_s", $3 } NR > 1 && $8 ~ names {
			name = $4 " " $8 ($4 == "link" ? " of socket " $6 : "")
			if (!rows[name]++) order[++count] = name
			line[name] = line[name] (rows[name] % 12 == 1 && rows[name] > 1 ? "\n " : " ") ($5 == "" ? "" : $5 "=")
			line[name] = line[name] ($11 == "" ? sprintf("%.5g", $9) : $11) ($13 == "" ? "" : sprintf("+-%.3g", $13))
		} END { for (i = 1; i <= count; i++) print order[i] ":" line[order[i]] }' figures.csv
}

# watch COMMAND...: leaves the monitor's report in "figures.csv", and what the command did in "out".
watch() {
	local status=0
	last_load=("$@")
	COMMAND_TIMEOUT_S=$WATCH_TIMEOUT_S try_command "$monitor" stat -f csv -o figures.csv "${watching[@]}" -- "$@" || status=$?
	((status != 124)) || machine_busy "the load has not got CPU time for $WATCH_TIMEOUT_S seconds"
	if ((status)); then
		! grep -qE '^(ibs-workload|zen-query): |nothing can be counted|needs the machine' err || not_possible "$(sed 1q err)"
		wrong_figure "'zenpmu stat ${watching[*]}' failed: $(sed 1q err)"
	fi
	condense_figures >counts
	transcribe_counts
}

# What other programs do meanwhile.
watch_others() {
	watch sleep $IDLE_S
	mv figures.csv others.csv
}

# watch_aside 'OPTION...' FUNCTION ARGUMENT...: for a control that needs other figures.
watch_aside() {
	local watching last_load
	read -ra watching <<<"$1"
	"${@:2}"
}

# did NAME: what the load has printed under that name, added up over those that ran side by side.
did() {
	awk -v name="(^|_)$1$" '$1 ~ name { sum += $2 } END { printf "%.0f\n", sum }' out
}

# millions_per_s COUNT: over the time that the monitor has watched.
millions_per_s() {
	awk -F, -v count="$1" 'NR == 2 { printf "%.0f\n", count / $3 / 1e6 }' figures.csv
}

# cell FILE 'DOMAIN [ID]' FIGURE [FACTOR]: the rounded value, or the word for why it is missing.
cell() {
	awk -F, -v row="$2" -v figure="$3" -v factor="${4:-1}" '($4 == row || $4 " " $5 == row) && $8 == figure {
		found = $11 == "" ? sprintf("%.0f", $9 * factor) : $11 } END { print found == "" ? "absent" : found }' "$1"
}

# give_up VERDICT TEXT: a skip must not hide a figure that is already known to be wrong.
give_up() {
	((${#complaints[@]})) || "$@"
	value=-1
}

# read_figure ROW FIGURE [FACTOR]: sets $value, to -1 if there is none to judge.
read_figure() {
	local lack
	value=$(cell figures.csv "$@")
	lack="the monitor gives '$value' for $2"
	case $value in
	[0-9]*) ;;
	zero | idle)
		value=0
		[[ -d $PMUS/amd_df ]] || give_up unit_hidden "$lack"
		;;
	denied | memlock | ulimit) give_up no_permission "$lack" ;;
	not-run | unsure) give_up counters_busy "$lack" ;;
	clash | refused | no-ctrs)
		complaints+=("$2 of $1 is '$value'")
		value=-1
		;;
	*) give_up not_possible "$lack" ;;
	esac
}

# For a figure that our load should not move. If it did, it would be too steady to be unsure.
read_untouched_figure() {
	value=0
	[[ $(cell figures.csv "$@") == unsure ]] || read_figure "$@"
}

# others ROW FIGURE [FACTOR]: its value without our load.
others() {
	cell others.csv "$@" | grep -x '[0-9]*' || echo 0
}

# expect_value WHAT VALUE LOWEST HIGHEST. A negative value is not judged.
expect_value() {
	(($2 < 0 || $2 >= $3 && $2 <= $4)) || complaints+=("$1 is $2, expected $3 to $4")
}

# expect_near WHAT VALUE KNOWN
expect_near() {
	expect_value "$1" "$2" $(($3 * LEAST_PERCENT / 100)) $((($3 * MOST_PERCENT + 99) / 100))
}

# expect_traffic ROW FIGURE KNOWN [FACTOR]: the known MB/s, and those of other programs, which may
# change. If theirs were more than half of ours, a halved or doubled count could pass.
expect_traffic() {
	local theirs
	theirs=$(others "$1" "$2" "${4:-1}")
	read_figure "$1" "$2" "${4:-1}"
	((2 * theirs < $3)) || give_up machine_busy "other programs make $theirs MB/s of $2, and our load $3"
	expect_value "$2 of $1" "$value" $(($3 * LEAST_PERCENT / 100 + theirs / 2)) $((($3 + theirs) * MOST_PERCENT / 100))
}

# expect_no_traffic ROW FIGURE LOAD: at most a tenth of the load's MB/s.
expect_no_traffic() {
	read_untouched_figure "$1" "$2"
	expect_value "$2 of $1" "$value" 0 $(($(others "$1" "$2") * MOST_PERCENT / 100 + $3 / 10))
}

# The monitor withholds a figure that clashes, and has no raw counts to show.
transcribe_raw_counts() {
	[[ ${REPORT:-} && $PERF ]] || return 0
	LINES_AT_EACH_END=32 try_command "$PERF" stat -a -x, -o counts -e "${raw_events}cycles,instructions,duration_time" -- "${last_load[@]}" || true
}

# judge FUNCTION FIGURES EVENTS OPTION...: the function watches with the monitor's OPTIONs, compares,
# and sets $summary. Other programs may burst, so it has two tries. A report keeps the figures whose
# names match, and perf's counts of the EVENTS, each of which ends in a comma.
judge() {
	local text
	figures_matching=$2 raw_events=$3 watching=("${@:4}")
	for _ in 1 2; do
		complaints=()
		"$1"
		((${#complaints[@]})) || passed "$summary"
	done
	transcribe_raw_counts
	printf -v text '%s; ' "${complaints[@]}"
	wrong_figure "${text%; }"
}
