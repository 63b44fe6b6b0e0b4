# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# GRUB's environment block, and what else GRUB needs of the file system under /boot.

GRUB=grub2
[[ ! -e /etc/debian_version ]] || GRUB=grub

image_of() {
	echo "/boot/vmlinuz-$1"
}

# grub_variable NAME. grub-editenv would create the block, even in a dry run.
grub_variable() {
	[[ ! -e /boot/$GRUB/grubenv ]] || sed -n "s/^$1=//p" "/boot/$GRUB/grubenv"
}

# set_grub_variable NAME VALUE
set_grub_variable() {
	if [[ $2 ]]; then
		"$GRUB-editenv" "/boot/$GRUB/grubenv" set "$1=$2"
	else
		"$GRUB-editenv" "/boot/$GRUB/grubenv" unset "$1"
	fi
	[[ $(grub_variable "$1") == "$2" ]] || die "GRUB's environment block did not take $1=$2"
}

boot_is_on_xfs() {
	[[ $(findmnt -no FSTYPE -T /boot | tail -n 1) == xfs ]]
}

# GRUB does not replay XFS's log, so after a panic or a reset it sees only what a freeze has written
# out. One process freezes and thaws, since a second might not start on a frozen root.
settle_boot() {
	sync
	! boot_is_on_xfs || (trap '' INT TERM HUP && xfs_io -x -c freeze -c thaw /boot)
}

# Prints what keeps GRUB from writing to the block. It then cannot clear the one-time choice.
grubenv_obstacle() {
	local place found
	place=$(realpath -m "/boot/$GRUB/grubenv")
	found=$("$GRUB-probe" --target=abstraction "${place%/*}" && "$GRUB-probe" --target=fs "${place%/*}") || return
	grep -xE 'lvm|diskfilter|mdraid.*|cryptodisk|luks2?|btrfs|zfs' <<<"${found// /$'\n'}" | paste -sd' ' || true
}
