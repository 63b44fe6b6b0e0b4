#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Workloads by name, on a fixture machine. The paths and files follow each manager's source; no manager is run.
# shellcheck disable=SC2030,SC2031 # helpers read the $output of the test that calls them

load ../lib/common
load ../lib/monitor
load ../lib/prometheus

UID1=1f0c2a9e-77b1-4c3d-9a10-5e6f7a8b9c0d
SLICE=pod${UID1//-/_}.slice
A=$(id_of a) B=$(id_of b)

setup_file() {
	prepare_fixtures
	find_prometheus
}

setup() {
	export FIXTURE=$BATS_TEST_TMPDIR/machine
	fixture_machine 4 1 2
	fixture_views
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	end_started
}

report() {
	run -0 "$MONITOR" stat -I 10 -n 1 -f json "$@"
}

names() {
	jq -r 'select(.domain == "cgroup" and .id != "(other)") | .workload' <<<"$output" | paste -sd' '
}

# is_called PATH WORKLOAD [PART]: with a task there, and nowhere else.
is_called() {
	: >"$FIXTURE/tasks"
	runs_on 0 "$1"
	report --top-cgroups 1
	[[ $(names) == "$2" ]] || { echo "$1 is '$(names)', and not '$2'" && false; }
	report --unfold
	[[ $(names) == "$2${3:+/$3}" ]] || { echo "$1 unfolds to '$(names)', and not '$3'" && false; }
}

has_labels() {
	jq -se ".[0] | $1" <<<"$output"
}

@test "fixture: a pod has its name under each cgroup driver and runtime, and in a node that is a container" {
	pod_link shop cart-6d9f $UID1 redis "$A"
	for path in "kubepods.slice/kubepods-$SLICE/cri-containerd-$A.scope" \
		"kubepods.slice/kubepods-burstable.slice/kubepods-burstable-$SLICE/crio-$A.scope/container" \
		"kubepods.slice/kubepods-besteffort.slice/kubepods-besteffort-$SLICE/docker-$A.scope" \
		"kubepods/pod$UID1/$A" "kubepods/burstable/pod$UID1/crio-$A" \
		"system.slice/containerd.service/kubepods-burstable-$SLICE:cri-containerd:$A" \
		"system.slice/docker-$B.scope/kubelet.slice/kubelet-kubepods.slice/kubelet-kubepods-$SLICE/cri-containerd-$A.scope"; do
		is_called "$path" shop/cart-6d9f redis
	done
	has_labels "[.kind, .pod_namespace, .pod_name, .container_name, .container_id] == [\"pod\", \"shop\", \"cart-6d9f\", \"redis\", \"$A\"]"
	is_called "kubepods/pod$UID1/crio-conmon-$A" shop/cart-6d9f "crio-conmon-${A::12}"
}

@test "fixture: a pod without links has crictl's ids, or what its directory and mounts say" {
	pod=kubepods/pod0123456789abcdef0123456789abcdef
	is_called "$pod/$A" "${A::13}" "${A::13}"
	has_labels '.pod_name == null'
	mkdir -p "$FIXTURE/var/log/pods/kube-system_etcd-node1_${pod#*/pod}"
	process 50 "$pod/$A" 1 etcd
	echo "9 8 0:1 /var/lib/kubelet/pods/${pod#*/pod}/containers/etcd/5e6f /dev/termination-log rw" >"$FIXTURE/proc/50/mountinfo"
	is_called "$pod/$A" kube-system/etcd-node1 etcd
	process 51 "$pod/$B" 1 /pause
	is_called "$pod/$B" kube-system/etcd-node1 pause
}

@test "fixture: a link that was cut to fit still names its pod and container" {
	long=$(printf 'p%.0s' {1..210})
	pod_link shop "$long" $UID1 redis "$A"
	is_called "kubepods/pod$UID1/$A" "shop/$long" redis
}

@test "fixture: Docker's and Podman's containers have their names, or the ids that ps shows" {
	for path in "system.slice/docker-$A.scope" "docker/$A" "machine.slice/libpod-$A.scope" "default/$A"; do
		is_called "$path" "${A::12}"
	done
	install -D /dev/stdin "$FIXTURE/var/lib/docker/containers/$A/config.v2.json" \
		<<<'{"Config":{"Labels":{"Name":"/label","a":"}}\",\"Name\":\"/x"}},"Name":"/shop-db"}'
	is_called "docker/$A" shop-db
	is_called "user.slice/user-1000.slice/user@1000.service/user.slice/docker-$A.scope/system.slice/cron.service" shop-db system.slice
	has_labels '.container_name == "shop-db"'

	process 60 "machine.slice/libpod-conmon-$B.scope" 1 /usr/bin/conmon --api-version 1 -c "$B" -n web
	is_called "machine.slice/libpod-$B.scope/container" web container
	is_called "machine.slice/libpod-conmon-$B.scope" "libpod-conmon-${B::12}.scope"
	process 61 '' 60 init
	for path in "libpod_parent/libpod-$B" "system.slice/shop.service/libpod-payload-$B" "machine.slice/machine-libpod_pod_$A.slice/libpod-$B.scope"; do
		process 62 "$path" 61 nginx
		is_called "$path" web
	done
}

@test "fixture: a process that only looks like a conmon renames no container" {
	process 70 user.slice 1 conmon -c "$A" -n forged
	process 71 "libpod_parent/libpod-$A" 1 nginx
	is_called "libpod_parent/libpod-$A" "${A::12}"
}

@test "fixture: a virtual machine has its whole name, or what the path keeps of it" {
	scope='machine.slice/machine-qemu\x2d7\x2dweb\x2d01.scope'
	is_called "$scope/libvirt/vcpu0" web-01 vcpu0
	is_called "$scope/vcpu1" web-01 vcpu1
	is_called machine/production.partition/qemu-7-web01.libvirt-qemu/emulator web01 emulator
	is_called 'machine.slice/machine-qemu\x2d8.scope' domain-8
	echo 80 >"$FIXTURE/sys/fs/cgroup/$scope/vcpu1/cgroup.threads"
	install -D /dev/stdin "$FIXTURE/run/libvirt/qemu/web_-01.pid" <<<80
	is_called "$scope/vcpu1" web_-01 vcpu1
	process 81 "$scope/libvirt/emulator" 1 qemu-system-x86_64 -name 'guest=网站,,01,debug-threads=on'
	is_called "$scope/libvirt/iothread1" 网站,01 iothread1
	has_labels '.vm_name == "网站,01" and .kind == "vm"'
}

@test "fixture: Proxmox, LXC, Slurm and systemd have their names" {
	is_called qemu.slice/104.scope vm-104
	is_called lxc/105/ns/init.scope ct-105 ns
	install -D /dev/stdin "$FIXTURE/etc/pve/qemu-server/104.conf" <<<$'name: web01\r\nmemory: 1\r\n[snapshot]\r\nname: old'
	install -D /dev/stdin "$FIXTURE/etc/pve/lxc/105.conf" <<<$'arch: amd64\nhostname: db1'
	is_called qemu.slice/104.scope web01
	is_called lxc/105 db1
	is_called lxc.payload.db2/system.slice/cron.service db2 system.slice
	is_called lxc.monitor.db2 /lxc.monitor.db2
	is_called system.slice/slurmstepd.scope/job_4711/step_0/user/task_3 slurm/4711 step_0
	is_called system.slice/n1_slurmstepd.scope/job_4711/step_batch slurm/4711 step_batch
	is_called slurm/uid_1000/job_4712/step_0/task_3 slurm/4712 step_0
	is_called system.slice/nginx.service nginx.service
	is_called 'system.slice/system-getty.slice/getty@tty\x2d1.service/worker' 'getty@tty\x2d1.service' worker
	is_called user.slice/user-1000.slice/user@1000.service/app.slice/dbus.service user@1000/dbus.service
}

@test "fixture: a name that comes after its container is picked up" {
	runs_on 0 "kubepods/pod$UID1/$A"
	export -f pod_link
	run -0 "$MONITOR" stat -I 100 -f json --top-cgroups 1 bash -c "sleep 0.35; pod_link shop cart $UID1 redis $A; sleep 1.5"
	[[ $(names) == "${A::13} "*' shop/cart' ]]
}

# shellcheck disable=SC1003,SC2016 # the names are not to be expanded
@test "fixture: hostile and overlong names stay text in every format" {
	name=$'=a,,"b" \\{x}\n\e[2J\xff'$(printf 'y%.0s' {1..5000})
	shown='=a,"b" \{x}\x0a\x1b[2J\xff'$(printf 'y%.0s' {1..303})
	process 90 qemu.slice/1.scope 1 kvm -name "$name"
	runs_on 0 qemu.slice/1.scope
	pod_link $'n"\n' '$(p),\' $UID1 $'c\e' "$A"
	runs_on 1 "kubepods/pod$UID1/$A"
	report --unfold
	[[ $(names) == 'n"\x0a/$(p),\/c\x1b '"$shown" ]]
	report -G "$shown" -f csv
	[[ $(python3 -c 'import csv, sys; print(*{row["workload"] for row in csv.DictReader(sys.stdin)})' <<<"$output") == "'$shown" ]]
	report --unfold -f table
	[[ $output == *" $shown"* && $output != *$'\e'* ]]
	report --unfold -f prometheus
	promtool check metrics <<<"$output"
	[[ $output == *'pod_namespace="n\"\\x0a",pod_name="$(p),\\",container_name="c\\x1b"'* ]]
}

@test "fixture: seeded random paths give one row each, and the rows add up to the machine" {
	local pieces=(kubepods "pod$UID1" "kubepods-$SLICE" "kubepods-$SLICE:x:$A" "$A" "libpod-$B.scope" 'machine-qemu\x2d.scope' .scope
		'machine-qemu\x2d7\x2d.scope' libvirt lxc 1 lxc.payload. job_ uid_1 job_1 user@1.service a.service pod : $'\xff' "$(printf 'z%.0s' {1..255})")
	RANDOM=${SEED:-1}
	for _ in {1..6}; do
		: >"$FIXTURE/tasks"
		for cpu in {0..7}; do
			path=${pieces[RANDOM % ${#pieces[@]}]}
			while ((RANDOM % 4 && ${#path} < 600)); do path+=/${pieces[RANDOM % ${#pieces[@]}]}; done
			runs_on "$cpu" "$path"
		done
		for option in --unfold --sort=memory; do
			report --top-cgroups 5 $option
			jq -se '(map(.id) | unique | length) == length and (map(.busy_cpus * .period_s) | add | round) == 8' <<<"$output" >/dev/null
		done
	done
}

@test "fixture: workloads rank by any figure, and say where they ran" {
	fixture_workloads
	report --top-cgroups 2
	[[ $(names) == 'shop/cart-6d9f web_01' ]]
	has_labels ".id == \"/$POD\" and (.ccxs | keys) == [\"0\", \"1\", \"2\", \"3\"]"
	report --top-cgroups 1 --sort memory
	[[ $(names) == scan.service ]]
	counts "$CORE" 4 0xc0 9000000000
	report --top-cgroups 1 --sort ipc
	[[ $(names) == web_01 ]]
	report --top-cgroups 5 -f table
	says ' 0-1 +web_01$'
	says '^  2  shop/cart-6d9f [0-9.]+, scan\.service [0-9.]+$'
	run -2 "$MONITOR" stat --sort read_mb_per_s
	says "not 'read_mb_per_s'"
}

@test "fixture: -G takes a name, the start of an id, a wildcard or a path" {
	fixture_workloads
	for pair in shop/cart-6d9f=shop/cart-6d9f cart-6d9f=shop/cart-6d9f 1f0c2a=shop/cart-6d9f redis=shop/cart-6d9f/redis \
		"$(id_of app | cut -c-6)=shop/cart-6d9f/app" web_01/vcpu1=web_01/vcpu1 scan=scan.service 's*=shop/cart-6d9f scan.service' \
		'system.slice/*=scan.service' "$POD=shop/cart-6d9f" system.slice=/system.slice; do
		report -G "${pair%=*}"
		[[ $(names) == "${pair#*=}" ]] || { echo "$pair: $(names)" && false; }
	done
	report -G web_01 --unfold
	[[ $(names) == 'web_01/vcpu0 web_01/vcpu1' ]]
	pod_link test cart-6d9f "2$UID1" app "$A"
	cgroup "kubepods/pod2$UID1/$A" 0
	run -2 "$MONITOR" stat -G cart-6d9f
	says '^  shop/cart-6d9f  /kubepods.slice/'
	says '^  test/cart-6d9f  /kubepods/'
	run -1 "$MONITOR" stat -G 'none*'
	says "has the path, name or id 'none\*'"
}

@test "fixture: a workload that was chosen by name is followed into its next cgroup" {
	pod_link shop db-0 $UID1 db "$A"
	runs_on -1 "kubepods/pod$UID1/$A"
	export -f pod_link runs_on cgroup
	run -0 "$MONITOR" stat -I 100 -f json -G shop/db-0 bash -c "sleep 0.3; : >$FIXTURE/tasks; sleep 0.3; mv $FIXTURE/sys/fs/cgroup/kubepods gone
		sleep 0.5; pod_link shop db-0 2$UID1 db $B; runs_on -1 kubepods/pod2$UID1/$B; sleep 0.6"
	says '"ipc":"gone"'
	jq -se "last | .id == \"/kubepods/pod2$UID1\" and .busy_cpus > 0" <<<"$output"
}

# counter NAME CGROUP: from the page that was fetched last.
counter() {
	awk -v name="zenpmu_cgroup_$1_total{cgroup=\"$2\"}" '$1 == name { printf "%.0f\n", $2 }' page
}

has_reached() {
	get -o page "$address/metrics" && (($(counter "$1" "$2") + 0 >= $3))
}

@test "fixture: a counter goes on while its workload is not among the busiest, or sleeps, and the rest is summed up" {
	for pair in 0=a 1=a 2=a 3=b 4=b 5=c 6=d; do runs_on "${pair%=*}" "${pair#*=}"; done
	serve "$MONITOR" -I 100 --show all --top-cgroups 1 --max-workloads 2
	eventually has_reached cpu_seconds /b 10
	promtool check metrics <page
	[[ $(counter cpu_seconds /a) == $(($(counter cpu_seconds /b) * 3 / 2)) && $(counter cpu_seconds '(other)') == $(counter cpu_seconds /a) ]]
	in_range $((100 * $(counter instructions /b) / $(counter cycles /b))) 82 84
	[[ $(grep -c '^zenpmu_cgroup_info' page) == 3 && $(grep -c '^zenpmu_cgroup_instructions_per_cycle' page) == 2 ]]

	before=$(counter cpu_seconds /b)
	printf '%s 9 a\n' 3 4 >>"$FIXTURE/tasks"
	eventually has_reached cpu_seconds /a $((3 * before + 30))
	in_range "$(counter cpu_seconds /b)" "$before" $((3 * before))
	echo '-1 9 c' >>"$FIXTURE/tasks"
	eventually has_reached cpu_seconds /c 8
	[[ $(grep -c '^zenpmu_cgroup_info' page) == 3 ]]
}

@test "fixture: a job that comes while the groups are opened, and goes just after the first reading, has its name" {
	mkdir job
	printf '%s\n' 'map job machine/sys/fs/cgroup/job' 'probe machine/sys/fs/cgroup/job machine/gone' >"$FIXTURE/moves"
	echo '0 7 ../../../gone' >"$FIXTURE/tasks"
	report --top-cgroups 5
	[[ $(jq -r 'select(.domain == "cgroup").id' <<<"$output" | sort | paste -sd' ') == '(other) /job' ]]
}

@test "fixture: thousands of workloads that come and go leave memory and series bounded" {
	rm -r "$FIXTURE"
	fixture_machine 8 8 2
	fixture_views
	mkdir gone
	serve "$ORDINARY_MONITOR" -I 10 --show load --top-cgroups 5
	for round in {1..40}; do
		printf "$FIXTURE/sys/fs/cgroup/system.slice/job-$round-%d.service\\0" {0..127} | xargs -0 mkdir -p
		for cpu in {0..127}; do echo "$cpu $((round * 128 + cpu)) system.slice/job-$round-$cpu.service"; done >next
		mv next "$FIXTURE/tasks"
		eventually has_reached cpu_seconds "/system.slice/job-$round-0.service" 2
		# Moved, since a file system would use their inodes again, and the kernel's ids are never.
		mv "$FIXTURE/sys/fs/cgroup/system.slice/job-$round-"* gone
		in_range "$(grep -c '^zenpmu_cgroup_info' page)" 128 502
		in_range "$(grep -c '^zenpmu' page)" 500 3500
		kib[round]=$(awk '/^RssAnon/ { print $2 }' "/proc/$server/status")
	done
	in_range "${kib[40]}" 1 $((kib[24] + 512))
}
