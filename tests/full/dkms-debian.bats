#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The module from a fresh copy, as the manual says, on an emulated Debian host with Secure Boot and Debian's binary 6.1.
# shellcheck disable=SC2016 # commands for the guest's shell

load ../lib/common
load ../lib/guest
load ../lib/host

PAGE=docs/use/no-reboot.md

setup_file() {
	local debs
	export DISK=$BATS_FILE_TMPDIR/disk CPU=zen4 NODE_MIB=2048 TIMEOUT=3600
	debs=$("$PROJECT/tests/lib/fetch-debian-kernel-debs")
	"$PROJECT/tests/lib/make-host" debian "$debs" "$DISK" "gcc-12,$(admin_needs base build-tools kmod deb)"
}

@test "under Secure Boot it refuses before it builds, until DKMS has an enrolled key" {
	run -0 as_admin 'mokutil --sb-state
		sudo make kmod-install || echo refused
		[[ ! -e build ]]
		printf "%s\n" mok_signing_key=/root/key.pem mok_certificate=/root/cert.der | sudo tee -a /etc/dkms/framework.conf
		sudo make kmod-install DRY_RUN=1'
	says '^SecureBoot enabled'
	says 'loads only signed modules'
	says '^refused$'
	says 'ready to install the module'
}

@test "one command builds and installs the debs, loads the signed module and verifies" {
	install=$(quoted $PAGE 'sudo make kmod-install')
	count=$(quoted $PAGE 'sudo perf stat' 'sudo zenpmu stat')
	run -0 as_admin "$install"$'\n'"$count"'
		echo "signer $(sudo modinfo -F signer zenpmu)"'
	says '^zenpmu: added ref-cycles'
	says '^A1 +PASS'
	says '^A11 +PASS'
	never_says FAIL
	says '^ +[1-9][0-9,]{4,} +ref-cycles'
	says '^signer .'
}

@test "systemd loads it at the next boot, and one command removes it" {
	remove=$(quoted $PAGE 'sudo make kmod-remove')
	run -0 as_admin "ls /sys/bus/event_source/devices | cat; $remove"'
		find /lib/modules/ /usr/{bin,src} /var/lib/dkms -maxdepth 4 -name "zenpmu*" | sed "s/^/left /"'
	says '^amd_umc_0$'
	says 'the module and the tools are removed'
	says 'the loaded module works until the next boot'
	never_says '^left '
}
