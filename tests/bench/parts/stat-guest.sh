# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What tests/bench/stat runs in the guest.

# cpu_ms COMMAND...
cpu_ms() {
	local TIMEFORMAT='%3U %3S'
	{ time "$@" >/dev/null 2>/tmp/errors; } 2>/tmp/time || { head /tmp/errors >&2 && return 1; }
	awk '{ print ($1 + $2) * 1000 }' /tmp/time
}

# measure NAME COMMAND...: its last argument, which is added here, is the number of intervals.
# Start-up, where perf is slowest, is taken out.
measure() {
	local short long
	short=$(cpu_ms "${@:2}" 1) && long=$(cpu_ms "${@:2}" 41) && echo "$1 $((long - short))"
}

default_events() {
	local whole=umask=0x3f,enallcores=1,enallslices=1,sliceid=3,threadmask=3 umc
	printf '{cpu/event=0xc1/,cpu/event=0xc0/,msr/aperf/,msr/mperf/}'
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
further_events() {
	printf ',r%s' 76 1000001a0 100001ea0 7aa 1080001a0 1000000c2 c3 19f 2d6 a2d6 244 1444 844 4044 8044 100004865
	ports 0x1f 12 0x{7,b}f{e,f}
	ports 0x81f 8 0xff{e,f}
	ports 0xd5f 6 0xf3{e,f}
	printf ,power/energy-pkg/
}

# An interval costs the same however long it is, so a short one with the long ones' share stands in for them.
time_in_guest() {
	local format
	# A monitor that counts nothing would be cheap.
	(($(zenpmu stat -I 100 -n 1 -f csv | grep -c ',0,,[0-9.]*$') == 107)) || return
	measure perf perf stat -a -e "$(default_events)" -I 100 --interval-count || return
	for format in table csv json prometheus; do
		measure $format zenpmu stat -I 100 -f $format -n || return
	done
	measure sliced zenpmu stat -I 100 --share 5 -f prometheus -n &&
		measure perf perf stat -a -e "$(default_events)$(further_events)" -I 100 --interval-count &&
		measure all-sliced zenpmu stat -I 100 --share 5 --show all -f prometheus -n
}

# Each load lasts three whole intervals.
switch_in_guest() {
	local load=(/host/driver-load load=vcpu seconds=6)
	"${load[@]}" mark=1 &&
		zenpmu stat -o /dev/null -I 2000 --share 100 "${load[@]}" mark=2 &&
		zenpmu stat -o /dev/null -I 2000 "${load[@]}" mark=3 &&
		zenpmu stat -o /dev/null -I 2000 --show all "${load[@]}" mark=4
}
