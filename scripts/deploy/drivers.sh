# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The drivers without which this machine has no root file system or no network.

. "$ROOT/scripts/deploy/host.sh"

# module_names: turns paths of module files into the names that the kernel uses.
module_names() {
	sed -En 's,^(.*[/ ])?([^/ ]+)\.ko(\.[a-z]+)?(:.*)?$,\2,p' | tr - _
}

# builtin_modules RELEASE
builtin_modules() {
	[[ ! -e /lib/modules/$1/modules.builtin ]] || module_names <"/lib/modules/$1/modules.builtin"
}

# drivers_above SYSFS_PATH...: prints "MODULE [MODALIAS]". A disk needs its controller's driver too, and so on up.
drivers_above() {
	local path
	for path; do
		path=$(realpath -m "$path")
		while [[ $path == /sys/devices/* ]]; do
			[[ ! -e $path/driver/module ]] ||
				echo "$(basename "$(realpath "$path/driver/module")") $(cat "$path/modalias" 2>/dev/null)"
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
	{
		builtin_modules "$(uname -r)"
		[[ ! -e /proc/modules ]] || cut -d' ' -f1 /proc/modules
	} >"$SCRATCH/modules"
	sort -u | awk 'FILENAME != "-" { is_module[$1]; next } $1 in is_module' "$SCRATCH/modules" -
}

out_of_tree_modules() {
	[[ ! -e /proc/modules ]] || awk '$NF ~ /^\(.*O.*\)$/ { print $1 }' /proc/modules
}

# Those that the root file system or the network needs.
vital_out_of_tree_modules() {
	{ root_stack && network_stack; } | cut -d' ' -f1 | sort -u | comm -12 - <(out_of_tree_modules | sort)
}

check_out_of_tree() {
	local module modules
	modules=$(out_of_tree_modules | paste -sd' ')
	[[ $modules ]] || return 0
	warn "these loaded modules are not part of the kernel, and do not follow it: $modules"
	[[ $DEVEL ]] || say "DEVEL=1 also installs $DEVEL_PATTERN, so that DKMS can rebuild them"
	[[ -z $DEVEL$IN_TREE_DRIVERS ]] || return 0
	for module in $(vital_out_of_tree_modules); do
		problem "the root file system or the network needs the out-of-tree module $module:" \
			"give DEVEL=1 if DKMS builds it, or IN_TREE_DRIVERS=1 if the new kernel's own will do"
	done
}

# drivers_in RELEASE MODULE [MODALIAS]: those that would do that module's job there. A vendor's driver can
# know more devices than the tree's own of the same name. Built-in drivers list none, and go by name.
drivers_in() {
	local matching='' aliases
	[[ -z ${3:-} ]] || matching=$(modprobe -S "$1" -R "$3" 2>/dev/null | tr - _) || true
	if grep -qxF "$2" <<<"$matching"$'\n'"$(builtin_modules "$1")"; then
		echo "$2"
	elif aliases=$(modinfo -k "$1" -F alias "$2" 2>/dev/null) && [[ -z ${3:-} || $'\n'$aliases != *$'\n'"${3%%:*}:"* ]]; then
		echo "$2"
	else
		echo "$matching"
	fi
}

# find_drivers RELEASE "FOR_WHAT" MODULE [MODALIAS]: sets $drivers, or notes why there are none.
find_drivers() {
	drivers=$(drivers_in "$1" "${@:3}")
	[[ -z $drivers ]] || return 0
	if modinfo -k "$1" "$3" &>/dev/null; then
		problem "$2 needs the device $4, which the $3 of Linux $1 does not drive. The running kernel has another $3;" \
			"if that is the vendor's, build with the vendor's packaging"
	else
		problem "$2 needs $3, which Linux $1 lacks"
	fi
}

# confirm_drivers RELEASE, after the install.
confirm_drivers() {
	local module alias drivers at_boot rebuilt
	at_boot=$(list_initramfs "$1" | module_names) || problem "$(initramfs_of "$1") cannot be unpacked"
	at_boot+=$'\n'$(builtin_modules "$1")
	while read -r module alias; do
		find_drivers "$1" 'the root file system' "$module" "$alias"
		[[ -z $drivers ]] || grep -qxF "$drivers" <<<"$at_boot" ||
			problem "the root file system needs ${drivers//$'\n'/ or }, which is neither built in nor in $(initramfs_of "$1")"
	done < <(root_stack | only_modules)
	while read -r module alias; do
		find_drivers "$1" 'the network' "$module" "$alias"
	done < <(network_stack | only_modules)

	[[ -z $IN_TREE_DRIVERS ]] || return 0
	rebuilt=$(find "/lib/modules/$1" -path "/lib/modules/$1/kernel" -prune -o -name '*.ko*' -print | module_names)
	for module in $(vital_out_of_tree_modules); do
		grep -qxF "$module" <<<"$rebuilt" || problem "DKMS did not build $module for Linux $1"
	done
}
