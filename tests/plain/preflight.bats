#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What `make rpm` and `make vm` find before they compile, on a fixture tree.

load ../lib/common
load ../lib/trees

setup() {
	export ZENPMU_CACHE=$BATS_TEST_TMPDIR/cache KERNEL=$BATS_TEST_TMPDIR/linux PERF_BUILD=lean
	config=$BATS_TEST_TMPDIR/config
	fixture_tree "$KERNEL"
	fixture_kbuild "$KERNEL"
	fixture_config "$config"
	free_gib 100
}

free_gib() {
	stand_in df <<<"echo; echo disk 0 0 $(($1 << 20))"
}

# The name of the kernel depends on every line of the config that counts.
planned_release() {
	zenpmu rpm CONFIG="$1" DRY_RUN=1 2>&1 | grep -oE '6\.6\.26-zenpmu\S+'
}

# without PROGRAM...
without() {
	mkdir "$BATS_TEST_TMPDIR/few"
	ln -s /usr/bin/* "$BATS_TEST_TMPDIR/few"
	(cd "$BATS_TEST_TMPDIR/few" && rm -f "$@" && ln -s /usr/sbin/depmod .)
	export PATH=$BATS_TEST_TMPDIR/few
}

@test "all that the machine lacks is reported in one run, and nothing is built" {
	without flex rpmbuild
	free_gib 2
	run ! zenpmu rpm CONFIG="$config" CC=no-such-cc NO_JEVENTS=1
	says 'packages are missing: flex rpm '
	says '2 GiB free and this build needs 4'
	says "compiler 'no-such-cc' does not run"
	says NO_JEVENTS
	[[ ! -e $ZENPMU_CACHE/work ]]
}

@test "every trap in the config is reported in one run, and nothing is compiled" {
	printf '%s\n' 'CONFIG_SYSTEM_TRUSTED_KEYS="certs/rhel.pem"' 'CONFIG_MODULE_SIG_KEY="/no/key.pem"' \
		CONFIG_DEBUG_INFO=y CONFIG_KERNEL_LZ4=y '# CONFIG_CPU_SUP_AMD is not set' 'CONFIG_LOCALVERSION="-my site"' >>"$config"
	without lz4
	free_gib 20
	run ! zenpmu rpm CONFIG="$config"
	says 'SYSTEM_TRUSTED_KEYS names certs/rhel.pem'
	says 'MODULE_SIG_KEY names /no/key.pem'
	says 'KERNEL_LZ4 needs the program lz4'
	says 'does not set CONFIG_CPU_SUP_AMD'
	says "would be called '6.6.26-my site"
	says '20 GiB free and this build needs 35'
	never_says compiling
}

@test "the dry run says what perf will lack, and which package gives it" {
	without clang
	PERF_BUILD='' run -0 zenpmu rpm CONFIG="$config" DRY_RUN=1
	says 'perf will lack BPF.* That takes clang'
}

@test "the dry run warns of a downgrade, and of a tree that swaps in other drivers" {
	for release in 6.6.26{-1.oc9.x86_64,.bsk.1-amd64,.2-1.azl3}; do
		stand_in uname <<<"echo $release"
		run -0 zenpmu rpm CONFIG="$config" DRY_RUN=1
		never_says warning
	done
	stand_in uname <<<'echo 6.6.95.bsk.1-amd64'
	run -0 zenpmu rpm CONFIG="$config" DRY_RUN=1
	says 'older than the running 6.6.95\. .*stable fixes of 6.6.27 to 6.6.95,'
	stand_in uname <<<'echo 6.6.119-47.oc9.x86_64'
	install -D /dev/null "$KERNEL/drivers/thirdparty/copy-drivers.sh"
	run -0 zenpmu rpm CONFIG="$config" DRY_RUN=1
	says 'older than the running 6.6.119.*stable fixes of 6.6.27 to 6.6.119'
	says "swaps in third-party drivers.*'make dist-rpm DIST=oc9'"
}

@test "the signing key that Kbuild generates, and a certificate that exists, are no traps" {
	printf '%s\n' 'CONFIG_SYSTEM_TRUSTED_KEYS="vendor.pem"' 'CONFIG_MODULE_SIG_KEY="certs/signing_key.pem"' >>"$config"
	touch "$KERNEL/vendor.pem"
	zenpmu rpm CONFIG="$config" DRY_RUN=1
}

@test "a config gives the same build with CRLF, a BOM, blank lines, no last newline or gzip" {
	expect=$(planned_release "$config")
	{ printf '\xef\xbb\xbf' && sed 's/$/ \r\n\r/' "$config"; } >"$config.dos"
	gzip -k "$config.dos"
	head -c -1 "$config" >"$config.cut"
	[[ $(planned_release "$config.cut") == "$expect" ]]
	[[ $(planned_release "$config.dos") == "$expect" ]]
	[[ $(planned_release "$config.dos.gz") == "$expect" ]]
}

@test "another config, source or series gives another release" {
	first=$(planned_release "$config")
	echo CONFIG_SMP=y >>"$config"
	second=$(planned_release "$config")
	echo change >>"$KERNEL/Kbuild"
	third=$(planned_release "$config")
	echo >>"$PROJECT/$AMD/zen/event-map.c"
	[[ $(printf '%s\n' "$first" "$second" "$third" "$(planned_release "$config")" | sort -u | grep -c .) == 4 ]]
}

@test "applying the series first does not change what is built" {
	expect=$(planned_release "$config")
	zenpmu apply
	[[ $(planned_release "$config") == "$expect" ]]
	put_under_git "$KERNEL"
	[[ $(planned_release "$config") == "$expect" ]]
}

@test "a config that cannot serve is refused with the cause" {
	run ! zenpmu rpm CONFIG="$config.none"
	says 'cannot read the kernel config'
	iconv -t UTF-16 "$config" >"$config.16"
	run ! zenpmu rpm CONFIG="$config.16"
	says 'ASCII or UTF-8'
	head -c 30 <(gzip <"$config") >"$config.gz"
	run ! zenpmu rpm CONFIG="$config.gz"
	says 'damaged gzip'
	run ! zenpmu rpm CONFIG=/dev/zero
	says '16 MiB or more'
	sed -i '/CPU_SUP_AMD/c # CONFIG_SMP\xc2\xa0is not set' "$config"
	run ! zenpmu rpm CONFIG="$config"
	says 'not a valid setting: # CONFIG_SMP'
}

@test "with KERNEL and no CONFIG, the running kernel's config is used" {
	run zenpmu rpm DRY_RUN=1
	says "(/boot/config-|/lib/modules/)$(uname -r | sed 's/+/./g')|/proc/config.gz"
}

@test "a cache path that Kbuild cannot take is refused at once" {
	ZENPMU_CACHE="$BATS_TEST_TMPDIR/a b" run ! zenpmu rpm CONFIG=guest
	says 'Kbuild cannot take the cache path'
}

@test "a failed build shows the first real error and the log" {
	printf '%s\n' '%:' '	@echo "a.c:1:1: warning: noise"; echo "a.c:2:1: error: the cause"; seq 50; false' 'Makefile: ;' \
		>>"$KERNEL/Makefile"
	run ! zenpmu rpm CONFIG=guest
	says 'error: the cause'
	never_says '^50$'
	says "The whole log is $ZENPMU_CACHE/work/.*\.log"
}

@test "a last line without a newline reaches the log and the message" {
	stand_in make <<<'printf "a.c:2:1: error: cut short"; exit 1'
	CONFIG=guest run ! "$PROJECT/scripts/rpm"
	says 'error: cut short'
	grep -q 'cut short' "$ZENPMU_CACHE"/work/*/config.log
}

