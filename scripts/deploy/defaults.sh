# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# GRUB's two choices, the default and the one for the next boot only.

. "$ROOT/scripts/deploy/grubenv.sh"
. "$ROOT/scripts/deploy/host.sh"
. "$ROOT/scripts/deploy/record.sh"

# entry_of IMAGE [ENTRY...]: of several, the first ENTRY that is one of them.
entry_of() {
	local entries entry
	entries=$(entries_of "$1")
	for entry in "${@:2}"; do
		! grep -m1 -xF -- "$entry" <<<"$entries" || return 0
	done
	echo "${entries%%$'\n'*}"
}

can_boot() {
	[[ -s $1 && $(entries_of "$1") ]]
}

# way_back RELEASE: the kernel to boot in its place. An update or the administrator may have moved the
# default since the install, and the kernel that was the default then may be gone.
way_back() {
	local image
	while read -r image; do
		if [[ $image != "$(image_of "$1")" ]] && can_boot "$image"; then
			echo "$image"
			return
		fi
	done < <(default_image && echo "${record[old_image]:-}" && printf '%s\n' /boot/vmlinuz-[1-9]* | sort -rV)
}

# note_way_back IMAGE
note_way_back() {
	local entry
	entry=$(entry_of "$1" "$(default_entry)" "${record[old_entry]:-}")
	[[ $entry == "${record[old_entry]:-$entry}" ]] || record[old_saved_entry]=$entry
	record[old_image]=$1 record[old_entry]=$entry
}

# make_default IMAGE [ENTRY]
make_default() {
	local entry
	entry=$(entry_of "$@")
	[[ $entry ]] || die "the boot menu has no entry for $1"
	set_grub_variable saved_entry "$entry"
	[[ $(default_image) == "$1" ]] || die "GRUB's default is '$(default_image)', although it was set to $1"
}

# disarm ENTRY...: a choice that someone else has made since is left alone.
disarm() {
	local armed entry
	armed=$(grub_variable next_entry)
	for entry; do
		if [[ $entry == "$armed" ]]; then set_grub_variable next_entry ''; fi
	done
}
