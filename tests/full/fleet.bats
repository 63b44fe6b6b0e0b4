#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The playbook, with Debian's Ansible, apt and dnf on scratch servers. A stand-in for ssh enters them.

load ../lib/common
load ../lib/server

HOSTS=(first second third fourth)

setup_file() {
	build_server rpm
	build_server deb
}

# add_stand_in NAME, on $server: it notes its calls, and then runs the script on standard input.
add_stand_in() {
	{ printf '%s\n' '#!/bin/bash' "echo \"$1 \$*\" >>/calls" && cat; } | install /dev/stdin "$server/stand-ins/$1"
}

# use_fleet rpm|deb
use_fleet() {
	local host
	use_server "$1"
	cd "$BATS_TEST_TMPDIR" || return
	ln -s /host/usr/include "$server/usr"
	put "$server/etc/os-release" ID=fixture VERSION_ID=9
	put "$server/etc/dnf/vars/releasever" 9
	mkdir -p "$server"/{etc/default,var/cache/apt/archives/partial,var/log/apt}
	put "$server/tools/scripts/installed/zenpmu-verify" '#!/bin/sh' 'exec /tools/scripts/verify'
	chmod +x "$server"/tools/scripts/installed/*
	add_stand_in systemctl <<-'EOF'
		[[ $1 != show ]] || printf '%s\n' LoadState=loaded ActiveState=inactive
		[[ $1 != is-enabled ]]
	EOF
	mv "$server/packages" packages
	fixture_package zenpmu-tools 0.3.0-1 "$PWD/packages"
	for host in "${HOSTS[@]}"; do cp -a "$server" "$host"; done
	printf '%s\n' "${HOSTS[@]}" >inventory
	stand_in ssh <<-EOF
		$(declare -f on_server)
		server=$PWD/\${*: -2:1}
		[[ ! -e \$server/faults/unreachable ]] || exit 255
		on_server sh -c "\${*: -1}"
	EOF
	printf '%s\n' '[defaults]' interpreter_python=/usr/bin/python3 "local_tmp=$PWD/ansible" \
		'[ssh_connection]' pipelining=true transfer_method=piped "ssh_executable=$BATS_TEST_TMPDIR/bin/ssh" >ansible.cfg
}

# play [VARIABLE=VALUE...]
play() {
	HOME=$PWD LC_ALL=C.UTF-8 ANSIBLE_CONFIG=ansible.cfg ansible-playbook -i inventory "$PROJECT/tools/ansible/zenpmu.yml" \
		-e '{"ansible_become": false, "zenpmu_batches": [1, 2, 1]}' \
		-e "zenpmu_packages=$PWD/packages zenpmu_reboot_command=/stand-ins/reboot $*" </dev/null 2>&1 | cat
	return "${PIPESTATUS[0]}"
}

kernels() {
	cat {first,second,third,fourth}/running | xargs
}

stops_at_the_failed_host() {
	use_fleet "$1"
	server=$PWD/second
	fault verify 1
	run -2 play
	says "Linux $NEW failed its trial, and was rolled back"
	[[ $(kernels) == "$NEW $OLD $NEW $OLD" ]]
	[[ ! -e second/lib/modules/$NEW && ! -e second/var/lib/zenpmu/install ]]
	boots_into "$OLD"
	diff /dev/null fourth/calls
	server=$PWD/third
	boots_into "$NEW"
	grep 'systemctl enable zenpmu' third/calls

	rm second/faults/verify
	: >first/calls
	play
	[[ $(kernels) == "$NEW $NEW $NEW $NEW" ]]
	run -1 grep -v '^systemctl' first/calls
}

@test "rpm: a host that fails is rolled back, its batch is finished, and a second run does only the rest" {
	stops_at_the_failed_host rpm
}

@test "deb: a host that fails is rolled back, its batch is finished, and a second run does only the rest" {
	stops_at_the_failed_host deb
}

@test "a host that does not answer stops the run" {
	use_fleet deb
	touch second/faults/unreachable
	run ! play
	says 'These hosts do not answer: second'
	[[ $(kernels) == "$NEW $OLD $NEW $OLD" ]]
}

@test "a refused install rolls no earlier one back" {
	use_fleet deb
	play zenpmu_hosts=first
	rm packages/{linux-,zenpmu-perf}*
	cp first/newer/* packages
	echo >>packages/config
	run -2 play zenpmu_hosts=first
	says 'does not match the manifest'
	server=$PWD/first
	boots_into "$NEW"
}

@test "a kernel that came by another way is left alone, and so is the installer's earlier one" {
	use_fleet deb
	server=$PWD/first
	on_server sh -c 'zenpmu-install --reboot /newer && zenpmu-promote'
	echo "$NEW" >first/running
	play zenpmu_hosts=first
	[[ -e first/lib/modules/$NEWER && $(<first/running) == "$NEW" ]]
}

@test "a folder with the module needs no reboot, and a host that fails loses it again" {
	use_fleet deb
	rm packages/{linux-*,zenpmu-perf*,manifest.json,config}
	fixture_package zenpmu-dkms 0.3.0-1 "$PWD/packages"
	for host in "${HOSTS[@]}"; do
		server=$PWD/$host
		put "$server/lib/modules/$OLD/build/Makefile"
		add_stand_in modprobe </dev/null
		add_stand_in rmmod </dev/null
	done
	put second/faults/verify 1
	run -2 play "zenpmu_service_options='--show all'"
	says 'The module failed'
	[[ -e first/opt/zenpmu-dkms && ! -e second/opt/zenpmu-dkms && ! -e fourth/opt/zenpmu-tools ]]
	[[ $(<first/etc/default/zenpmu) == "OPTIONS='--show all'" ]]
	grep -x 'modprobe zenpmu' first/calls
	grep -x 'rmmod zenpmu' second/calls
	run -1 grep reboot first/calls

	# A host keeps the module that an earlier run has verified.
	put first/faults/verify 1
	mkdir first/usr/src/zenpmu-0.3.0
	run -2 play zenpmu_hosts=first
	says 'The module failed'
	[[ -e first/opt/zenpmu-dkms ]]
}
