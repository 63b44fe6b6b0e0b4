#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The README's steps on an emulated RPM host, with the real systemd, dracut, kernel-install, dnf, GRUB
# and XFS. grubby, 20-grub.install and GRUB's blscfg are stand-ins.
# shellcheck disable=SC2016 # commands for the guest's shell

load ../lib/common
load ../lib/guest
load ../lib/host

setup_file() {
	prepare_host rpm
}

@test "dnf installs the tools, the stock kernel fails verification, and the new one installs cleanly" {
	run -0 on_host 'dnf -qy --releasever=9 install /host/zenpmu-tools-*.x86_64.rpm
		snapshot >before
		zenpmu-install /host
		rpm -V kernel zenpmu-perf zenpmu-tools && echo rpm verifies
		zenpmu-verify A2 || true'
	says "^running $OLD"
	says "the next boot takes Linux $NEW; the default is still /boot/vmlinuz-$OLD"
	says '^rpm verifies'
	says '^A2 +FAIL .*unpatched kernel'
	keep_disk armed
}

@test "after the reboot ref-cycles counts, the IBS self-tests pass, and the whole verifier promotes it" {
	run -0 on_host 'zenpmu-perf stat -x, -e ref-cycles sleep 1
		zenpmu-perf test "AMD IBS"
		zenpmu-promote'
	says "^running $NEW with .* iommu=pt panic=10 .*rd.timeout=300$"
	says '^[1-9][0-9]{4,},,ref-cycles'
	says 'AMD IBS.*: Ok'
	never_says 'FAIL'
	says '^A11 +PASS'
	says "Linux $NEW is the default"
}

# This kernel has no other cgroup controller, so the cgroups get their perf state as in mount_cgroup2 of the scenarios.
@test "the service counts under systemd, as an ordinary user and on loopback, once it is started" {
	cp --sparse=always "$DISK" "$DISK.serves"
	DISK=$DISK.serves HSMP=on run -0 on_host 'systemctl is-enabled zenpmu || true
		mount -t cgroup -o perf_event none /mnt && umount /mnt && sleep 1
		systemd-run -q --unit=load ibs-workload spin 1000000000000
		id=$(printf %064d 7) vm="/sys/fs/cgroup/machine.slice/machine-qemu\x2d1\x2dweb01.scope"
		mkdir -p /var/log/containers /sys/fs/cgroup/kubepods/pod1/$id "$vm"
		install -dm 750 /var/log/pods
		ln -s /var/log/pods/shop_cart_1/redis/0.log /var/log/containers/cart_shop_redis-$id.log
		for cgroup in /sys/fs/cgroup/kubepods/pod1/$id "$vm"; do
			sh -c "while sleep 0.5; do :; done" qemu -name guest=web_01 &>/dev/null &
			echo $! >"$cgroup/cgroup.procs"
		done
		echo 3 >/proc/sys/kernel/perf_event_paranoid
		systemctl start zenpmu
		until curl -fsS 127.0.0.1:9967/metrics 2>/dev/null; do systemctl -q is-active zenpmu && sleep 1; done
		systemctl stop load
		modprobe amd_hsmp
		sleep 35
		curl -fsS 127.0.0.1:9967/metrics | sed -n "/^zenpmu_socket_hsmp_fclk/s/^/late /p"
		rights() { for pid in $(</sys/fs/cgroup/system.slice/zenpmu.service/cgroup.procs); do grep -E "^(Uid|CapPrm)" /proc/$pid/status; done; }
		rights
		echo 2 >/proc/sys/kernel/perf_event_paranoid
		systemctl restart zenpmu
		until curl -fsS -o /dev/null 127.0.0.1:9967/metrics 2>/dev/null; do systemctl -q is-active zenpmu && sleep 1; done
		rights
		systemctl stop zenpmu
		kill $(jobs -p)
		systemctl show -p Result zenpmu'
	says '^disabled'
	says '^Uid:\s+[1-9]'
	# At each level, the process that counts and then the one that answers.
	[[ $(sed -nE 's/^CapPrm:\s+0*(.+)/\1/p' <<<"$output" | xargs) == '4000200000 0 4000000000 0' ]]
	# The calls around a slice are a few percent of it on this slow machine.
	says '^zenpmu_machine_backend_bound_ratio (59|6[012])\.'
	says '^zenpmu_machine_read_bytes_total [1-9]'
	says '^zenpmu_cgroup_instructions_per_cycle\{cgroup="/system.slice/load.service"\} 0\.33'
	says '^zenpmu_cgroup_info.*workload="shop/cart".*pod_name="cart"'
	says '^zenpmu_cgroup_info.*vm_name="web_01"'
	never_says 'reason="(denied|refused)"'
	says 'reason="no-hsmp"'
	says '^late zenpmu_socket_hsmp_fclk_hertz.* 2000'
	says '^Result=success'
}

@test "the promoted kernel boots by default, and rollback leaves the machine as it was, without a warning" {
	run -0 on_host '[[ $(uname -r) == *-stock* ]] || exec zenpmu-rollback --reboot
		zenpmu-rollback
		snapshot | diff before -'
	says "^running $NEW with .* iommu=pt$"
	says "^running $OLD"
	says "Linux $NEW is removed"
	never_says warning
}

@test "a kernel that panics comes back on the old one by itself" {
	cp --sparse=always "$DISK.armed" "$DISK.panics"
	touch "$BATS_TEST_TMPDIR/panic-$NEW"
	FILES=$BATS_TEST_TMPDIR/panic-$NEW DISK=$DISK.panics run -125 on_host 'zenpmu-promote || true'
	grep -aq 'Rebooting in 10 seconds' "$BUILD/console.log"
	never_says "^running $NEW"
	says "Linux $OLD is running, not $NEW"
}

@test "a kernel that finds no root disk comes back on the old one by itself" {
	local place
	# Only the trial's entry has both. One digit of the UUID changes, in place.
	while read -r place; do
		printf 6 | dd of="$DISK.armed" bs=1 seek=$((place + 10)) conv=notrunc status=none
	done < <(head -c 321M "$DISK.armed" | LC_ALL=C grep -aob 'root=UUID=5e1f.* rd.timeout=300' | cut -d: -f1)
	DISK=$DISK.armed run -0 on_host 'zenpmu-promote || true'
	grep -aq "Linux version $NEW\|root=UUID=6e1f\|6e1f0000" "$BUILD/console.log"
	never_says "^running $NEW"
	says "Linux $OLD is running, not $NEW"
}
