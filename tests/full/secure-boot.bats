#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# An emulated Debian host with Secure Boot: the real OVMF, shim, GRUB, initramfs-tools, mokutil and sbsign.
# shellcheck disable=SC2016 # commands for the guest's shell

load ../lib/common
load ../lib/guest
load ../lib/host

setup_file() {
	prepare_host debian
}

@test "install refuses without a key, and signs the image with the enrolled one" {
	run -0 on_host 'mokutil --sb-state
		update-grub
		dpkg -i /host/zenpmu-tools_*.deb
		snapshot >before
		zenpmu-install /host || echo "status $?"
		zenpmu-install --sign-key=key.pem --sign-cert=cert.der /host'
	says '^SecureBoot enabled'
	says 'Secure Boot is on and would reject the image'
	says '^status 1$'
	says "the next boot takes Linux $NEW"
}

@test "the signed kernel boots and is promoted, and rollback leaves the machine as it was" {
	run -0 on_host '[[ $(uname -r) == *-stock* ]] || { mokutil --sb-state && zenpmu-promote A1 A11 && exec zenpmu-rollback --reboot; }
		zenpmu-rollback
		snapshot | diff before -'
	says "^running $NEW with .* panic=10 "
	says '^SecureBoot enabled'
	says "Linux $NEW is the default"
	says "Linux $NEW is removed"
}
