# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Checks that hold for RPMs and debs alike.

# manifest_sums FILE...: the manifest in this directory lists these files and no other, with their sums.
manifest_sums() {
	diff <(sha256sum -- "${@#./}" | sort) <(jq -r '.sha256 | to_entries[] | "\(.value)  \(.key)"' manifest.json | sort)
}

# builds_a_module HEADERS RELEASE
builds_a_module() {
	local module=$BATS_TEST_TMPDIR/module
	mkdir "$module"
	printf '#include <linux/module.h>\nMODULE_LICENSE("GPL");\nMODULE_DESCRIPTION("test");\n' >"$module/empty.c"
	echo 'obj-m := empty.o' >"$module/Kbuild"
	make -C "$1" M="$module" modules
	grep -aq "vermagic=$2 " "$module/empty.ko"
}

# has_the_tools ROOT: the commands of zenpmu-tools start from there, away from the repository.
has_the_tools() {
	local command
	for command in zenpmu zenpmu-{verify,install,promote,rollback}; do
		env -C / "$1/usr/bin/$command" --help | grep -i '^usage'
	done
	[[ -x $1/usr/bin/ibs-workload && -x $1/usr/libexec/zenpmu/zen-nodes && ! -e $1/usr/bin/zen-query ]]
	# It finds its helpers, whatever it then says of this machine.
	run env -C / -u BUILD PATH="$1/usr/bin:/usr/bin" zenpmu-verify A11
	says '^A11 '
	[[ -s $1/usr/share/bash-completion/completions/zenpmu ]]
	man -M "$1/usr/share/man" -w zenpmu
}

# is_hardened PROGRAM
is_hardened() {
	run -0 readelf -W --file-header --program-headers --dynamic --dyn-syms "$1"
	says 'Type: +DYN'
	says GNU_RELRO
	says BIND_NOW
	says __stack_chk_fail
	says 'printf_chk'
	never_says 'GNU_STACK.*RWE'
}
