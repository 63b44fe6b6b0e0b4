# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs each command of /host/cases with our perf and with mainline's, for tests/answers/compare.

user() { as_user "$@"; }

# perf top has no end of its own. It has worked if it has drawn a screen.
top() {
	# Ends early: at the first screen, and perf's status does not count.
	timeout 3 "$@" --stdio -d 1 --ignore-vmlinux </dev/null 2>&1 | grep -q 'PerfTop:'
}

# words_at OFFSET COUNT, of perf.data
words_at() { od -An -v -tu8 -j "$1" -N $((8 * $2)) perf.data | xargs; }

print_attributes() {
	local size offset bytes end
	read -r size offset bytes < <(words_at 16 3)
	for ((end = offset + bytes; offset < end; offset += size)); do
		echo "attr $(words_at "$offset" 14)"
	done
}

# answer WHOSE COMMAND
answer() {
	local status=0 command=${2/perf stat /perf stat -x\\; -o counts }
	cd "/tmp/$1-files" || return
	rm -f counts
	[[ $2 != *' record '* || $2 == *' -o '* ]] || rm -f perf.data*
	PATH=/tmp/$1:$PATH eval "$command" </dev/null >out 2>err || status=$?
	echo "answer $1 $status"
	if ((status)); then
		awk 'NR <= 3 { print "error", $0 }' err
	elif [[ -e counts ]]; then
		sed -n 's/^[^#]/count &/p' counts
	elif [[ $2 == *' record '* && $2 != *' -o '* && -e perf.data ]]; then
		print_attributes
	elif [[ $2 == *'perf list '* ]]; then
		# 6.6 says this on its standard output, if the kernel has no tracing.
		awk '{ sub(/Error: failed to open tracing.*/, ""); print "list", $0 }' out
	fi
}

scenario_answers() {
	local command whose
	# Collecting build ids takes most of a recording's time.
	printf '[record]\nbuild-id = skip\n' >/etc/perfconfig
	export PERF_CONFIG=/etc/perfconfig
	mkdir -p /sys/fs/cgroup
	mount -t cgroup -o perf_event none /sys/fs/cgroup
	mkdir /sys/fs/cgroup/{system,user}.slice
	for whose in ours mainline; do
		mkdir -m 777 /tmp/$whose-files
		printf '#!/bin/sh\nexec ibs-workload spin 15000000\n' >/tmp/$whose-files/server
		chmod +x /tmp/$whose-files/server
	done
	while IFS= read -r command; do
		echo "case $command"
		answer ours "$command"
		answer mainline "$command"
	done </host/cases
}
