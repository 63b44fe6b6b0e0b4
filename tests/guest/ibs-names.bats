#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu ibs record, and the names in what perf really writes, on an emulated Zen 5 with two CCXs.

load ../lib/common
load ../lib/guest
load ../lib/ibs
load ../lib/ibs-names

setup_file() {
	gets ibs || return 0
	build_programs
	zenpmu perf tools
	FILES=$(printf '%s:' "$PROGRAMS"/*) boot names 'steady_rate named_recordings sharing:false sharing:true sharing:padded
		record_as_user record_machine_as_user record_machine unequal_containers:-F:4000 unequal_containers:-c:50000
		attach:pid attach:cgroup attach:cpu names_survive lost_thread_file' CPU=zen5 CCXS=2 CORES=1 THREADS=1 MODEL=sharing=on
}

setup() {
	needs_feature ibs
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
}

# The guest's programs are the host's.
unpack_recordings() {
	result names named_recordings >/dev/null
	grep -E '^[A-Za-z0-9+/=]+$' <<<"$output" | base64 -d | tar -xz --no-same-owner
	mkdir root
	ln -s /usr /lib /lib64 /bin root
	cp -r "$PROGRAMS" root/host
}

# our_counts RECORDING KEYS: "COUNT VALUE,...", with perf's word for an address without a name.
our_counts() {
	"$BUILD/zenpmu" ibs --json --by "$2" --symfs root --kallsyms kallsyms "$1" |
		jq -r --arg keys "$2" '.units[].rows[] | ([.[$keys | split(",")[]]] | join(",")) as $name | range(.samples) | $name' |
		sed -E 's/^[^,]*\+0x[0-9a-f]+/[unknown]/' | sort | uniq -c
}

perf_script() {
	"$BUILD/perf" script -G --no-inline --symfs root --kallsyms kallsyms -i "$1" -F "$2"
}

# perf forgets a command at its exit record, and calls it :PID in the samples that follow.
with_last_comm() {
	awk '$1 == ":" $2 { $1 = comm[$2] } { comm[$2] = $1; print }'
}

# perf's C++ names lack the parameters, or have them, by how it was built.
without_parameters() {
	sed -E 's/\([^)]*\),/,/'
}

@test "each symbol, object and command has the samples that perf script gives it" {
	unpack_recordings
	for recording in own.data plain.data; do
		perf_script $recording comm,pid,ip,sym,dso | with_last_comm | sed -E 's/^ *(\S+) +[0-9]+ +[0-9a-f]+ (.*) \((.*)\)$/\2,\3,\1/' | sort | uniq -c >expect
		for name in 'read_table,/host/busy' 'read_table,/host/stripped' 'shop::add.*plugin.so' 'libc.so.6,busy' 'kallsyms'; do
			grep -q "$name" expect
		done
		diff <(without_parameters <expect) <(our_counts $recording sym,dso,comm | without_parameters)
	done
}

@test "so has each source line" {
	unpack_recordings
	perf_script own.data ip,srcline | grep -oE '(busy\.c|plugin\.cc):[0-9]+' | sort | uniq -c >expect
	in_range "$(wc -l <expect)" 4 100
	our_counts own.data srcline | grep -E '(busy\.c|plugin\.cc):' | diff expect -
}

@test "record shows the busiest functions within a screen, and its stacks lead from main" {
	unpack_recordings
	run -0 cat summary
	in_range "$(wc -l <summary)" 8 24
	says '% .* read_table +/host/busy$'
	says '% .* \[kernel.kallsyms\]$'
	run -0 "$BUILD/zenpmu" ibs --folded --symfs root --kallsyms kallsyms own.data
	says '^busy;.*main;.*shop::add\(long, int\) [0-9]+$'
	says '^busy;.*getppid;.*_\[k\] [0-9]+$'
}

@test "false sharing is found, with its bytes and CCXs, and its padded twin is not" {
	result names sharing:false
	says '^1,1,0x[0-9a-f]+,false,0,7,(write|update),0,.*,count,counters,'
	says '^1,1,0x[0-9a-f]+,false,8,15,(read|update),1,.*,count,counters,[0-9]+,[1-9][0-9]*,0,[1-9][0-9]*,0$'
	result names sharing:true
	says '^1,1,0x[0-9a-f]+,true,0,7,.*,counters,'
	result names sharing:padded
	says '^version,line'
	never_says counters
}

@test "an ordinary user records a command and gets its status, but may not record the machine" {
	result names record_as_user
	((status == 3))
	says '% .* read_table +/host/busy$'
	result names record_machine_as_user
	((status == 1))
	says 'it takes CAP_PERFMON'
}

@test "a recording of the machine names the containers" {
	result names record_machine
	says '%  /shop +read_table$'
}

@test "the shares of functions and containers are those of perf report, by frequency and by period" {
	for way in -F:4000 -c:50000; do
		result names unequal_containers:$way
		for name in read_table load_spin "/big${way%:*}" "/small${way%:*}"; do
			# perf sometimes gives one function two rows.
			awk -v name="$name" '$2 == name { share[$1] += $3 } END { exit !(share["ours"] > 0 && (share["ours"] - share["perf"]) ^ 2 < 0.0003) }' <<<"$output"
		done
	done
	# As a control, the plain counts must give the light container far too much.
	result names unequal_containers:-F:4000
	awk '$1 == "ours" && $2 ~ /^\/(big|small)/ { weight[$2] = $3; samples[$2] = $4 }
		END { exit !(samples["/small-F"] / samples["/big-F"] > 1.3 * weight["/small-F"] / weight["/big-F"]) }' <<<"$output"
}

@test "record attaches to a process, a cgroup or a CPU, and its file has nothing else" {
	for scope in pid:ops cgroup:ops cpu:time; do
		result names "attach:${scope%:*}"
		((status == 0))
		says "shares of ${scope#*:} ==$"
		says '% .* (read_table|call_library) +/host/busy$'
		says '^command busy'
		never_says 'load_spin|^command ibs-workload'
	done
}

@test "names outlast the files of a recording, for perf too if they have a build id" {
	result names names_survive
	says '^ +[0-9]+ .*%  read_table$'
	says '^ +[0-9]+ .*%  shop::add'
	says '^perf .*% .* (shop::add|_ZN4shop3add)'
}

@test "a directory that lacks its last file is refused" {
	result names lost_thread_file
	((status == 1))
	says 'is incomplete: data.1: No such file'
}
