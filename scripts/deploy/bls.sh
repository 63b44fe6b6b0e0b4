# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The boot menu, with grubby and Boot Loader Specification entries. RELEASE is the argument, unless another is named.

. "$ROOT/scripts/deploy/arguments.sh"
. "$ROOT/scripts/deploy/grubenv.sh"
. "$ROOT/scripts/deploy/record.sh"

# shellcheck disable=SC2034 # shared
{
	MENU_IS_GENERATED=''
	BOOT_PROGRAMS=(grubby grub2-editenv grub2-probe dracut lsinitrd)
	ARGUMENTS_PLACE="the running kernel's entry, with 'grubby --update-kernel'"
}
ENTRIES=/boot/loader/entries
NEW_KERNELS_ARGUMENTS=/etc/kernel/cmdline

initramfs_of() {
	echo "/boot/initramfs-$1.img"
}

make_initramfs() {
	dracut "$(initramfs_of "$1")" "$1"
}

list_initramfs() {
	lsinitrd "$(initramfs_of "$1")"
}

# entry_field IMAGE|DEFAULT FIELD: a line for each of its entries.
entry_field() {
	{ grubby --info="$1" 2>/dev/null || true; } | sed -n "s/^$2=\"\(.*\)\"\$/\1/p"
}

check_boot_loader() {
	local menu=/boot/grub2/grub.cfg
	[[ ! -d /sys/firmware/efi || ! -e /etc/grub2-efi.cfg ]] || menu=/etc/grub2-efi.cfg
	if ! grep -qsE '^\s*blscfg(\s|$)' $menu; then
		problem "$menu does not read BLS entries; only GRUB with GRUB_ENABLE_BLSCFG=true is supported"
	elif ! grep -q 'set default=.*{saved_entry}' $menu || ! grep -q 'save_env next_entry' $menu; then
		problem "$menu ignores the saved default or a one-time choice: set GRUB_DEFAULT=saved and run grub2-mkconfig"
	elif [[ -z $(entry_field DEFAULT id) ]]; then
		warn "GRUB's saved default, '$(grub_variable saved_entry)', is not in the menu, so GRUB takes the first entry"
	fi
}

default_image() {
	grubby --default-kernel || true
}

# Prints nothing if the saved one is gone.
default_entry() {
	entry_field DEFAULT id
}

# entries_of IMAGE: their names, as GRUB takes them.
entries_of() {
	entry_field "$1" id
}

# As the kernel will get them.
entry_arguments() {
	local image
	image=$(image_of "$1")
	echo "$(entry_field "$image" root | sed -n '1s/^/root=/p') $(entry_field "$image" args | sed -n 1p)"
}

entry_initramfs() {
	entry_field "$(image_of "$1")" initrd | sed -n 1p
}

make_entry() {
	local image
	image=$(image_of "$1")
	if [[ $(entries_of "$image") ]]; then
		grubby --update-kernel="$image" --initrd="$(initramfs_of "$1")"
	else
		grubby --add-kernel="$image" --initrd="$(initramfs_of "$1")" --title="Linux $1" --copy-default
	fi
}

# options_of ENTRY: as they are written, with GRUB's variables.
options_of() {
	sed -nE 's/^options\s+//p' "$ENTRIES/$1.conf" | paste -sd' '
}

# set_options ENTRY "OPTIONS". grubby would drop one of two console=, and takes the text for a sed script.
set_options() {
	options=$2 awk '$1 != "options" { print; next } !done++ { print "options", ENVIRON["options"] }
		END { if (!done) print "options", ENVIRON["options"] }' "$ENTRIES/$1.conf" >"$SCRATCH/entry"
	write_whole "$ENTRIES/$1.conf" <"$SCRATCH/entry"
}

# Of the running kernel's entries, the one that differs least from how it was booted.
running_entry() {
	local entry
	entries_of "$(image_of "$(uname -r)")" | while read -r entry; do
		echo "$({ words "$(options_of "$entry")" && words "$(running_arguments)"; } | sort | uniq -u | wc -l) $entry"
	done | sort -sn | sed -n '1s/^[0-9]* //p'
}

