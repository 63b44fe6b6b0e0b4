#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# A server comes back and is what it was, whatever happens between the steps. On a scratch root, with
# stand-ins for the boot tools.

load ../lib/common
load ../lib/server

setup_file() {
	build_server rpm
	build_server deb
}

# add_arguments WORDS: to the old kernel's entry alone, as grubby --update-kernel does.
add_arguments() {
	sed -i "/^options/s,\$, $1," "$server/boot/loader/entries/machine-$OLD.conf"
	on_server reboot
}

@test "a trial has a limit on the wait for its root, unless the machine has its own" {
	use_server rpm
	on_server zenpmu-install --reboot /packages
	[[ $(arguments) == "$ARGUMENTS panic=10 rd.shell=0 rd.emergency=reboot rd.timeout=300" ]]
	use_server rpm
	add_arguments rd.timeout=900
	on_server zenpmu-install --reboot /packages
	[[ $(arguments | grep -o 'rd.timeout=[0-9]*') == rd.timeout=900 ]]
}

@test "a network card that only the vendor's driver of the same name knows undoes the install" {
	use_server rpm
	put "$server/sys/devices/pci0/nic/modalias" pci:v000015B3d00001760sv00000001
	undoes_itself
	says 'network needs the device pci:v000015B3d00001760.*mlx5_core .* does not drive'
}

@test "a driver that has another name in the new kernel will do" {
	use_server rpm
	add_device net/eth1 pci0/nic1 vendor_mlx "$NETWORK_CARD"
	put "$server/sys/devices/pci0/nic1/net/eth1/operstate" up
	on_server zenpmu-install /packages
}

@test "the new entry gets all of the running entry's arguments, whatever /etc/kernel/cmdline says" {
	use_server rpm
	add_arguments 'selinux=0 iommu=pt net.naming-scheme=rhel-9.0 dyndbg="file a.c +p"'
	before=$(arguments)
	on_server sh -c 'zenpmu-install --reboot /packages && zenpmu-promote'
	boots_into "$NEW"
	[[ $(arguments) == "$before" ]]
}

@test "another trial gets what the running entry has gained, and keeps what its own has" {
	use_server rpm
	on_server sh -c 'zenpmu-install --reboot /packages && reboot'
	sed -i '/^options/s/$/ nomodeset/' "$server/boot/loader/entries/machine-$NEW.conf"
	add_arguments ip=dhcp
	on_server sh -c 'zenpmu-install --reboot /packages && zenpmu-promote && reboot'
	[[ $(arguments) == "$ARGUMENTS nomodeset ip=dhcp" ]]
}

@test "rollback works after the administrator has let Debian boot its newest kernel again" {
	use_server deb
	remember
	on_server sh -c 'zenpmu-install --reboot /packages && zenpmu-promote'
	on_server sh -c 'rm /etc/default/grub.d/zz-zenpmu.cfg && update-grub && zenpmu-rollback'
	boots_into "$OLD"
	on_server zenpmu-rollback
	is_as_before
}

