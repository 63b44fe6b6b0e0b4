# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What install, promote and rollback share: the lock, the dry run and the reboot.

. "$ROOT/scripts/deploy/grubenv.sh"
. "$ROOT/scripts/deploy/host.sh"
. "$ROOT/scripts/deploy/record.sh"

# Shared: 1 or empty. The commands' options set them.
: "${DRY_RUN:=}" "${REBOOT:=}"
lock=''

# command_name VERB: as this user would type it.
command_name() {
	if [[ -e $ROOT/Makefile ]]; then echo "'make $1'"; else echo "'zenpmu-$1'"; fi
}

# A daemon that a package's hook starts would inherit the lock, and keep it.
unlock_machine() {
	flock -u "$lock"
}

lock_machine() {
	PATH+=:/usr/sbin:/sbin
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
	settle_boot
	if [[ $REBOOT ]]; then
		say "rebooting; afterwards, $1"
		reboot
	else
		say "reboot when you are ready; afterwards, $1"
	fi
}

# kept_perf VERSION: where its package waits for the rollback of a later install.
kept_perf() {
	echo "$STATE/zenpmu-perf-$1.$PACKAGE_SUFFIX"
}
