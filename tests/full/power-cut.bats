#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Kills an install before each of its changes in turn, on a scratch root with stand-ins.

load ../lib/common
load ../lib/server

setup_file() {
	build_server rpm
	build_server deb
}

survives_every_kill() {
	local call calls
	use_server "$1"
	on_server zenpmu-install /packages
	calls=$(wc -l <"$server/calls")
	((calls > 20))
	for ((call = 1; call <= calls; call++)); do
		use_server "$1"
		survives_kill "^$call\\b"
	done
}

@test "rpm: rollback undoes an install that was killed at any point" { survives_every_kill rpm; }
@test "deb: rollback undoes an install that was killed at any point" { survives_every_kill deb; }