@test "an entry that takes its arguments from GRUB's kernelopts keeps doing so" {
	use_server rpm
	echo "kernelopts=$ARGUMENTS" >>"$server/boot/grub2/grubenv"
	# shellcheck disable=SC2016 # GRUB's variable
	sed -i 's/^options .*/options $kernelopts/' "$server"/boot/loader/entries/*
	on_server sh -c 'zenpmu-install --reboot /packages && zenpmu-promote'
	grep -qx 'options .kernelopts' "$server/boot/loader/entries/machine-$NEW.conf"
}

@test "a vendor's kernel that is installed during the trial does not get its arguments" {
	use_server rpm
	rm "$server/etc/kernel/cmdline"
	on_server zenpmu-install --reboot /packages
	vendor_update
	boots_into "$UPDATE"
	[[ $(arguments) == "$ARGUMENTS" ]]
	on_server zenpmu-rollback
	[[ ! -e $server/etc/kernel/cmdline ]]
}

@test "our kernel does not become the rescue kernel" {
	use_server rpm
	fault no-rescue-kernel
	on_server zenpmu-install /packages
	[[ -z $(find "$server/boot" -name '*rescue*') ]]
	vendor_update
	on_server zenpmu-rollback
	cmp "$server/boot/vmlinuz-"{0-rescue-machine,"$UPDATE"}
}

@test "after a vendor's update, arming again and rollback keep its kernel as the default" {
	use_server rpm
	on_server zenpmu-install /packages
	vendor_update
	run -0 on_server zenpmu-install /packages
	says "the default is still /boot/vmlinuz-$UPDATE"
	boots_into "$NEW"
	boots_into "$UPDATE"
	on_server zenpmu-rollback
	boots_into "$UPDATE"
}

@test "an armed kernel that the package manager has erased is installed again" {
	for kind in rpm deb; do
		use_server $kind
		remember
		on_server zenpmu-install /packages
		prune "$NEW"
		run -0 on_server zenpmu-install /packages
		says 'has been removed since'
		boots_into "$NEW"
		boots_into "$OLD"
		on_server zenpmu-rollback
		is_as_before
	done
}

@test "with the old kernel pruned, all three commands go by the one that is left" {
	for kind in rpm deb; do
		use_server $kind
		on_server zenpmu-install /packages
		vendor_update
		boots_into "$NEW"
		prune "$OLD"
		boots_into "$UPDATE"
		on_server sh -c 'zenpmu-install --reboot /packages && zenpmu-promote && zenpmu-rollback'
		boots_into "$UPDATE"
		on_server zenpmu-rollback
		[[ ! -e $server/boot/vmlinuz-$NEW ]]
	done
}

@test "after the rollback of a second install, the first can be rolled back too" {
	use_server deb
	remember
	on_server sh -c 'zenpmu-install --reboot /packages && zenpmu-promote && zenpmu-install /newer'
	run -0 on_server zenpmu-rollback
	says "would undo the install of Linux $NEW"
	on_server sh -c 'zenpmu-rollback --reboot && zenpmu-rollback'
	is_as_before
}

@test "a saved default that is no longer in the menu is named, and the install goes on" {
	use_server rpm
	sed -i 's/^saved_entry=.*/saved_entry=machine-gone/' "$server/boot/grub2/grubenv"
	run -0 on_server zenpmu-install /packages
	says "saved default, 'machine-gone', is not in the menu"
	boots_into "$NEW"
	boots_into "$OLD"
}

@test "--devel during a trial adds the headers, and rollback takes them away" {
	use_server rpm
	remember
	on_server zenpmu-install /packages
	on_server zenpmu-install --devel /packages
	[[ -e $server/opt/kernel-devel ]]
	on_server zenpmu-rollback
	is_as_before
	on_server sh -c 'zenpmu-install --reboot /packages && zenpmu-install --devel /packages'
	[[ -e $server/opt/kernel-devel ]]
}

@test "a downgrade says what it loses" {
	use_server rpm
	run -0 on_server zenpmu-install --dry-run /packages
	never_says 'is older'
	vendor_update
	boots_into "$UPDATE"
	run -0 on_server zenpmu-install --dry-run /packages
	says 'Linux 6.6.26 is older than the running 6.6.30. .* stable fixes of 6.6.27 to 6.6.30'
}

@test "with fips=1 the image gets its checksum, and the kernel needs the option" {
	use_server rpm
	add_arguments fips=1
	refuses
	says 'lacks CONFIG_CRYPTO_FIPS'
	echo CONFIG_CRYPTO_FIPS=y >>"$server/packages/config"
	write_manifest "$server/packages" "$NEW"
	remember
	on_server zenpmu-install /packages
	on_server sha512sum -c "/boot/.vmlinuz-$NEW.hmac"
	on_server zenpmu-rollback
	is_as_before
}

@test "XFS is frozen after each command's last change to /boot" {
	use_server rpm
	for command in 'install /packages' reboot promote rollback reboot rollback; do
		[[ $command == reboot ]] && on_server reboot && continue
		# shellcheck disable=SC2086 # with its argument
		on_server zenpmu-$command
		grep -E ' (grub|xfs_io|hook|sync /boot)' "$server/calls" | tail -n 1 | grep 'xfs_io .*freeze.*thaw /boot'
	done
}

@test "a vendor's split packages, without a manifest, get the trial too" {
	use_server rpm
	fixture_package kernel "$NEW" "$server/split"
	fixture_package kernel-modules "$NEW" "$server/split"
	fixture_package kernel-headers "$NEW" "$server/split"
	remember
	run -0 on_server zenpmu-install /split
	says 'has no manifest'
	[[ -e $server/lib/modules/$NEW/kernel/ice.ko && ! -e $server/opt/kernel-headers ]]
	boots_into "$NEW"
	boots_into "$OLD"
	on_server zenpmu-rollback
	is_as_before
	cp "$server"/update/* "$server/split"
	run -1 on_server zenpmu-install /split
	says 'must hold one kernel'
}

@test "in seeded random sequences the machine boots, a command leads on, and no default gets older unasked" {
	load ../lib/server-life
	random_life rpm 1 14
	random_life deb 2 10
}
