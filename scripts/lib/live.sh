# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What installing and removing zenpmu.ko share.

PATH+=:/usr/sbin:/sbin

package_kind() {
	if [[ -e /etc/debian_version ]]; then echo deb; else echo rpm; fi
}

binary_packages() {
	[[ $(package_kind) == deb ]] || rpm -qa 'kmod-zenpmu-*'
}

# Each open event of a memory controller holds the module.
unload_module() {
	[[ ! -e /sys/module/zenpmu/initstate ]] || rmmod zenpmu ||
		die "zenpmu.ko is in use, and nothing was changed" "Stop perf and 'zenpmu serve', and run this again."
}