@test "an impossible machine is refused before anything is built" {
	run ! "$PROJECT/scripts/vm" --what
	CPU=zen9 SOCKETS=x FILES=/no/file run ! "$PROJECT/scripts/vm"
	says 'CPU= takes one of'
	says 'SOCKETS= takes a number'
	says '/no/file is not a file'
	SOCKETS=8 CORES=9 run ! "$PROJECT/scripts/vm"
	says 'at most 64 CPUs'
}

@test "the main job refuses an impossible machine before it builds the packages" {
	CPU=zen9 CONFIG=guest run ! "$PROJECT/scripts/all"
	says 'CPU= takes one of'
	[[ ! -e $ZENPMU_CACHE/work ]]
}

@test "a config with too few serial ports for the emulator is refused before the build, but can be packaged" {
	local command
	echo CONFIG_SERIAL_8250_NR_UARTS=1 >>"$config"
	for command in all vm; do
		CONFIG=$config DRY_RUN=1 run ! "$PROJECT/scripts/$command"
		says 'needs CONFIG_SERIAL_8250_NR_UARTS=4 or more'
		never_says compiling
	done
	CONFIG=$config DRY_RUN=1 run -0 "$PROJECT/scripts/rpm"
	echo CONFIG_SERIAL_8250_NR_UARTS=4 >>"$config"
	CONFIG=$config DRY_RUN=1 run -0 "$PROJECT/scripts/all"
}

@test "a disk boots in a checkout that has no build directory yet (stand-in emulator)" {
	echo 'build_qemu() { echo /stand-in/qemu; }' >>"$PROJECT/scripts/lib/vm/qemu.sh"
	touch "$BATS_TEST_TMPDIR/disk"
	BUILD=$BATS_TEST_TMPDIR/none DISK=$BATS_TEST_TMPDIR/disk DRY_RUN=1 run -0 "$PROJECT/scripts/vm"
	says '^/stand-in/qemu .*id=disk'
}
