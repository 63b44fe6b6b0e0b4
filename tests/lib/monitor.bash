# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Reads the monitor's CSV, and makes fixture machines for it. A fixture is invented files and the
# stand-ins of tests/monitor/, not hardware.

# figure DOMAIN ID KEY: from the last report in $output. A missing value gives its reason, and a
# scaled one ends in *.
figure() {
	awk -F, -v domain="$1" -v id="$2" -v key="$3" '$4 == domain && $5 == id && $8 == key {
		found = $11 ? $11 $9 : sprintf("%.10g%s", $9, $10 ? "*" : "") } END { print found }' <<<"$output"
}

# shows DOMAIN ID KEY EXPECTED
shows() {
	[[ $(figure "${@:1:3}") == "$4" ]] && return
	echo "$1 $2 $3: got '$(figure "${@:1:3}")', expected $4"
	return 1
}

# shows_about DOMAIN ID KEY EXPRESSION [MARK]: to within 0.2 percent.
shows_about() {
	awk -v got="$(figure "${@:1:3}")" -v mark="${5:-}" -v name="$1 $2 $3" "BEGIN { want = $4"'
		if (got == sprintf("%.10g%s", got, mark) && (got / want - 1) ^ 2 < 0.002 ^ 2) exit
		print name ": got " got ", expected " want mark; exit 1 }'
}

# The older sanitizers cannot start under the address randomisation of newer kernels, if PIE.
SANITIZERS='-fsanitize=address,undefined -fno-sanitize-recover=all -static-libasan -no-pie'

# For setup_file. $MONITOR runs the program under ASan and UBSan on the machine in $FIXTURE, and
# $ORDINARY_MONITOR runs it as users get it.
prepare_fixtures() {
	local script='#!/bin/bash\nASAN_OPTIONS=exitcode=99 LD_PRELOAD=%q exec %q "$@"\n'
	"$PROJECT/scripts/tools"
	BUILD=$BUILD/sanitized CFLAGS="-O1 -g $SANITIZERS" "$PROJECT/scripts/tools"
	gcc -shared -fPIC -Wall -Wextra -Werror -o "$BUILD/stand-ins.so" "$PROJECT/tests/monitor/stand-ins.c"
	export MONITOR=$BUILD/monitor ORDINARY_MONITOR=$BUILD/ordinary-monitor
	# shellcheck disable=SC2059 # the format is ours
	{
		printf "$script" "$BUILD/stand-ins.so" "$BUILD/sanitized/zenpmu" >"$MONITOR"
		printf "$script" "$BUILD/stand-ins.so" "$BUILD/zenpmu" >"$ORDINARY_MONITOR"
	}
	chmod +x "$MONITOR" "$ORDINARY_MONITOR"
}

SOFTWARE=1 CORE=4 L3=11 DF=12 POWER=13 MSR=14 FIRST_UMC=20
LATENCY=0x0303c00000003fac REQUESTS=0x0303c00000003fad
FIXTURE_PMUS=sys/bus/event_source/devices

# counts TYPE CPU CONFIG COUNT [ENABLED_NS [RUNNING_NS]]
counts() {
	echo "$1 $2 $3 $4 ${5:-1000000000} ${6:-${5:-1000000000}}" >>"$FIXTURE/counts"
}

# processor FAMILY MODEL [FLAGS [VENDOR]]
processor() {
	printf 'vendor_id\t: %s\ncpu family\t: %d\nmodel\t\t: %d\nmodel name\t: fixture\nflags\t\t: fpu %s\n\n' \
		"${4:-AuthenticAMD}" "$1" "$2" "${3-perfctr_llc}" >"$FIXTURE/proc/cpuinfo"
}

# pmu NAME TYPE CPUMASK FIELD=BITS...
pmu() {
	local dir=$FIXTURE/$FIXTURE_PMUS/$1 field
	mkdir -p "$dir/format"
	echo "$2" >"$dir/type"
	echo "$3" >"$dir/cpumask"
	for field in "${@:4}"; do echo "config:${field#*=}" >"$dir/format/${field%=*}"; done
}

