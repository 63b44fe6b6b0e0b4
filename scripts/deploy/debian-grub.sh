# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The boot menu, as Debian's update-grub writes it. bls.sh says what each function is for.

. "$ROOT/scripts/deploy/arguments.sh"
. "$ROOT/scripts/deploy/grubenv.sh"
. "$ROOT/scripts/deploy/record.sh"

# shellcheck disable=SC2034 # shared
{
	MENU_IS_GENERATED=1
	BOOT_PROGRAMS=(update-grub grub-editenv grub-probe)
	ARGUMENTS_PLACE=/etc/default/grub
}
MENU=/boot/grub/grub.cfg
PIN=/etc/default/grub.d/zz-zenpmu.cfg
# update-grub gives all kernels the same arguments, so the trial has an entry of its own.
TRIAL_HOOK=/etc/grub.d/42_zenpmu
TRIAL_MENU=/boot/grub/zenpmu.cfg

initramfs_of() {
	echo "/boot/initrd.img-$1"
}

make_initramfs() {
	if command -v update-initramfs >/dev/null; then update-initramfs -c -k "$1"; else dracut "$(initramfs_of "$1")" "$1"; fi
}

list_initramfs() {
	if command -v lsinitramfs >/dev/null; then lsinitramfs "$(initramfs_of "$1")"; else lsinitrd "$(initramfs_of "$1")"; fi
}

# menu_entries [CHOICE]: a row for each entry, with these fields between tabs: its name as GRUB takes
# it, whether CHOICE selects it, its first line, its image, its arguments and its initramfs.
# A choice is a number, an id or a title for each level of the menu, joined by ">".
menu_entries() {
	CHOICE=${1:-} awk -v OFS='\t' '
		function after_first(count,  rest) {
			rest = $0
			while (count--) sub(/^[ \t]*[^ \t]+[ \t]*/, "", rest)
			return rest
		}
		BEGIN { levels = split(ENVIRON["CHOICE"], wanted, ">"); chosen[depth = 0] = 1 }
		$1 == "menuentry" || $1 == "submenu" {
			title = after_first(1)
			quote = title ~ /^["\047]/ ? substr(title, 1, 1) : ""
			title = substr(title, length(quote) + 1)
			title = substr(title, 1, index(title, quote == "" ? " " : quote) - 1)
			id = title
			for (i = 2; i < NF; i++)
				if ($i == "--id" || $i == "$menuentry_id_option") id = $(i + 1)
			gsub(/["\047]/, "", id)
			number = count[depth++]++
			count[depth] = 0
			want = depth <= levels ? wanted[depth] : "0"
			chosen[depth] = chosen[depth - 1] && (want == number "" || want == id || want == title)
			name[depth] = (depth > 1 ? name[depth - 1] ">" : "") id
			first = $1 == "menuentry" ? NR : 0
			image = arguments = initramfs = "-"
		}
		$1 ~ /^linux(16|efi)?$/ { image = $2; sub(/.*\//, "/boot/", image); arguments = after_first(2) }
		$1 ~ /^initrd(16|efi)?$/ { initramfs = after_first(1) }
		$1 == "}" && depth {
			if (first) print name[depth], chosen[depth], first, image, arguments, initramfs
			first = 0
			depth--
		}' $MENU
}

# entry_field IMAGE FIELD_NUMBER. The "simple" entry goes to whichever kernel is newest.
entry_field() {
	menu_entries | awk -F'\t' -v image="$1" -v field="$2" '$4 == image && $1 !~ /^gnulinux-simple-/ { print $field }'
}

check_boot_loader() {
	grep -qs 'save_env next_entry' $MENU || problem "$MENU is missing or ignores a one-time choice; only Debian's GRUB is supported"
	command -v lsinitramfs lsinitrd >/dev/null || problem "lsinitramfs is not installed: it is in initramfs-tools-core"
}

# default_field FIELD_NUMBER
default_field() {
	local choice
	[[ -f $MENU ]] || return 0
	choice=$(sed -n 's/^ *set default="\(.*\)"$/\1/p' $MENU | tail -n 1)
	[[ $choice != "\${saved_entry}" ]] || choice=$(grub_variable saved_entry)
	# GRUB takes the first entry if the choice matches none.
	menu_entries "$choice" | awk -F'\t' -v field="$1" 'NR == 1 || ($2 && !found) { value = $field; found = $2 } END { print value }'
}

default_image() {
	default_field 4
}

default_entry() {
	default_field 1
}

entries_of() {
	entry_field "$1" 1
}

entry_arguments() {
	entry_field "$(image_of "$1")" 5 | sed -n 1p
}

entry_initramfs() {
	entry_field "$(image_of "$1")" 6 | sed -n 1p
}

make_entry() {
	update-grub
}

# update-grub has given it those of every kernel.
inherit_arguments() { true; }
add_running_arguments() { true; }

is_pinned() {
	[[ -e $PIN ]]
}

# Debian boots the newest kernel. The update-grub that first sees ours reads these files too,
# so there is no moment at which ours is the default.
pin_default() {
	write_whole $PIN <<-'EOF'
		# From zenpmu: boot the kernel that grub-set-default chose, whatever is newest.
		GRUB_DEFAULT=saved
		GRUB_SAVEDEFAULT=false
	EOF
	write_whole $TRIAL_HOOK <<-EOF
		#!/bin/sh
		# From zenpmu: the entry of a kernel on trial, for as long as it is installed.
		[ -e '$(image_of "$1")' ] || exit 0
		echo 'if [ -f "\$prefix/zenpmu.cfg" ]; then source "\$prefix/zenpmu.cfg"; fi'
	EOF
	chmod +x $TRIAL_HOOK
}

unpin_default() {
	[[ ${record[was_pinned]} ]] || rm -f $PIN
	rm -f $PIN~ $TRIAL_HOOK $TRIAL_HOOK~
	update-grub
}

prepare_trial() {
	record[trial_entry]=zenpmu-trial
}

start_trial() {
	local first added
	added=$(trial_arguments_for "$(entry_arguments "$1")")
	grep -qF /zenpmu.cfg $MENU || die "update-grub did not run $TRIAL_HOOK"
	first=$(entry_field "$(image_of "$1")" 3 | sed -n 1p)
	sed -En "$first,/^\s*\}/ {
		s/^\s*menuentry '[^']*'(.*) '[^']*' \{/menuentry 'Linux $1, on trial'\1 '${record[trial_entry]}' {/
		s/^\s*linux(16|efi)?\s.*/& $added/
		p
	}" $MENU | write_whole $TRIAL_MENU
	grep -q "'${record[trial_entry]}' {" $TRIAL_MENU || die "the entry of Linux $1 in $MENU has an unknown form"
}

end_trial() {
	rm -f $TRIAL_MENU $TRIAL_MENU~ $TRIAL_HOOK
}

# The package's own update-grub does this.
remove_entry() { true; }

# Debian has no rescue kernel.
remove_rescue_copy() { true; }
