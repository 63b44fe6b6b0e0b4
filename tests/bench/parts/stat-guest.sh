# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What tests/bench/stat runs in the guest.

DEFAULT_CORE_EVENTS='{cpu/event=0xc1/,cpu/event=0xc0/,msr/aperf/,msr/mperf/}'
LONG_MS=15000
SERVICE=(--show all --top-cgroups 5)

# cpu_ms COMMAND...
cpu_ms() {
	local TIMEFORMAT='%3U %3S'
	{ time "$@" >/dev/null 2>/tmp/errors; } 2>/tmp/time || { head /tmp/errors >&2 && return 1; }
	awk '{ print ($1 + $2) * 1000 }' /tmp/time
}

# measure NAME COMMAND...: its last argument, which is added here, is the number of intervals.
# Start-up, where perf is slowest, is taken out.
measure() {
	local short long count=41
	[[ $* != *$LONG_MS* ]] || count=5
	short=$(cpu_ms "${@:2}" 1) && long=$(cpu_ms "${@:2}" $count) && echo "$1 $((long - short))"
}

default_events() {
	local whole=umask=0x3f,enallcores=1,enallslices=1,sliceid=3,threadmask=3 umc
	printf %s "$DEFAULT_CORE_EVENTS"
	printf ',{amd_l3/event=4,umask=0xff/,amd_l3/event=4,umask=1/},{amd_l3/event=0xac,%s/,amd_l3/event=0xad,%s/}' "$whole" "$whole"
	for umc in amd_umc_{0..7}; do
		printf %s ",{$umc/event=0/,$umc/event=0xa,rdwrmask=1/,$umc/event=0xa,rdwrmask=2/,$umc/event=0x14/}"
	done
}

# ports FIRST_EVENT COUNT UMASK...
ports() {
	local port
	for ((port = 0; port < $2; port++)); do
		printf ",amd_df/event=$(($1 + 64 * port)),umask=%s/" "${@:3}"
	done
}

# Each once, although the monitor has some in several groups.
further_core_events() {
	printf ',r%s' 76 1000001a0 100001ea0 7aa 1080001a0 1000000c2 c3 19f 2d6 a2d6 244 1444 844 4044 8044 100004865
}

further_events() {
	further_core_events
	ports 0x1f 12 0x{7,b}f{e,f}
	ports 0x81f 8 0xff{e,f}
	ports 0xd5f 6 0xf3{e,f}
	printf ,power/energy-pkg/
}

# start_containers SECONDS: five cgroups, each with a task that wakes so often.
start_containers() {
	local box
	# On 6.6, cgroup v2 refuses events until a controller has changed hands.
	mount -t cgroup -o perf_event none /sys/fs/cgroup && umount /sys/fs/cgroup && sleep 1
	mount -t cgroup2 none /sys/fs/cgroup
	mkfifo /tmp/never
	for box in /sys/fs/cgroup/box{1..5}; do
		mkdir "$box"
		(while :; do read -rt "$1" || true; done) <>/tmp/never &>/dev/null &
		echo $! >"$box/cgroup.procs"
	done
}

# has_figures COUNT AWK_CONDITION OPTION...: a monitor that counts nothing would be cheap.
has_figures() {
	local count
	count=$(zenpmu stat -I 100 -n 1 -f csv "${@:3}" | awk -F, "\$9 ~ /^[0-9]/ && $2" | wc -l)
	((count == $1)) || { echo "the monitor has $count figures with $2, and not $1" && return 1; }
}

# perf needs a second command for the cgroups.
time_the_service() {
	local machine containers
	start_containers 0.05
	has_figures 5 '/,cgroup,.box.*,busy_cpus,/' "${SERVICE[@]}" || return
	machine=$(measure perf perf stat -a -e "$(default_events)$(further_events)" -I $LONG_MS --interval-count) &&
		containers=$(measure perf perf stat -a -e "$DEFAULT_CORE_EVENTS$(further_core_events)" --for-each-cgroup box1,box2,box3,box4,box5 -I $LONG_MS --interval-count) &&
		echo "perf $((${machine#* } + ${containers#* }))" &&
		measure service zenpmu stat -I $LONG_MS "${SERVICE[@]}" -f prometheus -n
}

time_in_guest() {
	local format
	# shellcheck disable=SC2016 # for awk
	has_figures 118 '!$10' || return
	measure perf perf stat -a -e "$(default_events)" -I 100 --interval-count || return
	for format in table csv json prometheus; do
		measure default-$format zenpmu stat -I 100 -f $format -n || return
	done
	measure perf perf stat -a -e "$(default_events)" -I $LONG_MS --interval-count &&
		measure default-sliced zenpmu stat -I $LONG_MS -f prometheus -n &&
		measure perf perf stat -a -e "$(default_events)$(further_events)" -I $LONG_MS --interval-count &&
		measure all-sliced zenpmu stat -I $LONG_MS --show all -f prometheus -n &&
		time_the_service
}

# The slices are spread evenly, so a load need not last a whole interval.
switch_in_guest() {
	local load=(/host/driver-load load=vcpu seconds=6)
	"${load[@]}" mark=1 &&
		zenpmu stat -o /dev/null -I $LONG_MS --share 100 "${load[@]}" mark=2 &&
		zenpmu stat -o /dev/null -I $LONG_MS "${load[@]}" mark=3 &&
		zenpmu stat -o /dev/null -I $LONG_MS --show all "${load[@]}" mark=4 &&
		start_containers 0.5 &&
		zenpmu stat -o /dev/null -I $LONG_MS "${SERVICE[@]}" "${load[@]}" mark=5 &&
		mkdir /sys/fs/cgroup/{first,second} &&
		/host/driver-load load=cgroups rounds=50000 mark=6 &&
		zenpmu stat -o /dev/null -I $LONG_MS "${SERVICE[@]}" /host/driver-load load=cgroups rounds=50000 mark=7
}
