# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Random sequences of what happens to a server of ./server.bash.

# The release that GRUB would boot without a one-time choice. It asks the stand-in for GRUB, not zenpmu.
default_release() {
	# shellcheck disable=SC2016 # for the inner shell
	on_server sh -ec 'for file in /boot/grub*/grubenv /running /proc/cmdline; do cp $file /tmp; done
		sed -i /^next_entry=/d /boot/grub*/grubenv
		reboot && cat /running
		cp /tmp/grubenv /boot/grub*/ && cp /tmp/running / && cp /tmp/cmdline /proc'
}

installed_releases() {
	find "$server/boot" -name 'vmlinuz-6*' | sed 's/.*vmlinuz-//' | sort -V
}

# A package manager keeps the running kernel, and here one of the vendor's too.
prune_one() {
	local releases release
	mapfile -t releases < <(installed_releases | grep -vxFf "$server/running")
	release=${releases[RANDOM % (${#releases[@]} + 1)]:-}
	[[ $release && $(installed_releases | grep -vxF "$release") == *vendor* ]] || return 0
	prune "$release"
}

# A command may refuse, with a message of its own.
try_command() {
	run on_server "$@"
	never_says ': line [0-9]+: '
	((status == 0)) || says '^zenpmu: error: '
}

take_step() {
	case $1 in
	install) try_command zenpmu-install /packages ;;
	newer) try_command zenpmu-install /newer ;;
	promote | rollback) try_command "zenpmu-$1" ;;
	reboot) on_server reboot ;;
	update) [[ -e $server/boot/vmlinuz-$UPDATE ]] || vendor_update ;;
	prune) prune_one ;;
	esac
}

# random_life rpm|deb SEED STEPS
random_life() {
	local steps=(install install newer reboot reboot reboot promote promote rollback update prune) step before after i
	use_server "$1"
	RANDOM=$2 after=$OLD
	for ((i = 0; i < $3; i++)); do
		step=${steps[RANDOM % ${#steps[@]}]} before=$after
		echo "$1, seed $2: $step, with $before as the default"
		take_step "$step"
		after=$(default_release)
		[[ -s $server/boot/vmlinuz-$after && -s $server/boot/vmlinuz-$(<"$server/running") ]]
		case $step in
		install | newer | reboot) [[ $after == "$before" ]] ;;
		promote) [[ $after == "$before" || $after == "$(<"$server/running")" ]] ;;
		rollback) [[ $before != *vendor || $after == "$before" ]] ;;
		esac
	done

	# From wherever that has led, rollback leads back to a machine with nothing of ours.
	for i in 1 2 3 4 5 6; do
		[[ ! -e $server/var/lib/zenpmu ]] || on_server zenpmu-rollback --reboot
	done
	[[ ! -e $server/var/lib/zenpmu ]]
	run -0 installed_packages
	never_says zenpmu
	on_server reboot
	[[ $(<"$server/running") == *vendor && $(arguments) == "$ARGUMENTS" ]]
}
