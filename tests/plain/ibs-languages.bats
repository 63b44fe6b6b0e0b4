#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Lines, inlined calls and the names of other languages, with gcc alone. full/ibs-languages has the real compilers.

load ../lib/common
load ../lib/ibs-names

setup_file() {
	"$PROJECT/scripts/tools"
	build_programs
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
}

@test "lines and inlined calls are those of addr2line, with and without .debug_aranges" {
	objcopy --remove-section .debug_aranges "$PROGRAMS/inlining" bare
	for program in "$PROGRAMS/inlining" "$PWD/bare"; do
		instructions_of "$program" 'outer|main' >addresses
		agrees_with_addr2line "$program" addresses
		grep -E '^inner \(inlining.c:[0-9]+\) in middle \(.*\) in outer \(.*\)$' ours
	done
	run -0 ibs --folded
	says '^workload;outer;middle_\[i\];inner_\[i\] [0-9]+$'
}

@test "a debug file without a build id is found by its link, and only if its checksum is right" {
	gcc -g -no-pie -Wl,--build-id=none -o app "$PROJECT/tests/ibs/programs/inlining.c"
	outer=$(address_of app outer 0)
	objcopy --only-keep-debug app app.debug
	objcopy --strip-all --add-gnu-debuglink=app.debug app
	{ maps "$PWD/app" 0 && op "$outer"; } | recording
	has_rows outer:1 sym
	echo >>app.debug
	[[ $(rows sym) == app+0x* ]]
}

@test "both manglings of Rust are undone" {
	objcopy --redefine-sym "outer=_ZN4shop13Ring\$LT\$T\$GT\$5total17h9ef829e7aae02f8aE" \
		--redefine-sym main=_RNvNtCs6GmmlP4bgsG_4shop4cart3add "$PROGRAMS/inlining" app
	{ maps "$PWD/app" 0 && op "$(address_of "$PROGRAMS/inlining" outer 0)" && op "$(address_of "$PROGRAMS/inlining" main 0)"; } | recording
	has_rows 'shop::Ring<T>::total:1 shop::cart::add:1' sym
}

@test "a stripped Go program has the names of its own table" {
	{ maps "$PROGRAMS/go-table" 0 && op 0x40101f && op 0x401020 && op 0x40105f; } | recording
	has_rows 'main.work:2 main.main:1' sym
	[[ ! -s warnings ]]
}

@test "each object without names or lines gets one warning, which says why" {
	strip -o stripped "$PROGRAMS/inlining"
	strip -g -o lineless "$PROGRAMS/busy"
	outer=$(address_of "$PROGRAMS/inlining" outer 0)
	{
		maps "$PWD/stripped" 0 && maps "$PWD/lineless" && printf '%s\n' 'map 0x1000 0x1000 0 /gone' 'map 0x2000 0x1000 0 //anon'
		op "$outer" && op $((outer + 1)) && op "$(address_of lineless main)" && op 0x1000 && op 0x2000
	} | recording
	rows srcline
	diff <(sed "s,^zenpmu: ,,; s,$PWD/,," warnings) - <<-'EOF'
		no names for some of stripped: it is stripped, and has no debug file
		no source lines for lineless: it has no debug information
		no names for /gone: No such file or directory
		no names for /tmp/perf-1000.map: there is no such map of compiled code
	EOF
}
