# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The verifier as it is installed, on a stand-in for a Zen 4. No count here comes from a PMU.

# Sets $verify, $rate (the stand-in sysctl) and $json and $markdown, and enters an empty directory.
install_verifier() {
	local top=$BATS_TEST_TMPDIR
	verify=$top/installed/scripts/verify rate=$top/perf_event_max_sample_rate
	json=out/zenpmu-report.json markdown=out/zenpmu-report.md
	mkdir -p "$top"/{installed,pmus/cpu/events,home,tmp,work}
	copy_installed_scripts "$top/installed"
	echo event=0x120,umask=0x01 >"$top/pmus/cpu/events/ref-cycles"
	echo 100000 >"$rate"
	printf '%s\t: %s\n' vendor_id AuthenticAMD 'cpu family' 25 model 17 'model name' 'Stand-in | Zen' stepping 1 \
		flags hypervisor >"$top/cpuinfo"
	sed -i "s,/proc/cpuinfo,$top/cpuinfo,; s,^PMUS=.*,PMUS=$top/pmus,; s,^SAMPLE_RATE=.*,SAMPLE_RATE=$rate,
		s,/proc/sys/kernel/perf_event_paranoid,$top/paranoid,; s,^GRACE_S=.*,GRACE_S=1," "$top"/installed/scripts/verifier/*.sh
	echo 2 >"$top/paranoid"
	stand_in_programs
	unset PERF TAP REPORT WORKLOAD WORKLOAD_SECONDS XDG_CACHE_HOME ZENPMU_CACHE
	export HOME=$top/home TMPDIR=$top/tmp
	cd "$top/work" || return
}

# Like the real one, this perf litters, and exits 0 when a signal kills its command.
stand_in_programs() {
	stand_in ibs-workload <<<'echo tsc_ticks 1000000000'
	stand_in zen-query <<-'EOF'
		case $1 in
		cpuid) printf '%s\n' '8000001b 00000bff 00000000 00000000 00000000' '80000022 00000007 00304106 00000fff 00000000' ;;
		may) echo "${MAY:-OK}" ;;
		room) if [[ -e ${CROWDED:-} ]]; then echo "$3 0"; else echo "$3 $3"; fi ;;
		esac
	EOF
	stand_in uname <<<"echo \${RELEASE:-6.6.26-zenpmu0.0.7.260102030405.0123456789}"
	stand_in zenpmu-perf <<-'EOF'
		case $1 in
		--version) echo 'perf version stand-in' ;;
		list) echo ref-cycles && seq 999 ;;
		stat)
			mkdir -p ~/.debug && mktemp >/dev/null
			eval "${IN_PERF:-}"
			count=1000000000 events=$6
			shift 6
			[[ $1 != -- ]] || shift
			if [[ $1 == sleep ]]; then count=1000; else "$@"; fi
			status=$?
			tr , '\n' <<<"$events" | sed "s/^/${COUNT:-$count},,/" >counts
			exit $((status > 128 ? 0 : status))
			;;
		esac
	EOF
}

# holds FILTER: of the JSON report.
holds() {
	jq -e "$@" "$json"
}

# The stand-ins and workloads of a test write the ids of their processes to ../pids.
nothing_is_left() {
	local pid
	[[ -z $(find "$HOME" "$TMPDIR" -mindepth 1) && $(<"$rate") == 100000 ]]
	[[ -s ../pids ]]
	while read -r pid; do
		if grep -sE '^State:\s+[^Z[:space:]]' "/proc/$pid/status"; then return 1; fi
	done <../pids
}
