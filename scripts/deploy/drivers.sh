# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The drivers without which this machine has no root file system or no network.

# module_names: turns paths of module files into the names that the kernel uses.
module_names() {
	sed -En 's,^(.*[/ ])?([^/ ]+)\.ko(\.[a-z]+)?(:.*)?$,\2,p' | tr - _
}

# builtin_modules RELEASE
builtin_modules() {
	[[ ! -e /lib/modules/$1/modules.builtin ]] || module_names <"/lib/modules/$1/modules.builtin"
}

# drivers_above SYSFS_PATH...: a disk needs its controller's driver too, and so on up.
drivers_above() {
	local path
	for path; do
		path=$(realpath -m "$path")
		while [[ $path == /sys/devices/* ]]; do
			[[ ! -e $path/driver/module ]] || basename "$(realpath "$path/driver/module")"
			path=${path%/*}
		done
	done
}

root_device() {
	findmnt -nvo SOURCE / | tail -n 1
}

root_stack() {
	local name type
	type=$(findmnt -no FSTYPE / | tail -n 1)
	echo "$type"
	[[ $type != ext[23] ]] || echo ext4
	while read -r name type; do
		case $type in
		lvm) echo dm_mod ;;
		crypt) echo dm_crypt ;;
		mpath) echo dm_multipath ;;
		raid[456]) echo raid456 ;;
		raid*) echo "$type" ;;
		esac
		# With native multipath, an NVMe disk hangs off a virtual subsystem that links to its controllers.
		drivers_above "/sys/class/block/$name" "/sys/class/block/$name"/device/nvme[0-9]*
	done < <(lsblk -snro KNAME,TYPE "$(root_device)" 2>/dev/null)
}

network_stack() {
	local interface
	for interface in /sys/class/net/*/; do
		[[ $(<"$interface/operstate") == down ]] || drivers_above "$interface"
	done
}

# Keeps the names that another kernel can be asked for: sysfs also shows parts that are never modules.
only_modules() {
	sort -u | comm -12 - <({
		builtin_modules "$running"
		[[ ! -e /proc/modules ]] || cut -d' ' -f1 /proc/modules
	} | sort -u)
}

find_drivers() {
	root_drivers=$(root_stack | only_modules | paste -sd' ')
	network_drivers=$(network_stack | only_modules | paste -sd' ')
	out_of_tree=''
	[[ ! -e /proc/modules ]] || out_of_tree=$(awk '$NF ~ /^\(.*O.*\)$/ { print $1 }' /proc/modules | paste -sd' ')
}

check_out_of_tree() {
	local module
	[[ $out_of_tree ]] || return 0
	warn "these loaded modules are not part of the kernel, and do not follow it: $out_of_tree"
	[[ $DEVEL ]] || say "DEVEL=1 also installs $DEVEL_PATTERN, so that DKMS can rebuild them"
	[[ -z $DEVEL$IN_TREE_DRIVERS ]] || return 0
	for module in $out_of_tree; do
		[[ " $root_drivers $network_drivers " != *" $module "* ]] ||
			problem "the root file system or the network needs the out-of-tree module $module:" \
				"give DEVEL=1 if DKMS builds it, or IN_TREE_DRIVERS=1 if the new kernel's own will do"
	done
}

# After the install.
confirm_drivers() {
	local module builtin packed available rebuilt
	packed=$(list_initramfs | module_names) || problem "$initramfs cannot be unpacked"
	builtin=$(builtin_modules "$release")
	available=$(find "/lib/modules/$release" -name '*.ko*' | module_names)
	rebuilt=$(find "/lib/modules/$release" -path "/lib/modules/$release/kernel" -prune -o -name '*.ko*' -print | module_names)
	for module in $root_drivers; do
		grep -qxF "$module" <<<"$builtin"$'\n'"$packed" ||
			problem "the root file system needs $module, which is neither built in nor in $initramfs"
	done
	for module in $network_drivers; do
		grep -qxF "$module" <<<"$builtin"$'\n'"$available" || problem "the network needs $module, which Linux $release lacks"
	done
	for module in $out_of_tree; do
		[[ -z $IN_TREE_DRIVERS && " $root_drivers $network_drivers " == *" $module "* ]] || continue
		grep -qxF "$module" <<<"$rebuilt" || problem "DKMS did not build $module for Linux $release"
	done
}
