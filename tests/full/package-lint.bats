#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# rpmlint and lintian find only what scripts/package/notes/ explains.

load ../lib/common
load ../lib/guest

setup_file() {
	zenpmu rpm deb kmod-rpm kmod-deb perf-rpm perf-deb CONFIG=guest PERF_BUILD=lean
}

@test "rpmlint" {
	for package in "$BUILD"/{packages/*,kmod/zenpmu-dkms*,perf-packages/*}.rpm; do
		run rpmlint -c "$PROJECT/scripts/package/notes/rpmlint.toml" "$package"
		says ' 0 errors, 0 warnings'
	done
}

@test "lintian" {
	lintian --allow-root --fail-on error,warning "$BUILD"/{packages/*,kmod/zenpmu-dkms*,perf-packages/*}.deb
}
