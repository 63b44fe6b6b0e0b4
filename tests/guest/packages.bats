#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The main job, and the packages that it leaves.
# bats file_tags=one-release

load ../lib/common
load ../lib/guest
load ../lib/packages

setup_file() {
	zenpmu CONFIG="$CONFIG" >"$BATS_FILE_TMPDIR/make.out"
}

setup() {
	cd "$BUILD/packages" || return
	release=$(jq -r .release manifest.json)
	root=$BATS_TEST_TMPDIR/root
}

unpack() {
	mkdir -p "$root"
	rpm2cpio "$1" | cpio --quiet -id -D "$root"
}

@test "make boots the packaged kernel and perf, and between three machines every check passes" {
	output=$(<"$BATS_FILE_TMPDIR/make.out")
	says "^Kernel: +$release$"
	says '^perf: +/usr/bin/zenpmu-perf'
	for zen in 4 5 6; do says "^CPU: .*\(Zen $zen\)"; done
	never_says FAIL
	! has_feature ibs || says '^11 passed, 0 failed, 0 skipped'
	for check in A1 A9 A10 A11; do says "^$check +PASS"; done
}

@test "the manifest names the base, the series and the toolchain, and sums every file" {
	[[ $release == "$TEST_VERSION-zenpmu$(<"$PROJECT/VERSION")".* ]]
	jq -e --arg version "$TEST_VERSION" '.format == 1 and .base.version == $version and .config == env.CONFIG
		and (.toolchain.compiler | test("gcc")) and (.features["event-map"] | test("applied|already there"))' manifest.json
	manifest_sums ./*.rpm config
	[[ $(rpm -qp --qf '%{NAME}\n' ./*.rpm | sort | paste -sd' ') == 'kernel kernel kernel-devel zenpmu-perf zenpmu-tools zenpmu-tools' ]]
}

@test "a package that differs from the manifest is not booted" {
	cp -r . "$BATS_TEST_TMPDIR/damaged"
	echo >>"$(echo "$BATS_TEST_TMPDIR"/damaged/zenpmu-perf-*.rpm)"
	PACKAGES=$BATS_TEST_TMPDIR/damaged RUN=true run ! "$PROJECT/scripts/vm"
	says 'does not match its manifest'
}

@test "zenpmu-perf has its shell tests, and no file of the distribution's perf" {
	run -0 rpm -qlp zenpmu-perf-*.rpm
	says '/tests/shell/stat.sh$'
	[[ $(grep -v '^/usr/lib/zenpmu' <<<"$output" | paste -sd' ') == '/usr/bin/zenpmu-perf /usr/share/man/man1/perf-amd-ibs.1zenpmu' ]]
}

@test "kernel-devel builds a module for the packaged kernel" {
	unpack kernel-devel-*.rpm
	builds_a_module "$root/usr/src/kernels/$release" "$release"
}

@test "zenpmu-tools works without the repository, and names what it needs" {
	unpack zenpmu-tools-*.x86_64.rpm
	has_the_tools "$root"
	is_hardened "$root/usr/bin/zenpmu"
	run -0 rpm -qp --requires zenpmu-tools-*.x86_64.rpm
	says '^jq$'
	says '^libncursesw\.so'
}

@test "the kernel installs into a scratch root, and asks for a boot entry (stand-in kernel-install)" {
	unshare -r true || skip "no user namespaces here"
	install -D "$(command -v busybox)" "$root/bin/sh"
	mkdir "$root/dev"
	printf '#!/bin/sh\necho "$@" >>/calls\n' >"$root/bin/kernel-install"
	chmod +x "$root/bin/kernel-install"
	unshare -r rpm --root "$root" -i --nodeps --oldpackage kernel-[0-9]*.x86_64.rpm
	[[ -s $root/boot/vmlinuz-$release && -s $root/lib/modules/$release/modules.dep ]]
	unshare -r rpm --root "$root" -e kernel
	diff "$root/calls" - <<-EOF
		add $release /lib/modules/$release/vmlinuz
		remove $release
	EOF
}

@test "the source RPM prepares the patched source" {
	rpmbuild -rp --nodeps --quiet --define "_topdir $root" kernel-*.src.rpm
	run -0 zenpmu status KERNEL="$root/BUILD/linux"
	never_says missing
	cmp config "$root/BUILD/linux/objects/.config"
	[[ -z $(find "$root/BUILD/linux" -name '*.o' -o -name 'zenpmu-*') ]]
}
