# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Scratch kernel trees, and a scratch copy of the project to change.

AMD=arch/x86/events/amd

# The files of the kernel under test that the series and its probes look at.
real_tree() {
	mkdir -p "$1"
	(cd "$TEST_TREE" && cp -r --parents -t "$1" Makefile Kbuild .gitignore arch/x86/events \
		include/linux/perf_event.h arch/x86/include/asm/perf_event.h arch/x86/kernel/{amd_nb.c,cpu/{amd.c,resctrl}} \
		drivers/platform/x86/amd/hsmp* kernel/events/core.c Documentation/admin-guide/kernel-parameters.txt \
		tools/perf/{Documentation,arch/x86,tests/shell,util/{Build,env.h,{evsel,pmu*,stat}.c,amd-*},builtin-{c2c,mem,stat}.c} \
		tools/perf/pmu-events/{jevents.py,arch/x86/{mapfile.csv,amdzen*}})
	zenpmu revert KERNEL="$1" 2>/dev/null
}

# A fixture that has nothing but the context of the hooks, with filler between them. It comes
# with a copy of the project whose series is cut to the first feature, which keeps tests quick.
fixture_tree() {
	local path
	mkdir -p "$1/$AMD"
	printf 'VERSION = 6\nPATCHLEVEL = 6\nSUBLEVEL = 26\n' >"$1/Makefile"
	touch "$1/Kbuild"
	use_project_copy
	sed -i '/^core\//!d' "$PROJECT/patches/series"
	BUILD=$BATS_TEST_TMPDIR/stock zenpmu export KERNEL= 2>/dev/null
	while read -r path; do
		mkdir -p "$(dirname "$1/$path")"
	done < <(sed -n 's,^--- a/,,p' "$BATS_TEST_TMPDIR"/stock/series/*.patch)
	awk -v tree="$1" '/^(From |diff |--- \/dev\/null)/ { file = "" }
		/^--- a\// { file = tree substr($2, 2); next }
		file && /^@@/ && !/^@@ -1,/ { for (i = 0; i < 8; i++) print "filler " ++count > file }
		file && /^[ -]/ { print substr($0, 2) > file }' "$BATS_TEST_TMPDIR"/stock/series/*.patch
}

# Lets a fixture be configured: its Kconfig takes every setting as it is. Compiling fails.
fixture_kbuild() {
	cat >>"$1/Makefile" <<-'EOF'
		all: ; @false
		olddefconfig syncconfig: ; @true
		kernelrelease: ; @echo 6.6.26$$(sed -n 's/^CONFIG_LOCALVERSION="\(.*\)"/\1/p' $(O)/.config)$(LOCALVERSION)
	EOF
}

fixture_config() {
	printf 'CONFIG_%s=y\n' X86_64 PERF_EVENTS CPU_SUP_AMD PERF_EVENTS_AMD_UNCORE >"$1"
}

put_under_git() {
	git -C "$1" init -q
	git -C "$1" add -Af
	git -C "$1" commit -qm base
}

# Names, modes and bytes of everything but git's own files.
snapshot() {
	(cd "$1" && find . -name .git -prune -o -printf '%p %m\n' | sort &&
		find . -name .git -prune -o -type f -print0 | sort -z | xargs -0 sha256sum)
}

# Also HEAD, the refs and the index.
git_snapshot() {
	snapshot "$1"
	[[ -e $1/.git ]] || return 0
	git -C "$1" show-ref --head
	git -C "$1" ls-files --stage
}

use_project_copy() {
	mkdir "$BATS_TEST_TMPDIR/project"
	tar -C "$PROJECT" -c --exclude=./.git --exclude=./build . | tar -C "$BATS_TEST_TMPDIR/project" -x
	PROJECT=$BATS_TEST_TMPDIR/project
}
