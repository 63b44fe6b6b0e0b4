#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The hazards of installing a kernel, on a scratch root with stand-ins for the boot tools.

load ../lib/common
load ../lib/server

setup_file() {
	build_server rpm
	build_server deb
}

whole_story() {
	use_server "$1"
	remember
	run -0 on_server zenpmu-install /packages
	says 'may later remove'
	run ! grep " reboot$" "$server/calls"
	run -0 installed_packages
	says "$OLD"
	says zenpmu-perf
	never_says 'headers|devel'

	boots_into "$NEW"
	grep -qw panic=10 "$server/proc/cmdline"
	boots_into "$OLD"
	grep -qx "BOOT_IMAGE=[^ ]* $ARGUMENTS" "$server/proc/cmdline"
	run -1 on_server zenpmu-promote
	says "Linux $OLD is running, not $NEW"

	on_server zenpmu-install --reboot /packages
	on_server zenpmu-promote
	boots_into "$NEW"
	grep -qx "BOOT_IMAGE=[^ ]* $ARGUMENTS" "$server/proc/cmdline"

	run -0 on_server zenpmu-rollback
	says 'stays while it runs'
	[[ -s $server/boot/vmlinuz-$NEW ]]
	boots_into "$OLD"
	on_server zenpmu-rollback
	is_as_before
	run -0 on_server zenpmu-rollback
	says 'no install to roll back'
}

@test "rpm: one boot, back by itself, again, promote, roll back" { whole_story rpm; }
@test "deb: one boot, back by itself, again, promote, roll back" { whole_story deb; }

@test "a dry run changes nothing, and takes its settings from the environment too" {
	use_server deb
	mv "$server/packages" "$server/my \$packages"
	remember
	run -0 on_server env DRY_RUN=1 REBOOT=1 "PACKAGES=/my \$packages" zenpmu-install
	says "keep /boot/vmlinuz-$OLD as the default"
	is_as_before
	[[ ! -s $server/calls ]]
}

@test "all problems are listed at once" {
	use_server rpm
	write_manifest "$server/packages" "$NEW" guest
	fault secure-boot
	fault abstraction lvm
	fault free '/boot 100 /boot'
	mkdir "$server/lib/modules/$NEW"
	refuses
	says 'guest config, which boots only on the emulator'
	says 'Secure Boot is on'
	says 'on lvm, so there is no fallback'
	says '/boot has 0 MiB free and needs 5'
	says "/lib/modules/$NEW exists already"
}

