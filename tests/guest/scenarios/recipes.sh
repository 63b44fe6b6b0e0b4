# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs the lines of /host/commands on a machine with a service that reads much memory, and a shell that reads
# little. Those without sudo are an ordinary user's.

scenario_recipes() {
	local command
	local -x STEPS PLACEMENT
	mount_cgroup2
	mkdir /sys/fs/cgroup/user.slice
	mkdir -m 777 /tmp/{root,user}
	# shellcheck disable=SC2016 # for the program's shell
	printf '#!/bin/sh\nexec $PLACEMENT ibs-workload chase 4 $STEPS\n' | tee /tmp/root/server >/tmp/user/server
	chmod +x /tmp/{root,user}/server
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	mkdir -p /sys/fs/cgroup/{system.slice/db.service,user.slice/shell}
	for command in system.slice/db.service:1000000 user.slice/shell:20000; do
		# shellcheck disable=SC2016 # for the inner shell
		bash -c 'echo $$ >/sys/fs/cgroup/$0/cgroup.procs; while :; do ibs-workload chase 1 $1; sleep 0.1; done' \
			"${command%:*}" "${command#*:}" >/dev/null &
	done
	while IFS= read -r command; do
		# The emulator runs one CPU at a time, so a load on another would upset the verifier's clock.
		[[ $command != *verify* ]] || jobs -p | xargs kill
		# Estimates need some time slices, and samples are slow to emulate.
		[[ $command == *'zenpmu '@(stat|profile)* ]] && STEPS=60000000 || STEPS=10000000
		# Left alone, the scheduler may move the program away from its memory.
		[[ $command == *'ibs_op// --raw-samples -- ./server' ]] && PLACEMENT='numactl -N0 -m1' || PLACEMENT=''
		# To a pipe, perf would write its recording.
		if [[ $command == sudo* ]]; then
			(cd /tmp/root && bash -c "${command#sudo }")
		else
			(cd /tmp/user && as_user bash -c "$command")
		fi </dev/null &>/tmp/output && echo "ran $command" || echo "failed $command"
		cat /tmp/output
	done </host/commands
}