# fixture_machine CCXS CORES_PER_CCX UMCS: a Zen 5 of two sockets. As on a real one, the second
# threads of all cores come after the first ones.
fixture_machine() {
	local cores=$(($1 * $2)) system=$FIXTURE/sys/devices/system umc socket
	mkdir -p "$FIXTURE"/{proc,dev} "$system"/node/node{0,1}
	seq -f "$system/cpu/cpu%g" 0 $((2 * cores - 1)) | sed 's,.*,&/topology\n&/cache/index3,' | xargs -d'\n' mkdir -p
	echo "0-$((2 * cores - 1))" | tee "$system/cpu/online" >"$system/cpu/possible"
	awk -v cores=$cores -v width="$2" -v to="$system" 'function put(file, text) { print text >(to file); close(to file) }
		function both(first, count) { return first "-" first + count - 1 "," first + cores "-" first + cores + count - 1 }
		BEGIN {
			put("/node/online", "0-1")
			for (node = 0; node < 2; node++) put("/node/node" node "/cpulist", both(node * cores / 2, cores / 2))
			for (cpu = 0; cpu < 2 * cores; cpu++) {
				put("/cpu/cpu" cpu "/topology/physical_package_id", int(cpu % cores * 2 / cores))
				put("/cpu/cpu" cpu "/cache/index3/shared_cpu_list", both(cpu % cores - cpu % width, width))
			}
		}'
	processor 0x1a 2
	pmu cpu $CORE '' event=0-7,32-35 umask=8-15 cmask=24-31
	pmu amd_l3 $L3 "$(seq -s, 0 "$2" $((cores - 1)))" event=0-7 umask=8-15 enallslices=46 enallcores=47 \
		sliceid=48-50 threadmask=56-57
	counts $CORE -1 0xc1 3000000000
	counts $CORE -1 0xc0 2500000000
	counts $CORE -1 0x76 2000000000
	counts $CORE -1 0x100000120 1000000000
	counts $L3 -1 0xff04 80000000
	counts $L3 -1 0x0104 20000000
	counts $L3 -1 $LATENCY 1200000
	counts $L3 -1 $REQUESTS 100000
	for ((umc = 0; umc < $3; umc++)); do
		socket=$((umc * 2 / $3))
		pmu "amd_umc_$umc" $((FIRST_UMC + umc)) $((socket * cores / 2)) event=0-7 rdwrmask=8-9
		counts $((FIRST_UMC + umc)) -1 0x00 3000000000
		counts $((FIRST_UMC + umc)) -1 0x10a 250000000
		counts $((FIRST_UMC + umc)) -1 0x20a $((1000000 * (umc + 1)))
		counts $((FIRST_UMC + umc)) -1 0x14 1500000000
	done
	printf '%s\n' '0 0 2000 3000' '1 0 1800 2800' >"$FIXTURE/dev/hsmp"
}

# listed_event PMU NAME CONFIG
listed_event() {
	install -D /dev/stdin "$FIXTURE/$FIXTURE_PMUS/$1/events/$2" <<<"event=$3"
}

# The events of every view, on a machine of fixture_machine. Top-down has the sheet's worked example.
fixture_views() {
	local pair owners
	owners=$(cat "$FIXTURE/$FIXTURE_PMUS"/amd_umc_*/cpumask | sort -nu | paste -sd,)
	pmu amd_df $DF "$owners" event=0-7,32-37 umask=8-15,24-27
	counts $DF -1 -1 1000000
	pmu power $POWER "$owners" event=0-7
	listed_event power energy-pkg 0x02
	counts $POWER -1 2 $((200 << 32))
	for pair in 0x76=3000 0x1000001a0=4800 0x100001ea0=14880 0x7aa=1920 0xc1=1200 0x1080001a0=450 0x1000000c2=240 \
		0xc3=5 0x19f=1 0x2d6=1500 0xa2d6=1050 0x244=40 0x1444=20 0x844=25 0x4044=10 0x8044=5 0x100004865=50; do
		counts $CORE -1 "${pair%=*}" "${pair#*=}000000"
	done
	mkdir -p "$FIXTURE/proc/self"
	echo 'none /sys/fs/cgroup cgroup2 rw 0 0' >"$FIXTURE/proc/self/mounts"
	cgroup '' 0
}