@test "bad arguments and damaged packages are refused" {
	use_server deb
	refuses --force
	says 'unexpected argument: --force'
	run -1 on_server env REBOOT=no zenpmu-install /packages
	says 'REBOOT= takes 1 or 0'
	echo >>"$(echo "$server"/packages/linux-image-*)"
	rm "$server"/packages/zenpmu-perf*
	refuses
	says 'linux-image.* does not match the manifest'
	says 'zenpmu-perf.* is missing'
	sed -i "s,\"$NEW\",\"../../etc\"," "$server/packages/manifest.json"
	refuses
	says 'is no kernel release'
	cp "$BATS_FILE_TMPDIR"/rpm/packages/* "$server/packages"
	refuses
	says "'make deb' builds for this machine"
}

@test "a manifest cannot name a file in another directory" {
	use_server deb
	mkdir "$server/packages/linux-image-x"
	mv "$server"/packages/linux-image-*.deb "$server"
	sed -i 's,"linux-image-,&x/../../linux-image-,' "$server/packages/manifest.json"
	refuses
	says 'must name one linux-image.*, and names 0'
}

@test "an empty manifest is told from one of a later format" {
	use_server deb
	: >"$server/packages/manifest.json"
	refuses
	says 'manifest.json is empty or damaged'
	echo '{"format": 2, "files": []}' >"$server/packages/manifest.json"
	refuses
	says 'has format 2, and this zenpmu reads 1'
}

@test "a guest config is known by its content too, and allowed on the emulator" {
	use_server deb
	put "$server/packages/config" CONFIG_64BIT=y
	write_manifest "$server/packages" "$NEW"
	refuses
	says 'has no network'
	put "$server/proc/cpuinfo" $'model name\t: zenpmu emulated Zen 4'
	on_server zenpmu-install --dry-run /packages
}

@test "a library that zenpmu-perf lacks is named beforehand" {
	for kind in rpm deb; do
		use_server $kind
		fixture_package zenpmu-perf "$NEW" "$server/packages" libabsent
		write_manifest "$server/packages" "$NEW"
		refuses
		says libabsent
	done
}

@test "places on one file system need their room together" {
	use_server deb
	fault free '/boot 4110 /boot' '/lib/modules 4147 /' '/usr 4147 /'
	on_server zenpmu-install --dry-run /packages
	fault free '/boot 4147 /' '/lib/modules 4147 /' '/usr 4147 /'
	refuses
	says '^  - / has 4 MiB free'
}

@test "/boot needs room for two of the running kernel's initramfs" {
	use_server deb
	truncate -s 20M "$server/boot/initrd.img-$OLD"
	fault free '/boot 40960 /boot'
	refuses
	says '/boot has 40 MiB free and needs 45'
	fault free '/boot 46080 /boot'
	on_server zenpmu-install --dry-run /packages
}

@test "the running release is refused" {
	use_server rpm
	put "$server/running" "$NEW"
	refuses
	says "Linux $NEW is the running kernel"
}

@test "an initramfs and an entry that the package did not make are made" {
	for kind in rpm deb; do
		use_server $kind
		fault no-hooks
		run -0 on_server zenpmu-install /packages
		says 'making /boot/init'
		boots_into "$NEW"
		boots_into "$OLD"
	done
}

@test "an image that the package's hook lost is restored" {
	use_server rpm
	fault image-lost
	on_server zenpmu-install /packages
	cmp "$server/boot/vmlinuz-$NEW" "$server/lib/modules/$NEW/vmlinuz"
}

@test "a failing hook undoes the install, although rpm reports success" {
	for kind in rpm deb; do
		use_server $kind
		fault initramfs-fails
		undoes_itself
	done
}

@test "an initramfs that is cut short or lacks the root driver undoes the install" {
	use_server rpm
	fault initramfs-cut
	undoes_itself
	says 'cannot be unpacked'
	use_server deb
	fault no-root-driver
	undoes_itself
	says 'needs megaraid_sas, which is neither built in nor in'
	never_says 'needs xfs'
}

@test "drivers are found under LVM and NVMe multipath, and for the network" {
	use_server deb
	add_device nvme/nvme0 pci0/ssd nvme
	mkdir -p "$server/sys/devices/virtual/subsystem/nvme0n1"
	ln -s .. "$server/sys/devices/virtual/subsystem/nvme0n1/device"
	ln -s /sys/class/nvme/nvme0 "$server/sys/devices/virtual/subsystem"
	ln -s /sys/devices/virtual/subsystem/nvme0n1 "$server/sys/class/block"
	echo 'dm_mod 1 1 - Live 0x0' >>"$server/proc/modules"
	fault disks 'dm-0 lvm' 'nvme0n1 disk'
	add_device net/eth1 pci0/nic1 ice
	put "$server/sys/devices/pci0/nic1/net/eth1/operstate" up
	add_device net/eth2 pci0/nic2 igb
	put "$server/sys/devices/pci0/nic2/net/eth2/operstate" down
	undoes_itself
	says 'root file system needs nvme'
	says 'root file system needs dm_mod'
	says 'network needs ice'
	never_says igb
}

@test "an entry without the running root= or console= undoes the install" {
	use_server rpm
	sed -i 's/^options .*/options root=UUID=other ro console=tty0/' "$server"/boot/loader/entries/*
	undoes_itself
	says 'has root=UUID=root and the new entry does not'
	says 'has console=ttyS0,115200 and the new entry does not'
}

