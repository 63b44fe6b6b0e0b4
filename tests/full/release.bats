#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The project away from this checkout. The kernel, perf and the emulator come from the cache.

load ../lib/common
load ../lib/guest
load ../lib/packages
load ../lib/trees

export CONFIG=guest

# does_the_main_job DIR
does_the_main_job() {
	run -0 env -u BUILD make -s -C "$1"
	says "^Kernel: +$(jq -r .release "$1/build/packages/manifest.json")$"
	says '^A1 +PASS'
}

@test "unpacked from the tarball, the project does its main job" {
	mkdir "$BATS_TEST_TMPDIR/some where"
	tar -xf "$(zenpmu dist)" -C "$BATS_TEST_TMPDIR/some where"
	does_the_main_job "$BATS_TEST_TMPDIR/some where/zenpmu-$(<"$PROJECT/VERSION")"
}

@test "cloned from a git URL, the project does its main job" {
	if [[ ! -e $PROJECT/.git ]]; then use_project_copy && put_under_git "$PROJECT"; fi
	git clone -q "file://$PROJECT" "$BATS_TEST_TMPDIR/clone"
	does_the_main_job "$BATS_TEST_TMPDIR/clone"
}

@test "the source RPM of the tools rebuilds into the same files" {
	zenpmu rpm
	cd "$BATS_TEST_TMPDIR"
	rpmbuild --rebuild --nodeps --define "_topdir $PWD/top" "$BUILD"/packages/zenpmu-tools-*.src.rpm >log
	diff <(rpm -qlp top/RPMS/x86_64/*.rpm) <(rpm -qlp "$BUILD"/packages/zenpmu-tools-*.x86_64.rpm)
	rpm2cpio top/RPMS/x86_64/*.rpm | cpio --quiet -id -D root
	has_the_tools "$PWD/root"
}

@test "a change to the tools replaces their packages, and repacks no kernel" {
	zenpmu rpm deb
	cd "$BUILD/packages"
	before=$(echo zenpmu-tools*)
	use_project_copy
	echo "# $BATS_TEST_TMPDIR" >>"$PROJECT/scripts/verify"
	run -0 zenpmu rpm deb
	says 'packaging zenpmu-tools'
	never_says 'packaging (kernel|linux|zenpmu-perf)|packing the source'
	for file in $before; do [[ ! -e $file ]]; done
	manifest_sums ./*.rpm ./*.deb config
}
