# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The new kernel's image, initramfs and boot entry. Package managers report success without them.

. "$ROOT/scripts/deploy/arguments.sh"
. "$ROOT/scripts/deploy/drivers.sh"
. "$ROOT/scripts/deploy/fips.sh"
. "$ROOT/scripts/deploy/grubenv.sh"
. "$ROOT/scripts/deploy/host.sh"
. "$ROOT/scripts/deploy/secure-boot.sh"

# The arguments that find the root file system, the console and the network.
VITAL_ARGUMENT='^(root|rootflags|rootfstype|console|ip|ifname|net\.ifnames|biosdevname|rd\.(lvm|md|luks)\.[a-z]+)='

entry_has_initramfs() {
	[[ "$(entry_initramfs "$1") " == *"/$(basename "$(initramfs_of "$1")") "* ]]
}

# complete_boot_files RELEASE
complete_boot_files() {
	local packaged=/lib/modules/$1/vmlinuz image initramfs
	image=$(image_of "$1") initramfs=$(initramfs_of "$1")
	remove_rescue_copy "$1"
	if [[ -f $packaged ]] && ! cmp -s "$packaged" "$image"; then
		say "restoring $image"
		cp "$packaged" "$image"
	fi
	[[ -s $image ]] || die "the package left no $image"
	sign_image "$image"
	write_hmac "$1"
	[[ -e /lib/modules/$1/modules.dep.bin ]] || depmod "$1"
	if [[ ! -s $initramfs ]]; then
		say "making $initramfs"
		rm -f "$initramfs"
		make_initramfs "$1" || die "cannot make $initramfs"
	fi
	if ! entry_has_initramfs "$1"; then
		say "making the boot entry"
		make_entry "$1" || die "cannot make a boot entry for $image"
	fi
	inherit_arguments "$1"
}

# names_root_device "ARGUMENT...": a device has several names, and a new menu may use another.
names_root_device() {
	[[ " $1" =~ .*\ root=([^ ]+) && $(realpath -m "$(findfs "${BASH_REMATCH[1]}" 2>/dev/null || echo /)") == "$(realpath -m "$(root_device)")" ]]
}

# The running kernel may have arguments that were typed at the menu, or taken out of its entry since.
confirm_arguments() {
	local arguments word others=()
	arguments=$(entry_arguments "$1")
	while read -r word; do
		[[ $word == root=* ]] && names_root_device "$arguments" && continue
		if [[ $word =~ $VITAL_ARGUMENT ]]; then
			problem "the running kernel has $word and the new entry does not: add it in $ARGUMENTS_PLACE"
		else
			others+=("$word")
		fi
	done < <(words "$(without_words "$(running_arguments)" "$arguments")")
	[[ ${#others[@]} == 0 || $arguments == *\$* ]] ||
		warn "the running kernel has ${others[*]}, but its own entry has not, and so neither has the new one"
}

# confirm_boot_files RELEASE IMAGE_SUM
confirm_boot_files() {
	local image
	image=$(image_of "$1")
	[[ $(file_sum "$image") == "$2" ]] || problem "$image has changed since it was installed"
	entry_has_initramfs "$1" || problem "no boot entry has $image with $(initramfs_of "$1")"
	confirm_signature "$image"
	confirm_arguments "$1"
	confirm_drivers "$1"
	stop_on_problems "Linux $1 would not come up"
}