@test "root= may name the same device in another way, and an own panic= survives the trial" {
	use_server rpm
	sed -i 's,UUID=root,/dev/sda2,; /^options/s/$/ panic=60/' "$server"/boot/loader/entries/*
	on_server sh -c 'zenpmu-install --reboot /packages && zenpmu-promote && reboot'
	grep -q '115200 panic=60$' "$server/proc/cmdline"
}

@test "where GRUB cannot write, only NO_FALLBACK=1 goes on" {
	use_server deb
	fault fs btrfs
	refuses
	says 'on btrfs, so there is no fallback'
	fault abstraction diskfilter mdraid1x
	run -0 on_server zenpmu-install --no-fallback --dry-run /packages
	says 'warning: .*diskfilter.*no fallback'
}

@test "a menu that ignores the saved default, and someone else's one-time choice, are refused" {
	use_server rpm
	sed -i 's/..saved_entry./0/' "$server/boot/grub2/grub.cfg"
	echo next_entry=rescue >>"$server/boot/grub2/grubenv"
	refuses
	says 'ignores the saved default'
	says "already set to 'rescue'"
}

@test "Debian's default is followed by number, id or title" {
	use_server deb
	put "$server/boot/vmlinuz-6.1.0" older
	for choice in '1>1' 'gnulinux-advanced-disk>gnulinux-6.1.0-advanced-disk' 'Advanced options>Debian, with Linux 6.1.0'; do
		echo "GRUB_DEFAULT='$choice'" >>"$server/etc/default/grub"
		run -0 on_server sh -c 'update-grub && zenpmu-install --dry-run /packages'
		says 'keep /boot/vmlinuz-6.1.0 as the default'
		says 'which is not the running kernel'
	done
}

@test "Secure Boot needs an enrolled key, and the image is signed with it" {
	use_server rpm
	openssl req -x509 -newkey ed25519 -nodes -subj /CN=fixture -keyout "$server/key" -outform DER -out "$server/cert"
	fault secure-boot
	refuses --sign-key=/key --sign-cert=/cert
	says '/cert is not enrolled'
	fault enrolled
	undoes_itself --sign-cert=/cert
	says 'is not signed with /cert'
	on_server zenpmu-install --sign-key=/key --sign-cert=/cert /packages
	grep -q CERTIFICATE "$server/boot/vmlinuz-$NEW"
}

@test "without mokutil, the firmware's variable tells of Secure Boot" {
	[[ ! -e /usr/bin/mokutil ]] || skip "this machine has mokutil"
	use_server deb
	rm "$server/stand-ins/mokutil"
	mkdir -p "$server/sys/firmware/efi/efivars"
	printf '\6\0\0\0\1' >"$server/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
	refuses
	says 'Secure Boot is on'
	says 'lacks CONFIG_EFI_STUB'
}

@test "out-of-tree modules are listed, and stop the install if the network needs one" {
	use_server deb
	echo 'nvidia 1 0 - Live 0x0 (POE)' >>"$server/proc/modules"
	run -0 on_server zenpmu-install --dry-run /packages
	says 'do not follow it: nvidia$'
	says 'DEVEL=1 also installs linux-headers'
	sed -i '/^mlx5_core/s/$/ (OE)/' "$server/proc/modules"
	refuses
	says 'needs the out-of-tree module mlx5_core'
	undoes_itself --devel
	says 'DKMS did not build mlx5_core'
	on_server zenpmu-install --devel --in-tree-drivers /packages
	[[ -e $server/opt/kernel-devel ]]
}

@test "promote refuses another build, a changed image, and a failed or empty verification" {
	use_server deb
	on_server zenpmu-install --reboot /packages
	fault build '#2 another build'
	run -1 on_server zenpmu-promote
	says 'is another build'
	rm "$server/faults/build"
	fault verify 1
	run -1 on_server zenpmu-promote A1 A2
	says 'stand-in verify A1 A2'
	says 'failed verification'
	fault verify 77
	run -1 on_server zenpmu-promote
	says 'every check of the kernel was skipped'
	fault verify 0
	on_server zenpmu-promote --dry-run
	echo >>"$server/boot/vmlinuz-$NEW"
	run -1 on_server zenpmu-promote
	says 'has changed since it was installed'
	boots_into "$OLD"
}

@test "a wrong figure of the monitor does not stop promote" {
	use_server deb
	on_server zenpmu-install --reboot /packages
	fault figure wrong
	on_server zenpmu-promote
	boots_into "$NEW"
}

# verdicts PLATFORM A1_RESULT A1_DETAIL, in the verifier's columns.
verdicts() {
	fault verdicts "Ran on:  $1" "$(printf '%-4s %-5s %-22s %s\n' A1 "$2" ref-cycles "$3" \
		A7 SKIP 'IBS remote socket' 'not possible here: it takes two sockets' A11 PASS 'uncore domains' fine)"
}

@test "promote lists what was skipped, and wants A1 on hardware that can run it" {
	use_server deb
	on_server zenpmu-install --reboot /packages
	verdicts hardware SKIP 'counters busy: other programs hold all of cpu'
	run -1 on_server zenpmu-promote
	says '^  - A1 ref-cycles: counters busy'
	says 'A1 must pass'
	verdicts hardware SKIP 'CPU too old: needs Zen 4 or later'
	on_server zenpmu-promote --dry-run
	verdicts 'virtual machine' SKIP 'hidden by the hypervisor or firmware'
	on_server zenpmu-promote --dry-run
	verdicts hardware PASS counted
	run -0 on_server zenpmu-promote
	says '^  - A7 IBS remote socket: not possible here: it takes two sockets$'
	never_says '^  - A11? '
}

@test "a second kernel waits for the first's promotion, and its rollback restores the first's perf" {
	for kind in rpm deb; do
		use_server $kind
		on_server zenpmu-install --reboot /packages
		run -1 on_server zenpmu-install /newer
		says "Linux $NEW is on trial"
		on_server zenpmu-promote
		on_server zenpmu-install /newer
		grep -qx "$NEWER" "$server/opt/zenpmu-perf"
		on_server zenpmu-rollback
		grep -qx "$NEW" "$server/opt/zenpmu-perf"
		boots_into "$NEW"
	done
}

@test "rollback stops at a lost old kernel, a record it cannot read, or another run" {
	use_server deb
	on_server zenpmu-install /packages
	run -1 on_server flock /boot zenpmu-rollback
	says 'another install, promote or rollback is running'
	: >"$server/boot/vmlinuz-$OLD"
	run -1 on_server zenpmu-rollback
	says 'nothing to go back to'
	rm "$server/boot/vmlinuz-$OLD"
	run -1 on_server zenpmu-rollback
	says 'nothing to go back to'
	sed -i 's/^release=.*/release=../' "$server/var/lib/zenpmu/install"
	run -1 on_server zenpmu-rollback
	says 'is damaged'
	sed -i 's/^format=1/format=2/' "$server/var/lib/zenpmu/install"
	run -1 on_server zenpmu-rollback
	says 'has format 2'
	[[ -e $server/boot/vmlinuz-$NEW ]]
}

