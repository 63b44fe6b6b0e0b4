# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What can be known to go wrong before anything is changed.

. "$ROOT/scripts/deploy/defaults.sh"
. "$ROOT/scripts/deploy/folder.sh"
. "$ROOT/scripts/deploy/grubenv.sh"
. "$ROOT/scripts/deploy/host.sh"
. "$ROOT/scripts/deploy/record.sh"
. "$ROOT/scripts/verifier/machine.sh"

# For the menu, the package database and the file system's own overhead.
SPARE_KIB=4096
# If neither the running nor the default kernel has an initramfs to go by.
USUAL_INITRAMFS_KIB=65536

check_config() {
	[[ $(cpuinfo 'model name') != 'zenpmu emulated'* ]] || return 0
	if [[ $config_name == guest || $config_name == guest-debug ]]; then
		problem "Linux $release has the guest config, which boots only on the emulator: build it with CONFIG=FILE"
	elif [[ $config_file ]]; then
		grep -qx CONFIG_INET=y "$config_file" || problem "Linux $release has no network (CONFIG_INET), like the emulator's guest config"
		[[ ! -d /sys/firmware/efi ]] || grep -qx CONFIG_EFI_STUB=y "$config_file" ||
			problem "this machine boots with UEFI, and Linux $release lacks CONFIG_EFI_STUB"
	fi
}

# Rollback removes these, so none may be someone else's.
check_release_is_new() {
	local path
	if [[ $release == "$(uname -r)" ]]; then
		problem "Linux $release is the running kernel"
		return
	fi
	for path in "/lib/modules/$release" "$(image_of "$release")" "$(initramfs_of "$release")"; do
		[[ ! -e $path ]] || problem "$path exists already: remove that kernel first"
	done
}

# check_fallback IMAGE
check_fallback() {
	local obstacle armed
	check_boot_loader
	! boot_is_on_xfs || have_programs xfs_io || true
	if [[ -z $1 ]]; then
		problem "the boot menu has no other kernel in /boot, so there is nothing to come back to"
	elif [[ $1 != "$(image_of "$(uname -r)")" ]]; then
		warn "the fallback is GRUB's default, $1, which is not the running kernel"
	fi
	armed=$(grub_variable next_entry)
	[[ -z $armed || $armed == "${record[trial_entry]:-}" ]] ||
		problem "the next boot is already set to '$armed': reboot, or run '$GRUB-editenv - unset next_entry'"
	if ! obstacle=$(grubenv_obstacle); then
		problem "$GRUB-probe cannot tell what /boot is on"
	elif [[ $obstacle ]]; then
		obstacle="GRUB cannot clear a one-time choice on $obstacle, so there is no fallback: every boot would take the new kernel"
		if [[ $NO_FALLBACK ]]; then warn "$obstacle"; else problem "$obstacle. With a console at hand, give NO_FALLBACK=1"; fi
	fi
}

initramfs_kib() {
	local known size=0 file
	for known in "$(uname -r)" "$(default_image | sed 's,^/boot/vmlinuz-,,')"; do
		file=$(initramfs_of "$known")
		[[ ! -f $file ]] || size=$(stat -Lc %s "$file" | awk -v most="$size" '{ print ($1 > most ? $1 : most) }')
	done
	echo $((size ? size / 1024 + 1 : USUAL_INITRAMFS_KIB))
}

# kib_under PATTERN: of the files in $SCRATCH/contents, in whole blocks.
kib_under() {
	awk -v place="$1" '$2 ~ place { kib += int(($1 + 4095) / 4096) * 4 } END { print kib + 0 }' "$SCRATCH/contents"
}

# installkernel keeps a copy of the image, and kdump or a rebuild makes a second initramfs.
check_space() {
	local place free mount
	local -A wanted=(
		["/boot"]=$((2 * $(kib_under '^/boot/') + 2 * $(initramfs_kib)))
		["/lib/modules"]=$(kib_under '^(/usr)?/lib/modules/')
		["/usr"]=$(kib_under '^/usr/(src|bin|share|lib/zenpmu)/')
	) needed=() available=()
	for place in "${!wanted[@]}"; do
		[[ -w $place ]] || problem "$place is missing or read-only"
		read -r free mount < <(df -k --output=avail,target "$place" | tail -n 1) || continue
		needed[$mount]=$((${needed[$mount]:-$SPARE_KIB} + ${wanted[$place]}))
		available[$mount]=$free
	done
	for mount in "${!needed[@]}"; do
		((${available[$mount]} >= ${needed[$mount]})) ||
			problem "$mount has $((${available[$mount]} / 1024)) MiB free and needs $((${needed[$mount]} / 1024 + 1)): make room"
	done
}

check_packages() {
	local file files=("${kernel_files[@]}" ${devel_file:+"$devel_file"}) refusal
	((${#kernel_files[@]})) || return 0
	for file in "${files[@]}" ${perf_file:+"$perf_file"}; do
		package_contents "$file" || problem "$file is not a package"
	done >"$SCRATCH/contents"
	grep -qF "/lib/modules/$release/" "$SCRATCH/contents" || problem "${kernel_files[0]} does not hold Linux $release"
	check_space
	refusal=$(rehearse_packages "$perf_file" "${files[@]}" 2>&1) ||
		problem "the packages cannot be installed:"$'\n'"    ${refusal//$'\n'/$'\n'    }"
}
