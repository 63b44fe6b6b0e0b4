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
	as_user zenpmu ibs record -o /tmp/user.data -- bash -c '/host/busy /host/plugin.so 1000000; exit 3'
}

scenario_record_machine_as_user() { as_user zenpmu ibs record -a -o /tmp/user.data -- true; }

# perf can name the cgroups that exist already only with CONFIG_FHANDLE, so this one is new.
scenario_record_machine() {
	mkdir /tmp/groups && mount -t cgroup -o perf_event none /tmp/groups || return
	zenpmu ibs record -a -o /tmp/all.data -- bash -c 'mkdir /tmp/groups/shop &&
		echo $$ >/tmp/groups/shop/tasks && /host/busy /host/plugin.so 1000000' \
		>/dev/null && zenpmu ibs --by cgroup,sym /tmp/all.data
}

scenario_lost_thread_file() {
	perf record -q --threads -e ibs_op// -c 30000 --raw-samples --no-buildid -o /tmp/threads -- ibs-workload spin 200000 &&
		zenpmu ibs /tmp/threads >/dev/null && rm /tmp/threads/data.1 && zenpmu ibs /tmp/threads
}
