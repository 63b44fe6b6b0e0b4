#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu ibs finds the file that a process saw. The processes are real, and the recordings made up.

load ../lib/common
load ../lib/ibs-names

setup_file() {
	"$PROJECT/scripts/tools"
	build_programs
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
	started=()
}

teardown() {
	((${#started[@]} == 0)) || kill -KILL "${started[@]}" 2>/dev/null || true
}

# waiter FILE FUNCTION [OPTION...]: a program that writes a map of compiled code, if it has a /tmp, and waits.
waiter() {
	mkdir -p "$(dirname "$1")"
	gcc -g -static -Wall -Wextra -Werror -DWAIT="$2" "${@:3}" -o "$1" "$PROJECT/tests/ibs/programs/waiter.c"
}

# start COMMAND...: until it has said that it waits.
start() {
	"$@" >ready 3>&- &
	started+=($!)
	disown
	timeout 10 sh -c 'until [ -s ready ]; do sleep 0.02; done'
}

# contain PROGRAM: in root/, with namespaces of its own. It sets $pid to its number on the host.
contain() {
	unshare --map-root-user --mount --pid --fork true || skip "no user namespaces here"
	start unshare --map-root-user --mount --pid --fork --kill-child --root=root "$@"
	pid=$(pgrep -P "${started[0]}")
}

@test "a program without a build id is its container's, also through a child, and never the host's" {
	waiter "root$PWD/app" in_container -Wl,--build-id=none
	waiter app on_host -Wl,--build-id=none
	contain "$PWD/app"
	{
		echo "at pid=4194000 inode=$(stat -c %i "root$PWD/app")" && maps "root$PWD/app" 0 "$PWD/app"
		printf '%s\n' "at pid=$pid" 'fork 4194000' && op "$(address_of "root$PWD/app" in_container 0)"
	} | recording
	has_rows in_container:1 sym
	[[ ! -s warnings ]]
	kill -KILL "$pid"
	timeout 10 tail -s 0.02 -f --pid="${started[0]}" /dev/null
	[[ $(rows sym) == app+0x* ]]
	grep 'the file at that path is not the recorded one' warnings
}

@test "a container's debug file and map of compiled code are found in it, through its own links" {
	waiter root/app in_container
	id=$(build_id_of root/app) inside=$(address_of root/app in_container 0)
	mkdir -p root/{tmp,symbols,usr/lib/debug/.build-id/"${id::2}"}
	objcopy --only-keep-debug root/app root/symbols/app
	strip root/app
	ln -s /symbols/app "root/usr/lib/debug/.build-id/${id::2}/${id:2}.debug"
	contain /app map
	{ echo "at pid=$pid" && maps root/app 0 /app && echo 'map 0x10000000 0x1000 0 //anon' && op "$inside" && op 0x10000010; } | recording
	has_rows 'in_container:1 Shop::checkout:1' sym
}

@test "a program that was upgraded while it runs keeps its names, with or without a build id" {
	for kind in sha1 none; do
		rm -f ready
		waiter app old_version -Wl,--build-id=$kind
		start ./app
		{ echo "at pid=${started[-1]} inode=$(stat -c %i app)" && maps app 0 "$PWD/app%20(deleted)" && op "$(address_of app old_version 0)"; } | recording
		waiter new new_version -Wl,--build-id=$kind
		mv new app
		has_rows old_version:1 sym
	done
}

@test "a deleted library keeps its names, also with a carriage return in its path" {
	cp "$PROGRAMS/plugin.so" $'old\rplugin.so'
	start env LD_PRELOAD="$PWD"$'/old\rplugin.so' bash -c 'echo waits; kill -STOP $$'
	mapped=(/proc/"${started[0]}"/map_files/*)
	[[ -e ${mapped[0]} ]] || skip "needs root"
	rm $'old\rplugin.so'
	{
		echo "at pid=${started[0]}" && maps "$PROGRAMS/plugin.so" "$BASE" "$PWD/old%0Dplugin.so%20(deleted)"
		op "$(address_of "$PROGRAMS/plugin.so" work)"
	} | recording
	has_rows work:1 sym
}

@test "code that was copied to huge pages has its program's names, and other code in its place has none" {
	gcc -no-pie -Wl,-z,max-page-size=0x200000 -o app "$PROJECT/tests/ibs/programs/inlining.c"
	outer=$(address_of app outer 0) page=$((outer & -0x200000))
	for memory in "0x1000 0 /anon_hugepage%20(deleted)" '0x200000 0 //anon' '0x200000 0 /dev/hugepages/text'; do
		{ maps "$PWD/app" 0 && echo "map $page $memory" && op "$outer"; } | recording
		has_rows outer:1 sym
	done
	# Of a process that ran before perf, only the parts of the file that are left have mappings.
	{ echo "data 0x400000 0x1000 0 $PWD/app $(build_id_of app)" && echo "map $page 0x200000 0 //anon" && op "$outer"; } | recording
	has_rows outer:1 sym
	{ maps "$PWD/app" 0 && echo "map $page 0x1000 0 //anon" && op "$outer"; } | recording
	[[ $(rows sym) == perf-1000.map+0x* ]]
}

@test "samples from inside a virtual machine get no name of the host" {
	printf '%s\n' 'ffffffff81000000 T _text' 'ffffffff81000200 t schedule' >kallsyms
	{
		maps "$PROGRAMS/busy" && echo "map $KERNEL_BASE 0x100000 $KERNEL_BASE [kernel.kallsyms]_text"
		echo "at chain=0xffffffffffffff80,0xffffffff81000210,0xffffffff81000210" && op 0xffffffff81000210
		echo 'at mode=4' && op 0xffffffff81000210
		echo 'at mode=5' && load_op "$(address_of "$PROGRAMS/busy" main)" "$(address_of "$PROGRAMS/busy" table)"
	} | recording
	has_rows 'schedule:1 [guest kernel in process 1000]:1 [guest user in process 1000]:1' sym --kallsyms kallsyms
	has_rows '[kernel.kallsyms],:1 [guest kernel],:1 [guest user],[guest]:1' dso,data --kallsyms kallsyms
	run -0 ibs --folded --kallsyms kallsyms
	says '^workload;\[guest kernel in process 1000\] 100000$'
}

@test "compiled code has its names wherever a runtime keeps it, and a child's own map comes first" {
	mkdir -p root/tmp
	printf '%s\r\n' '0x10000 0x10 anonymous' '' '20000 10 in_memfd' '30000 10 in_shared' '40000 10 on_heap' '50000 10 unmapped' >root/tmp/perf-1000.map
	echo '20000 10 of_child' >root/tmp/perf-2000.map
	{
		printf '%s\n' 'map 0x10000 0x1000 0 //anon' 'map 0x20000 0x1000 0 /memfd:doublemapper%20(deleted)' \
			'map 0x30000 0x1000 0 /dev/zero%20(deleted)' 'data 0x40000 0x1000 0 [heap]'
		for address in 0x{1,2,3,4,5}0004; do op "$address"; done
		printf '%s\n' 'at pid=2000' 'fork 1000' && op 0x20004 && op 0x10004
	} | recording
	has_rows 'anonymous:2 in_memfd:1 in_shared:1 on_heap:1 unmapped:1 of_child:1' sym --symfs root
	[[ ! -s warnings ]]
}

@test "in a seeded map whose lines overlap, the later one wins" {
	mkdir -p root/tmp
	awk 'BEGIN { srand(1); print "map 0x10000 0x10000 0 //anon"
		for (line = 0; line < 500; line++) {
			first = int(rand() * 400); size = 1 + int(rand() ^ 2 * 20)
			printf "%x %x f%d\n", 65536 + 64 * first, 64 * size, line >"root/tmp/perf-1000.map"
			while (size--) owner[first + size] = "f" line
		}
		for (at = 0; at < 400; at++) if (at in owner) {
			printf "at time=%d\nop 60001 %x 0 0 0 0 0 0\n", at + 1, 65536 + 64 * at + int(rand() * 64)
			print at + 1 "," owner[at] ":1" >"expect"
		} }' | recording
	has_rows "$(paste -sd' ' expect)" time,sym --symfs root
}

@test "the notes of a recording give its compiled code and its cgroups their names, in format 1" {
	printf '%s\n' 'map 0x10000 0x1000 0 //anon' 'note 3 1000 10000%2020%20draw%0a' 'note 1 7 /shop' 'at cgroup=7' "$(op 0x10010)" | recording
	has_rows /shop,draw:1 cgroup,sym
	printf '\2' | dd of=perf.data bs=1 seek=$(($(stat -c %s perf.data) - 16)) conv=notrunc status=none
	run -1 ibs --by sym
	says 'has notes of format 2: it needs a later zenpmu'
}

@test "the vDSO of the running kernel has its names, and that of another none" {
	offset=$(python3 -c 'import ctypes; print(ctypes.cast(ctypes.CDLL("linux-vdso.so.1").__vdso_time, ctypes.c_void_p).value -
		next(int(line.split("-")[0], 16) for line in open("/proc/self/maps") if "[vdso]" in line))')
	printf '%s\n' 'map 0x7fff00000000 0x2000 0 [vdso]' "$(op $((0x7fff00000000 + offset)))" >lines
	recording <lines
	[[ $(rows sym) == '[vdso]+0x'* ]]
	grep 'no names for \[vdso\]: it is that of another kernel' warnings
	echo "release $(uname -r)" | cat - lines | recording
	has_rows __vdso_time:1 sym
}
