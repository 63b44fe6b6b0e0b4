# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The boot menu, with grubby and Boot Loader Specification entries.

GRUB=grub2
MENU_IS_GENERATED=''
BOOT_PROGRAMS=(grubby grub2-editenv grub2-probe dracut lsinitrd)
ARGUMENTS_FILE=/etc/kernel/cmdline
# dracut would otherwise wait in a shell if it found no root.
TRIAL_ARGUMENTS='panic=10 rd.shell=0 rd.emergency=reboot'

initramfs_of() {
	echo "/boot/initramfs-$1.img"
}

make_initramfs() {
	dracut "$initramfs" "$release"
}

list_initramfs() {
	lsinitrd "$initramfs"
}

# entry_field IMAGE|DEFAULT FIELD: a line for each of its entries.
entry_field() {
	{ grubby --info="$1" 2>/dev/null || true; } | sed -n "s/^$2=\"\(.*\)\"\$/\1/p"
}

check_boot_loader() {
	local menu=/boot/grub2/grub.cfg
	[[ ! -d /sys/firmware/efi || ! -e /etc/grub2-efi.cfg ]] || menu=/etc/grub2-efi.cfg
	if ! grep -qsx '\s*blscfg' $menu; then
		problem "$menu does not read BLS entries; only GRUB with GRUB_ENABLE_BLSCFG=true is supported"
	elif ! grep -q 'set default=.*{saved_entry}' $menu || ! grep -q 'save_env next_entry' $menu; then
		problem "$menu ignores the saved default or a one-time choice: set GRUB_DEFAULT=saved and run grub2-mkconfig"
	fi
}

# Sets $default_image and $default_entry.
read_default() {
	default_image=$(grubby --default-kernel) || default_image=''
	default_entry=$(entry_field DEFAULT id)
}

# entries_of IMAGE: their names, as GRUB takes them.
entries_of() {
	entry_field "$1" id
}

entry_arguments() {
	echo "$(entry_field "$image" root | sed -n '1s/^/root=/p') $(entry_field "$image" args | sed -n 1p)"
}

entry_initramfs() {
	entry_field "$image" initrd | sed -n 1p
}

make_entry() {
	if [[ $(entry_of "$image") ]]; then
		grubby --update-kernel="$image" --initrd="$initramfs"
	else
		grubby --add-kernel="$image" --initrd="$initramfs" --title="Linux $release" --copy-default
	fi
}

# This GRUB follows saved_entry as it is.
is_pinned() { true; }
pin_default() { true; }
unpin_default() { true; }

# Sets record[trial_entry].
prepare_trial() {
	if [[ ! -v record[own_arguments] ]]; then
		record[own_arguments]=$(entry_arguments | tr ' ' '\n' | sed -En '/^(panic|rd\.shell|rd\.emergency)(=|$)/p' | paste -sd' ')
	fi
	record[trial_entry]=$(entry_of "$image")
}

start_trial() {
	grubby --update-kernel="$image" --args="$TRIAL_ARGUMENTS"
	[[ "$(entry_arguments) " == *' panic=10 '* ]] || die "grubby did not add panic=10 to the entry of $image"
}

end_trial() {
	[[ -v record[own_arguments] && $(entry_of "$image") ]] || return 0
	grubby --update-kernel="$image" --remove-args="$TRIAL_ARGUMENTS"
	[[ -z ${record[own_arguments]} ]] || grubby --update-kernel="$image" --args="${record[own_arguments]}"
}

# grubby cannot find an entry whose image is gone, so this comes before the package's removal.
remove_entry() {
	[[ -z $(entry_of "$image") ]] || grubby --remove-kernel="$image"
}