running_options() {
	local entry
	entry=$(running_entry)
	if [[ $entry ]]; then options_of "$entry"; else running_arguments; fi
}

# The package's hook took the arguments from a file that may be years old.
inherit_arguments() {
	local options
	options=$(running_options)
	set_options "$(entries_of "$(image_of "$1")" | sed -n 1p)" "$options"
}

# For another trial. What the administrator has added to the new entry stays.
add_running_arguments() {
	local entry options added
	entry=$(entries_of "$(image_of "$1")" | sed -n 1p)
	[[ $entry ]] || return 0
	options=$(options_of "$entry")
	added=$(without_words "$(running_options)" "$options")
	[[ -z $added ]] || set_options "$entry" "$options $added"
}

# This GRUB follows saved_entry as it is.
is_pinned() { true; }
pin_default() { true; }

unpin_default() {
	[[ ! -f $NEW_KERNELS_ARGUMENTS || $(file_sum $NEW_KERNELS_ARGUMENTS) != "${record[cmdline_sha256]:-}" ]] ||
		rm $NEW_KERNELS_ARGUMENTS
	rm -f $NEW_KERNELS_ARGUMENTS~
}

# Notes in the record what start_trial will do. Release 0.1.0 noted what it had replaced, instead.
prepare_trial() {
	end_trial "$1"
	unset 'record[own_arguments]'
	record[trial_entry]=$(entries_of "$(image_of "$1")" | sed -n 1p)
	record[trial_arguments]=$(trial_arguments_for "$(entry_arguments "$1")")
	[[ ! -e $NEW_KERNELS_ARGUMENTS && ! -e /usr/lib/kernel/cmdline ]] || return 0
	entry_arguments "$1" | sed -E 's/(^| )\$\w+//g' >"$SCRATCH/cmdline"
	record[cmdline_sha256]=$(file_sum "$SCRATCH/cmdline")
}

start_trial() {
	# Without this file, a kernel that is installed during the trial boot would get the trial's arguments for good.
	[[ ! -e $SCRATCH/cmdline ]] || write_whole $NEW_KERNELS_ARGUMENTS <"$SCRATCH/cmdline"
	set_options "${record[trial_entry]}" "$(options_of "${record[trial_entry]}") ${record[trial_arguments]}"
}

end_trial() {
	local entry=${record[trial_entry]:-} options
	[[ -f $ENTRIES/$entry.conf ]] || return 0
	options=$(without_words "$(options_of "$entry")" "${record[trial_arguments]-$TRIAL_ARGUMENTS} ${record[own_arguments]:-}")
	set_options "$entry" "$options${record[own_arguments]:+ ${record[own_arguments]}}"
}

# grubby cannot find an entry whose image is gone, so this comes before the package's removal.
remove_entry() {
	local entries entry
	mapfile -t entries < <(entries_of "$(image_of "$1")")
	((${#entries[@]})) || return 0
	# A power cut in set_options leaves its draft.
	for entry in "${entries[@]}"; do rm -f "$ENTRIES/$entry.conf~"; done
	grubby --remove-kernel="$(image_of "$1")"
}

# On a machine without a rescue kernel, dracut makes one of the next kernel. That is to be the vendor's.
remove_rescue_copy() {
	local rescue id image=/lib/modules/$1/vmlinuz
	[[ -e $image ]] || image=$(image_of "$1")
	for rescue in /boot/vmlinuz-0-rescue-*; do
		cmp -s -n "$(stat -c %s "$rescue")" "$rescue" "$image" || continue
		id=${rescue#*-rescue-}
		rm -f "$ENTRIES/$id-0-rescue.conf" "/boot/initramfs-0-rescue-$id.img" "/boot/.${rescue##*/}.hmac" "$rescue"
	done
}
