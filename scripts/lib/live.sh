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

is_loaded() {
	[[ -e /sys/module/zenpmu/initstate ]]
}

# It leaves the module loaded where removing a PMU may hang the kernel, unless ALLOW_UNLOAD=1. Each
# open event of a memory controller holds the module too.
unload_module() {
	local switch=/sys/module/zenpmu/parameters/allow_unload setting=''
	is_loaded || return 0
	if [[ -e $switch ]]; then setting=$(<$switch); fi
	if [[ $setting != Y && ${ALLOW_UNLOAD:-} != 1 ]]; then
		say "zenpmu.ko stays loaded, since removing a PMU may hang this kernel: see docs/use/uncore.md"
		return
	fi
	if [[ $setting == N ]]; then echo Y >$switch; fi
	rmmod zenpmu && return
	if [[ $setting == N ]]; then echo N >$switch; fi
	die "zenpmu.ko is in use, and nothing was changed" "Stop perf and 'zenpmu serve', and run this again."
}
