#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# From packages to a verified kernel and back, on the emulator, with Debian's dpkg and GRUB on a disk
# image. Each test boots the disk as the one before left it.
# shellcheck disable=SC2016 # commands for the guest's shell

load ../lib/common
load ../lib/guest

setup_file() {
	export DISK=$BATS_FILE_TMPDIR/disk CPU=zen6 TIMEOUT=1200 FILES NEW
	CONFIG=guest "$PROJECT/scripts/deb"
	"$PROJECT/tests/lib/make-disk" "$DISK"
	NEW=$(jq -r .release "$BUILD/packages/manifest.json")
	FILES=$(printf '%s:' "$BUILD"/packages/{manifest.json,config,linux-image-*.deb,zenpmu-*.deb})
}

# on_disk COMMAND: it ends at the first error. "snapshot" prints what an install may change.
on_disk() {
	RUN='set -e
		snapshot() {
			find /boot /etc/default /etc/grub.d -type f ! -name grubenv ! -name "*.mod" -exec md5sum {} + | sort
			grub-editenv - list | grep -v "=$" || true
			ls /lib/modules /var/lib
			dpkg --get-selections
		}
		echo "running $(uname -r) with $(</proc/cmdline)"
		'$1 "$PROJECT/scripts/vm"
}

@test "the stock kernel fails verification" {
	run -1 on_disk 'run-parts --arg="$(uname -r)" /etc/kernel/postinst.d
		dpkg -i /host/zenpmu-tools_*.deb
		snapshot >/root/before
		zenpmu-verify A2'
	says '^running .*-stock'
	says '^A2 +FAIL .*unpatched kernel'
}

@test "a full /boot changes nothing" {
	run -0 on_disk 'fallocate -xl $(($(df --output=avail /boot | tail -n 1) - 2048))KiB /boot/filler
		zenpmu-install /host || echo "status $?"
		rm /boot/filler
		snapshot | diff /root/before -'
	says '/boot has [12] MiB free and needs'
	says '^status 1$'
}

@test "install works from the packages alone" {
	run -0 on_disk 'zenpmu-install /host
		zenpmu-perf stat -x, -e ref-cycles true'
	says "the next boot takes Linux $NEW; the default is still /boot/vmlinuz-.*-stock"
	stock_has_ref_cycles || says '^<not supported>,,ref-cycles'
	cp --sparse=always "$DISK" "$DISK.armed"
}

@test "after the reboot ref-cycles counts, the IBS self-tests pass, and the kernel is promoted" {
	run -0 on_disk 'zenpmu-perf stat -x, -e ref-cycles ibs-workload spin 1000000
		zenpmu-perf test "AMD IBS" || echo "status $?"
		zenpmu-promote A1 A11'
	says "^running $NEW with .* panic=10 .*rd.timeout=300$"
	says '^[1-9][0-9]{6,},,ref-cycles'
	says '^A1 +PASS'
	says "Linux $NEW is the default"
	gets ibs || skip "all but IBS passed, which Linux $TEST_VERSION does not get"
	says 'AMD IBS.*: Ok'
	never_says 'AMD IBS.*: (Skip|FAILED)|^status'
}

@test "the promoted kernel boots by default, and rollback leaves the machine as it was" {
	run -0 on_disk '[[ $(uname -r) == *-stock* ]] || exec zenpmu-rollback --reboot
		zenpmu-rollback
		snapshot | diff /root/before -'
	says "^running $NEW"
	never_says panic=10
	says '^running .*-stock'
	says "Linux $NEW is removed"
}

@test "a kernel that panics comes back on the old one by itself" {
	touch "$BATS_TEST_TMPDIR/panic-$NEW"
	# With slow instructions, the ten seconds' wait takes fewer of them.
	ICOUNT_SHIFT=7 FILES=$BATS_TEST_TMPDIR/panic-$NEW DISK=$DISK.armed run -125 on_disk 'zenpmu-promote || echo "status $?"'
	says 'Kernel panic - not syncing'
	grep -aq 'Rebooting in 10 seconds' "$BUILD/console.log"
	never_says "^running $NEW"
	says '^running .*-stock'
	says "is running, not $NEW"
}
