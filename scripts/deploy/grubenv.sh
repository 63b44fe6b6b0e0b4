# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# GRUB's two choices, the default and the one for the next boot only. Both live in its environment block.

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

# entry_of IMAGE [ENTRY]: ENTRY says which of several, unless the menu has lost it.
entry_of() {
	local entries
	entries=$(entries_of "$1")
	grep -m1 -xF -- "${2:-}" <<<"$entries" || echo "${entries%%$'\n'*}"
}

# make_default IMAGE [ENTRY]
make_default() {
	local entry
	entry=$(entry_of "$@")
	[[ $entry ]] || die "the boot menu has no entry for $1"
	set_grub_variable saved_entry "$entry"
	read_default
	[[ $default_image == "$1" ]] || die "GRUB's default is ${default_image:-unknown}, although it was set to $1"
}

# A choice that someone else has made since is left alone.
disarm() {
	local armed
	armed=$(grub_variable next_entry)
	[[ $armed != "${record[old_entry]}" && $armed != "${record[trial_entry]:-}" ]] || set_grub_variable next_entry ''
}

# Prints what keeps GRUB from writing to the block. It then cannot clear the one-time choice.
grubenv_obstacle() {
	local place found
	place=$(realpath -m "/boot/$GRUB/grubenv")
	found=$("$GRUB-probe" --target=abstraction "${place%/*}" && "$GRUB-probe" --target=fs "${place%/*}") || return
	grep -xE 'lvm|diskfilter|mdraid.*|cryptodisk|luks2?|btrfs|zfs' <<<"${found// /$'\n'}" | paste -sd' ' || true
}
