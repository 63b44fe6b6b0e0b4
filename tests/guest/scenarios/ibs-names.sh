# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Recordings of the programs of tests/ibs/programs/.

# They leave the guest, so that the host's addr2line and speed can serve.
scenario_named_recordings() {
	local load='/host/busy /host/plugin.so 300000; /host/stripped /host/plugin.so 300000; true'
	mkdir /tmp/named && cd /tmp/named || return
	zenpmu ibs record -g -F 20000 -o own.data -- bash -c "$load" >summary &&
		perf record -q -N -a -e ibs_op//,ibs_fetch// -c 50000 --raw-samples -o plain.data -- bash -c "$load" &&
		cp /proc/kallsyms . && tar -cz . | base64
}

scenario_sharing() {
	zenpmu ibs record -F 20000 -o /tmp/share.data -- /host/share "$1" 1500000 >/dev/null 2>&1 &&
		zenpmu ibs --sharing --csv /tmp/share.data
}

scenario_record_as_user() {
	as_user zenpmu ibs record -g -o /tmp/user.data -- bash -c '/host/busy /host/plugin.so 1000000; exit 3'
}

scenario_record_machine_as_user() { as_user zenpmu ibs record -a -o /tmp/user.data -- true; }

scenario_record_machine() {
	mkdir /tmp/groups && mount -t cgroup -o perf_event none /tmp/groups || return
	zenpmu ibs record -a -o /tmp/all.data -- bash -c 'mkdir /tmp/groups/shop &&
		echo $$ >/tmp/groups/shop/tasks && /host/busy /host/plugin.so 1000000' \
		>/dev/null && zenpmu ibs --by cgroup,sym /tmp/all.data
}

# in_group CGROUP COMMAND..., after scenario_record_machine.
in_group() {
	mkdir -p "/tmp/groups/$1"
	echo $BASHPID >"/tmp/groups/$1/tasks"
	exec "${@:2}"
}

# One container is busy, and the other wakes briefly on the other CPU. It prints "SOURCE NAME PERCENT".
scenario_unequal_containers() {
	local key load="(in_group big$1 taskset -c 0 /host/busy /host/plugin.so 3000000) &
		(in_group small$1 taskset -c 1 bash -c 'ibs-workload spin 200000; for _ in {1..40}; do read -rt 0.004 <>/dev/ttyS1; done'); wait"
	export -f in_group
	perf record -B -q -a --all-cgroups --raw-samples -e ibs_op/cnt_ctl=1/ "$1" "$2" -o /tmp/two.data -- bash -c "$load" >/dev/null || return
	for key in sym cgroup; do
		perf report --stdio -q --sort $key -i /tmp/two.data 2>/dev/null | awk 'NF { print "perf", $NF, $1 + 0 }'
		zenpmu ibs --by $key --top 100 /tmp/two.data 2>/dev/null | awk '$2 ~ /%$/ { print "ours", $NF, $2 + 0, $1 }'
	done
}

# Two services run. It records one of them, and prints the rows, and the commands that perf finds in the file.
scenario_attach() {
	local scope
	(in_group web/worker taskset -c 0 /host/busy /host/plugin.so 1000000000) &
	local -A scopes=([pid]="-p $!" [cgroup]='-G web' [cpu]='-C 0 --shares time')
	(in_group other taskset -c 1 ibs-workload spin 100000000000) &
	sleep 0.1
	read -ra scope <<<"${scopes[$1]}"
	zenpmu ibs record "${scope[@]}" -F 20000 -o /tmp/attached.data -- sleep 0.1 || return
	killall busy
	# The parent is mostly in the kernel, so its own function is far down.
	zenpmu ibs --by sym,dso --top 200 /tmp/attached.data
	perf script -i /tmp/attached.data -F comm | sort -u | sed 's/^ */command /'
}

# The program, which has no build id, and its library are gone when the names are asked for.
scenario_names_survive() {
	mkdir /tmp/brief && cp /host/{anonymous,plugin.so} /tmp/brief
	zenpmu ibs record -F 20000 -o /tmp/brief.data -- /tmp/brief/anonymous /tmp/brief/plugin.so 300000 &>/dev/null
	rm /tmp/brief/* && cp /host/share /tmp/brief/anonymous
	zenpmu ibs --by sym /tmp/brief.data && perf report --stdio --sort sym -i /tmp/brief.data | sed 's/^/perf /'
}

scenario_lost_thread_file() {
	perf record -q --threads -e ibs_op// -c 30000 --raw-samples --no-buildid -o /tmp/threads -- ibs-workload spin 200000 &&
		zenpmu ibs /tmp/threads >/dev/null && rm /tmp/threads/data.1 && zenpmu ibs /tmp/threads
}
