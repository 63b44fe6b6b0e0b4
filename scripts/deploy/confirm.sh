# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The new kernel's image, initramfs and boot entry. Package managers report success without them.

# The arguments that find the root file system, the console and the network.
VITAL_ARGUMENT='^(root|rootflags|rootfstype|console|ip|ifname|net\.ifnames|biosdevname|rd\.(lvm|md|luks)\.[a-z]+)='

entry_has_initramfs() {
	[[ "$(entry_initramfs) " == *"/${initramfs##*/} "* ]]
}

complete_boot_files() {
	local packaged=/lib/modules/$release/vmlinuz
	if [[ -f $packaged ]] && ! cmp -s "$packaged" "$image"; then
		say "restoring $image"
		cp "$packaged" "$image"
	fi
	[[ -s $image ]] || die "the package left no $image"
	sign_image
	if [[ ! -s $initramfs ]]; then
		say "making $initramfs"
		rm -f "$initramfs"
		make_initramfs || die "cannot make $initramfs"
	fi
	if ! entry_has_initramfs; then
		say "making the boot entry"
		make_entry || die "cannot make a boot entry for $image"
	fi
}

# names_root_device "ARGUMENT...": a device has several names, and a new menu may use another.
names_root_device() {
	[[ " $1" =~ .*\ root=([^ ]+) && $(realpath -m "$(findfs "${BASH_REMATCH[1]}" 2>/dev/null || echo /)") == "$(realpath -m "$(root_device)")" ]]
}

confirm_arguments() {
	local arguments word words
	arguments=$(entry_arguments)
	read -ra words </proc/cmdline
	for word in "${words[@]}"; do
		[[ $word =~ $VITAL_ARGUMENT && " $arguments " != *" $word "* ]] || continue
		[[ $word == root=* ]] && names_root_device "$arguments" && continue
		problem "the running kernel has $word and the new entry does not: add it in $ARGUMENTS_FILE"
	done
}

confirm_boot_files() {
	[[ $(file_sum "$image") == "${record[image_sha256]}" ]] || problem "$image has changed since it was installed"
	entry_has_initramfs || problem "no boot entry has $image with $initramfs"
	confirm_signature
	confirm_arguments
	confirm_drivers
	stop_on_problems "Linux $release would not come up"
}