# cgroup PATH MICROSECONDS: of version 2.
cgroup() {
	mkdir -p "$FIXTURE/sys/fs/cgroup/$1"
	echo "usage_usec $2" >"$FIXTURE/sys/fs/cgroup/$1/cpu.stat"
}

# runs_on CPU CGROUP [TID]: CPU -1 is any.
runs_on() {
	cgroup "$2" 0
	echo "$1 ${3:-$(stat -c %i "$FIXTURE/sys/fs/cgroup/$2" | tail -c 7)} $2" >>"$FIXTURE/tasks"
}

# The UMCs of fixture_machine then move what the fabric of fixture_views does, on each socket.
umcs_match_fabric() {
	local umc config
	for umc in 0 1; do
		for config in 0x10a 0x20a; do counts $((FIRST_UMC + umc)) -1 $config 24000000; done
	done
}

STARTED=()
end_started() {
	((${#STARTED[@]} == 0)) || kill "${STARTED[@]}" 2>/dev/null || true
}

# id_of WORD: a container's id of 64 digits.
id_of() {
	sha256sum <<<"$1" | cut -c-64
}

# pod_link NAMESPACE POD UID CONTAINER ID: as the kubelet makes it.
pod_link() {
	local name=$2_$1_$4-$5
	mkdir -p "$FIXTURE/var/log/containers"
	ln -s "/var/log/pods/$1_$2_$3/$4/0.log" "$FIXTURE/var/log/containers/${name::251}.log"
}

# process PID CGROUP PARENT WORD...: with that command line. CGROUP may be empty.
process() {
	mkdir -p "$FIXTURE/proc/$1" "$FIXTURE/sys/fs/cgroup/$2"
	echo "$1" >>"$FIXTURE/sys/fs/cgroup/$2/cgroup.threads"
	printf 'Name:\tx\nPPid:\t%d\n' "$3" >"$FIXTURE/proc/$1/status"
	echo "${4##*/}" >"$FIXTURE/proc/$1/comm"
	printf '%s\0' "${@:4}" >"$FIXTURE/proc/$1/cmdline"
}

# A pod with two containers, a virtual machine with two vCPUs and a service, on the CPUs from 0 to 6.
# The service has least CPU time, and reads most from memory.
fixture_workloads() {
	local uid=1f0c2a9e-77b1-4c3d-9a10-5e6f7a8b9c0d vm='machine.slice/machine-qemu\x2d7\x2dweb01.scope/libvirt' pair
	POD=kubepods.slice/kubepods-pod${uid//-/_}.slice
	for pair in 0=app 1=app 2=redis 3=redis; do
		runs_on "${pair%=*}" "$POD/cri-containerd-$(id_of "${pair#*=}").scope"
	done
	for pair in app redis; do pod_link shop cart-6d9f $uid $pair "$(id_of $pair)"; done
	runs_on 4 "$vm/vcpu0"
	runs_on 5 "$vm/vcpu1"
	process 700 "$vm/emulator" 1 qemu -name guest=web_01,debug-threads=on
	runs_on 6 system.slice/scan.service
	counts "$CORE" 6 0x100004865 900000000
}

# doctor_says KEY=VALUE...: in the result of a scenario of scenarios/doctor.sh.
doctor_says() {
	local pair
	for pair; do says "^${pair/=/ }$" || return; done
}
