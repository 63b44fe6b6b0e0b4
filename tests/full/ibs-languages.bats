#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The names in programs of Debian's compilers and runtimes, against those of addr2line and of perf. The
# programs run on this machine, and the samples of its clock are rewritten as IBS samples.

load ../lib/common
load ../lib/ibs-names

SOURCES=$PROJECT/tests/ibs/programs

setup_file() {
	"$PROJECT/scripts/tools"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD PATH=/usr/bin:$PATH GOCACHE=$PWD/go-cache
	maps_left=()
}

teardown() {
	rm -f "${maps_left[@]}"
}

# sample COMMAND...: makes perf.data, with a time of its own for each sample.
sample() {
	perf record -q -N -o clock.data -e cpu-clock:u -F 4000 -- "$@" >/dev/null
	perf script -i clock.data --show-mmap-events -F pid,ip | tr '(' ' ' | tr -d '[])' >events
	maps_left=("/tmp/perf-$(awk 'END { print $1 }' events).map")
	awk '{ print "at time=" NR " pid=" $1 }
		/MMAP/ { print "map", $4, $5, $7, $NF == "vdso" ? "[vdso]" : $NF; next } { print "op 60001", $2, "0 0 0 0 0 0" }' events | recording
}

# agrees_with_perf REGEX: in the samples of the objects that match. perf demangles by other rules.
agrees_with_perf() {
	paste <(by_time dso) <(by_time sym) <(perf script -i perf.data --no-demangle -F ip,sym | sed -E 's/^ *\S+ //' | "${DEMANGLE:-cat}") |
		objects=$1 awk -F'\t' '$1 ~ ENVIRON["objects"]' >both
	in_range "$(wc -l <both)" 100 1000000
	awk -F'\t' '$2 != $3 { print; wrong++ } END { exit !!wrong }' both
}

@test "C, by gcc and by clang, has the lines and inlined calls of addr2line, and the functions of perf" {
	for compiler in gcc clang; do
		"$compiler" -g -O2 -no-pie -D_GNU_SOURCE -o workload "$PROJECT"/tools/ibs-workload/*.c
		instructions_of workload 'main|load_.*' >addresses
		ADDR2LINE=llvm-addr2line agrees_with_addr2line "$PWD/workload" addresses
		grep -q ' in ' ours
		sample ./workload chase 16 10000000
		agrees_with_perf '/workload$'
	done
}

without_hashes() {
	c++filt --no-verbose
}

@test "Rust has them too, in both manglings" {
	for mangling in '' -Csymbol-mangling-version=v0; do
		rustc -g -O -C relocation-model=static $mangling -o shop "$SOURCES/languages/shop.rs"
		instructions_of shop '.*(Ring|shop).*' >addresses
		sample_each "$PWD/shop" addresses
		by_time inlined >ours
		diff <(llvm-addr2line -fiae shop <addresses | without_hashes | as_chains) ours
		grep -q ' in <shop::Ring<.*> as shop::Total>::total (shop.rs:' ours
		sample ./shop
		DEMANGLE=without_hashes agrees_with_perf '/shop$'
	done
}

@test "Go has them too, and its functions also when it is stripped" {
	go build -o shop "$SOURCES/languages/shop.go"
	instructions_of shop 'main[.].*|runtime[.]mallocgc' >addresses
	ADDR2LINE=llvm-addr2line agrees_with_addr2line "$PWD/shop" addresses
	grep -q '^main.price (shop.go:7) in main.(\*cart).add (shop.go:12)$' ours
	by_time sym >named
	strip -o stripped shop
	sample_each "$PWD/stripped" addresses
	by_time sym | diff named -
	sample ./shop
	agrees_with_perf '/shop$'

	for flags in -buildmode=exe -buildmode=pie; do
		go build $flags -ldflags='-s -w' -o release "$SOURCES/languages/shop.go"
		sample ./release
		[[ $(rows sym) == 'main.(*cart).add:'* ]]
	done
}

@test "Java's compiled code has the names of perf" {
	javac -d . "$SOURCES/languages/Shop.java"
	sample java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit Shop
	agrees_with_perf '^/tmp/perf-'
	[[ $(rows sym) == 'long Shop.checkout(long):'* || $(rows sym) == 'void Shop.main('* ]]
}

# Where lines overlap, perf takes any of them.
@test "Node.js's compiled code has the name of the last line of its map, and that of perf where there is only one" {
	sample node --perf-basic-prof --no-write-protect-code-memory --expose-gc --logfile=/dev/null --no-logfile-per-isolate "$SOURCES/languages/shop.js"
	paste <(by_time dso) <(by_time sym) <(perf script -i perf.data --no-demangle -F ip,sym | sed -E 's/^ *(\S+) /\1\t/') | grep ^/tmp/perf- >both
	python3 - "${maps_left[0]}" <<-'END'
		import sys
		lines = [line.rstrip("\n").split(" ", 2) for line in open(sys.argv[1])]
		lines = [(int(start, 16), int(start, 16) + int(size, 16), name) for start, size, name in lines]
		samples = {tuple(line.rstrip("\n").split("\t")[1:]) for line in open("both")}
		reused = 0
		for ours, address, theirs in samples:
		    names = [name for start, end, name in lines if start <= int(address, 16) < end]
		    reused += len(set(names)) > 1
		    assert ours == names[-1] if names else "+0x" in ours, (address, ours, names)
		    assert len(names) != 1 or theirs in (ours, "[unknown]"), (address, ours, theirs)
		print(len(samples), "addresses,", reused, "of them used again")
		assert len(samples) > 20 and reused
	END
	grep -q 'checkout' both
}
