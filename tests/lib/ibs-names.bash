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
	gcc "${flags[@]}" -Wl,--build-id=none -o "$PROGRAMS/anonymous" "$from/busy.c"
	gcc "${flags[@]}" -o "$PROGRAMS/share" "$from/share.c"
	g++ "${flags[@]}" -shared -fPIC -o "$PROGRAMS/plugin.so" "$from/plugin.cc"
	gcc "${flags[@]}" -O2 -no-pie -o "$PROGRAMS/inlining" "$from/inlining.c"
	gcc -nostdlib -static -s -o "$PROGRAMS/go-table" "$from/go-table.S"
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
		'note 1 6 /b' 'note 3 7 1000%2010%20draw' 'map 0x400000 0x200000 0 /anon_hugepage' \
		'map 0x1000 0x1000 0 //anon' 'data 0x2000 0x1000 0 [heap]' "at time=5 cgroup=5 chain=0xfffffffffffffe00,$main,$main"
	maps "$PROGRAMS/busy"
	printf '%s\n' 'at time=6 pid=7' 'fork 1000' 'comm child' 'at time=7'
	load_op "$main" "$(address_of "$PROGRAMS/busy" table)" 2 90
	store_op 0x1000 0x2000
	op $KERNEL_BASE
	op 0x400010
	printf '%s\n' 'at mode=4 period=7' "$(op 1)" 'at mode=0'
	printf '%s\n' 'at time=8' 'exec other'
	op "$main"
}

ibs() {
	timeout 60 "$BUILD/zenpmu" ibs "$@"
}

# recording [OPTION...], from the lines on standard input.
# shellcheck disable=SC2120 # the tests give options
recording() {
	cat <(echo "$MACHINE") - >case
	"$PERFDATA" case -o perf.data "$@"
}

# rows KEYS [OPTION...]: "VALUE,...:SAMPLES" for each row, the largest and then the earliest first.
rows() {
	ibs --csv --by "$@" 2>warnings | sed -nE 's/^1,ibs_op,(.*),,samples,,,([0-9]+)$/\1:\2/p' | paste -sd' '
}

# has_rows EXPECTED KEYS [OPTION...]
has_rows() {
	diff <(echo "$1") <(rows "${@:2}")
}

# instructions_of FILE REGEX: the addresses of those in the functions that match, in hexadecimal.
instructions_of() {
	objdump -d --no-show-raw-insn "$1" | wanted="<($2)>:$" awk '/^[0-9a-f]+ </ { is_wanted = $0 ~ ENVIRON["wanted"] }
		is_wanted && $1 ~ /^[0-9a-f]+:$/ && !/nop|xchg +%ax,%ax|int3/ { print substr($1, 1, length($1) - 1) }'
}

# sample_each FILE ADDRESSES: makes a recording with one sample for each, and a time of its own.
sample_each() {
	{ maps "$1" 0 && awk '{ print "at time=" NR "\nop 60001", $1, "0 0 0 0 0 0" }' "$2"; } | recording
}

# by_time KEY: a line for each sample of such a recording.
by_time() {
	ibs --by "time,$1" --sort time --json 2>warnings | jq -r --arg key "$1" '.units[].rows[][$key]'
}

# Turns the output of addr2line -fia into the text of the key "inlined".
as_chains() {
	awk '/^0x[0-9a-f]+$/ { if (NR > 1) print text; text = ""; next }
		{ name = $0; getline; sub(/ \(discriminator.*/, ""); sub(/.*\//, ""); text = text (text ? " in " : "") name " (" (/:[0?]$/ ? "?" : $0) ")" }
		END { print text }'
}

# agrees_with_addr2line FILE ADDRESSES: it leaves our chains of inlined calls in ./ours.
agrees_with_addr2line() {
	in_range "$(wc -l <"$2")" 10 1000000
	sample_each "$1" "$2"
	by_time inlined >ours
	"${ADDR2LINE:-addr2line}" -Cfiae "$1" <"$2" | as_chains | diff - ours
}
