# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What install, promote and rollback share: switches, the lock, and the distribution's back end.

# shellcheck source=scripts/deploy/record.sh
. "$ROOT/scripts/deploy/record.sh"
# shellcheck source=scripts/deploy/grubenv.sh
. "$ROOT/scripts/deploy/grubenv.sh"
if [[ -e /etc/debian_version ]]; then
	# shellcheck source=scripts/deploy/dpkg.sh
	. "$ROOT/scripts/deploy/dpkg.sh"
	# shellcheck source=scripts/deploy/debian-grub.sh
	. "$ROOT/scripts/deploy/debian-grub.sh"
else
	# shellcheck source=scripts/deploy/rpm.sh
	. "$ROOT/scripts/deploy/rpm.sh"
	# shellcheck source=scripts/deploy/bls.sh
	. "$ROOT/scripts/deploy/bls.sh"
fi

PATH+=:/usr/sbin:/sbin
running=$(uname -r)

# read_switches "NAME..." ARGUMENT...: --dry-run is DRY_RUN=1, and so on. What is left is $operands.
read_switches() {
	local name argument
	operands=()
	for name in $1; do
		[[ ${!name:-0} == [01] ]] || die "$name= takes 1 or 0"
		[[ ${!name:-} == 1 ]] || printf -v "$name" ''
	done
	for argument in "${@:2}"; do
		name=${argument#--}
		name=${name//-/_}
		if [[ $argument == --[a-z]* && " $1 " == *" ${name^^} "* ]]; then
			printf -v "${name^^}" 1
		elif [[ $argument == -* ]]; then
			no_arguments "$argument"
		else
			operands+=("$argument")
		fi
	done
}

warn() {
	say "warning: $*"
}

# command_name VERB: as this user would type it.
command_name() {
	if [[ -e $ROOT/Makefile ]]; then echo "'make $1'"; else echo "'zenpmu-$1'"; fi
}

# A daemon that a package's hook starts would inherit the lock, and keep it.
unlock_machine() {
	flock -u "$lock"
}

lock_machine() {
	((EUID == 0)) || die "this needs root"
	exec {lock}</boot
	flock -n "$lock" || die "another install, promote or rollback is running"
	at_exit unlock_machine
}

# end_dry_run WHAT_WOULD_BE_DONE...
end_dry_run() {
	[[ $DRY_RUN ]] || return 0
	say "nothing was changed; without the dry run, this would:"
	printf '  - %s\n' "$@" ${REBOOT:+reboot} >&2
	exit 0
}

# reboot_if_asked WHAT_COMES_AFTER
reboot_if_asked() {
	sync
	if [[ $REBOOT ]]; then
		say "rebooting; afterwards, $1"
		reboot
	else
		say "reboot when you are ready; afterwards, $1"
	fi
}