@test "rollback leaves someone else's one-time choice" {
	use_server rpm
	on_server zenpmu-install /packages
	sed -i 's/^next_entry=.*/next_entry=rescue/' "$server/boot/grub2/grubenv"
	on_server zenpmu-rollback
	grep -x next_entry=rescue "$server/boot/grub2/grubenv"
}

@test "rollback repairs a menu that was cut short, even if it cannot write its record" {
	use_server deb
	remember
	on_server zenpmu-install /packages
	: >"$server/boot/grub/grub.cfg"
	ln -s /no/room "$server/var/lib/zenpmu/install~"
	run -0 on_server zenpmu-rollback
	says 'cannot write /var/lib/zenpmu/install'
	is_as_before
}

@test "a lost terminal undoes the install" {
	use_server deb
	remember
	fault stop 'HUP kernel update-grub'
	run -129 on_server zenpmu-install /packages
	is_as_before
}

# tests/full/power-cut.bats tries every point, on both kinds of server.
@test "power cut while the default is pinned" {
	use_server deb
	survives_kill 'keep-default sync /etc/grub.d$'
}

@test "power cut inside dpkg" {
	use_server deb
	survives_kill 'kernel hook done'
}

@test "power cut once rpm's hook has moved the default" {
	use_server rpm
	survives_kill 'kernel hook done'
}

@test "power cut before the default is put back" {
	use_server rpm
	survives_kill 'boot-files grub-editenv'
}

@test "power cut while the new entry is rewritten" {
	use_server rpm
	survives_kill 'boot-files sync .*conf~'
}

@test "power cut before perf is installed" {
	use_server deb
	survives_kill 'perf sync .*deb'
}

@test "power cut while the trial is armed" {
	use_server rpm
	survives_kill 'arm grub-editenv'
}

@test "an unfinished install blocks the next, and an unfinished rollback can be run again" {
	use_server deb
	remember
	fault stop 'KILL arm'
	run ! on_server zenpmu-install /packages
	refuses
	says "stopped at the step 'arm'"
	fault stop 'KILL hook remove'
	run ! on_server zenpmu-rollback
	on_server zenpmu-rollback
	is_as_before
}
