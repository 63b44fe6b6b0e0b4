# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# zenpmu profile and zenpmu diff, on the loads of tests/guest/causes.c.

CAUSE_STEPS=20000000

# profile NAME ARGUMENT...: after the summary, a line has the causes and the verdict's function and line.
profile() {
	local directory=/tmp/profile-$1
	${PROFILER:-} zenpmu profile -o "$directory" "${@:2}" || return
	jq -r '"found \([.findings[].cause] | join(",")) \(.findings[0].function) \(.findings[0].line)"' "$directory/profile.json"
}

# scenario_profile LOAD [NAME]
scenario_profile() { profile "${2:-$1}" -- numactl -N 0 -m 0 /host/causes load="$1" steps=$CAUSE_STEPS; }
scenario_profile_remote() { profile remote -- numactl -N 0 -m 1 /host/causes load=lookup steps=$CAUSE_STEPS; }
scenario_profile_as_user() { mkdir -m 777 /tmp/home && HOME=/tmp/home PROFILER=as_user scenario_profile lookup user; }
scenario_profile_data() { cat "/tmp/profile-$1/profile.json"; }

# A service runs beside a busier program of another kind.
scenario_profile_service() {
	mount_cgroup2
	mkdir -p /sys/fs/cgroup/system.slice/cart.service
	taskset -c 0 /host/causes load=guess steps=1000000000000 &
	echo $! >/sys/fs/cgroup/system.slice/cart.service/cgroup.procs
	taskset -c 1 /host/causes load=sprawl steps=1000000000000 &
	profile pid -p "$(</sys/fs/cgroup/system.slice/cart.service/cgroup.procs)" --seconds 1
	profile unit -G cart --seconds 1
	profile all -a --seconds 1
	jobs -p | xargs kill
	wait
	rmdir /sys/fs/cgroup/system.slice{/cart.service,}
	umount /sys/fs/cgroup
}

scenario_profile_why() {
	scenario_profile lookup before >/dev/null
	profile after -- numactl -N 0 -m 0 /host/causes load=lookup steps=$CAUSE_STEPS extra_percent=40 >/dev/null
	zenpmu diff /tmp/profile-{before,after}
}

# scenario_profile_ends: each line has what was tried, the status, the runs, and whether it was cut short.
scenario_profile_ends() {
	local spin='/host/causes load=healthy steps=1000000000000'
	try() {
		local status=0
		rm -rf /tmp/end
		"${@:2}" &>/dev/null || status=$?
		echo "$1 $status $(jq -r '"\(.runs | length) \(.was_cut_short) \(.sampling.samples > 100)"' /tmp/end/profile.json 2>/dev/null || ls /tmp/end 2>/dev/null || echo nothing)"
	}
	# shellcheck disable=SC2086 # several words
	{
		try status zenpmu profile -o /tmp/end --repeat 3 -- sh -c 'exit 7'
		try absent zenpmu profile -o /tmp/end -- /absent
		try no-perf env PERF=/absent zenpmu profile -o /tmp/end -- true
		try seconds zenpmu profile -o /tmp/end --repeat 2 --seconds 0.2 -- sh -c "$spin | cat"
		try interrupt timeout --foreground --preserve-status -s INT 0.6 zenpmu profile -o /tmp/end -- $spin
		sh -c "$spin; true" &
		sleep 0.1
		try attached timeout --foreground --preserve-status -s INT 1.4 zenpmu profile -o /tmp/end -p $! --seconds 0.8 --repeat 9
		killall causes
		HOME=/tmp/end try in-kernel as_user zenpmu profile -o /tmp/end -- dd if=/dev/zero of=/dev/null bs=1M count=100
		jq -r '.findings[0].cause' /tmp/end/profile.json
	}
	wait 2>/dev/null
	pidof perf zenpmu causes || true
}

# scenario_diff_pairs COUNT: the status of each comparison with an equal program, and with one that does 10% more.
scenario_diff_pairs() {
	local pair side extra
	for ((pair = 0; pair < $1; pair++)); do
		for side in 0 1 2; do
			# The load's own function has ten elevenths of the work.
			extra=$((side == 2 ? 11 : 0))
			zenpmu profile -o /tmp/side$side --repeat 5 -- /host/causes load=healthy steps=1500000 spread_percent=2 \
				seed=$((3 * pair + side)) extra_percent=$extra &>/dev/null || return
		done
		zenpmu diff --fail-above 0 /tmp/side{0,1} &>/dev/null
		echo "equal $?"
		zenpmu diff --fail-above 0 /tmp/side{0,2} 2>&1 | sed -n 's/^Where: *\([a-z]*\).*/where \1/p'
		echo "slower ${PIPESTATUS[0]}"
		rm -r /tmp/side?
	done
}
