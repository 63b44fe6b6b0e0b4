# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Real programs, and the lines of made-up recordings that run them. binutils says where things are.

PERFDATA=$PROJECT/tests/ibs/ibs-perfdata
PROGRAMS=$BATS_FILE_TMPDIR/programs
MACHINE=$'cpuid AuthenticAMD,25,17,1\ncaps ibs_op zen4_ibs_extensions'
BASE=0x550000000000
KERNEL_BASE=0xffffffff81000000

# "stripped" is not position-independent, and has its symbols in stripped.debug.
build_programs() {
	local from=$PROJECT/tests/ibs/programs flags=(-g -O1 -fno-omit-frame-pointer -Wall -Wextra -Werror)
	mkdir "$PROGRAMS"
	gcc "${flags[@]}" -o "$PROGRAMS/busy" "$from/busy.c"
	gcc "${flags[@]}" -no-pie -o "$PROGRAMS/stripped" "$from/busy.c"
	gcc "${flags[@]}" -o "$PROGRAMS/share" "$from/share.c"
	g++ "${flags[@]}" -shared -fPIC -o "$PROGRAMS/plugin.so" "$from/plugin.cc"
	objcopy --only-keep-debug "$PROGRAMS"/stripped{,.debug}
	objcopy --strip-all --add-gnu-debuglink="$PROGRAMS/stripped.debug" "$PROGRAMS/stripped"
}

build_id_of() {
	readelf -n "$1" | sed -n 's/.*Build ID: //p'
}

# address_of FILE SYMBOL [BASE]
address_of() {
	printf '%#x\n' $((0x$(nm -C "$1" | name=$2 awk 'substr($0, 20) == ENVIRON["name"] { print $1 }') + ${3:-$BASE}))
}

# maps FILE [BASE [NAME]]: its code, as the loader maps it.
maps() {
	local offset address size
	read -r _ offset address _ size _ < <(readelf -lW "$1" | grep 'LOAD.* R E ')
	echo "map $((address + ${2:-$BASE})) $((size)) $offset ${3:-$1} $(build_id_of "$1")"
}

# op ADDRESS
op() {
	printf 'op 60001 %x 0 0 0 0 0 0\n' "$1"
}

# load_op ADDRESS DATA_ADDRESS [SOURCE LATENCY [PHYSICAL]]: of 8 bytes. With a source, it has missed L2.
load_op() {
	printf 'op 60001 %x 0 %x %x %x %x 0\n' "$1" "${3:-0}" $((${4:-0} << 32 | 0x1060001 | !!${3:-0} * 0x100080)) "$2" "${5:-0}"
}

# store_op ADDRESS DATA_ADDRESS [PHYSICAL]
store_op() {
	printf 'op 60001 %x 0 0 1060002 %x %x 0\n' "$1" "$2" "${3:-0}"
}

case_of_every_record() {
	local main
	main=$(address_of "$PROGRAMS/busy" main)
	printf '%s\n' "$MACHINE" 'ccx 0-1' 'node 0' 'cgroup 5 /a' "buildid 0102 $PROGRAMS/share" \
		"map $KERNEL_BASE 0x100000 $KERNEL_BASE [kernel.kallsyms]_text 0a0b" 'routine 0xffffffffc0000000 16 bpf' \
		'map 0x1000 0x1000 0 //anon' 'data 0x2000 0x1000 0 [heap]' "at time=5 cgroup=5 chain=0xfffffffffffffe00,$main,$main"
	maps "$PROGRAMS/busy"
	printf '%s\n' 'at time=6 pid=7' 'fork 1000' 'comm child' 'at time=7'
	load_op "$main" "$(address_of "$PROGRAMS/busy" table)" 2 90
	store_op 0x1000 0x2000
	op $KERNEL_BASE
	printf '%s\n' 'at time=8' 'exec other'
	op "$main"
}
