#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The README's own lines from install to rollback, typed by an ordinary user on the emulated RPM host.
# The emulator is too slow to compile a kernel, so `make rpm` runs outside it.
# shellcheck disable=SC2016 # commands for the guest's shell

load ../lib/common
load ../lib/guest
load ../lib/host

setup_file() {
	prepare_host rpm "$(admin_needs base build-tools rpm)"
	TIMEOUT=3600
}

@test "install, reboot, ref-cycles, the IBS self-tests and promote" {
	before=$(quoted README.md 'sudo make install' 'sudo reboot')
	after=$(quoted README.md 'sudo zenpmu-perf stat' 'sudo make promote')
	# The guest runs the command again after the reboot.
	run -0 as_admin "if [[ \$(uname -r) == $OLD ]]; then
			install -Dm644 -t build/packages /host/{*.rpm,manifest.json,config}
			$before
		else
			$after
		fi"
	says "the next boot takes Linux $NEW"
	says "^running $NEW"
	says '^ +[1-9][0-9,]{4,} +ref-cycles'
	says 'AMD IBS.*: Ok'
	never_says FAIL
	says "Linux $NEW is the default"
}

@test "rollback, a reboot and rollback again remove the kernel" {
	run -0 as_admin "sudo make rollback
		[[ \$(uname -r) == $OLD ]] || exec sudo reboot
		ls /boot /lib/modules/ | sed 's/^/has /'"
	says "^running $NEW"
	says "Linux $NEW is removed"
	says "^has vmlinuz-$OLD"
	never_says "^has .*$NEW"
}
