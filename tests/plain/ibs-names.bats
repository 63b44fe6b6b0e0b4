#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu ibs --by, --sharing and --folded, on made-up recordings of real programs.

load ../lib/common
load ../lib/ibs-names

setup_file() {
	"$PROJECT/scripts/tools"
	build_programs
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
	busy=$PROGRAMS/busy plugin=$PROGRAMS/plugin.so
	main=$(address_of "$busy" main) reader=$(address_of "$busy" read_table) work=$(address_of "$plugin" work)
}

@test "functions, lines and objects of a PIE, a C++ library, a stub and a program with a debug file" {
	stub=$(objdump -d "$busy" | sed -n 's/ <getppid@plt>:$//p')
	{
		maps "$busy"
		maps "$plugin" 0x7f0000000000
		maps "$PROGRAMS/stripped" 0
		op "$reader" && op $((reader + 1))
		op "$(address_of "$plugin" 'shop::add(long, int)' 0x7f0000000000)"
		op $((BASE + 0x$stub))
		op "$(address_of "$PROGRAMS/stripped.debug" call_library 0)"
		op 0x1234
	} | recording
	has_rows 'read_table:2 "shop::add(long, int)":1 getppid@plt:1 call_library:1 [unknown]:1' sym
	has_rows "$busy:3 $plugin:1 $PROGRAMS/stripped:1 [unknown]:1" dso
	line=$(addr2line -se "$busy" "$(printf %x $((reader - BASE)))")
	[[ $(rows srcline) == "$line:2 plugin.cc:"*" busy+0x"*" busy.c:"* && ! -s warnings ]]
}

@test "names follow fork, exec, dlopen and a reused pid, although their records come late" {
	{
		echo 'at time=10' && maps "$busy"
		printf '%s\n' 'at time=20 pid=2000' 'fork 1000'
		echo 'at time=30 pid=1000' && maps "$plugin" $((main - (work - BASE)))
		echo 'at time=29' && op "$main"
		echo 'at time=31' && op "$main"
		echo 'at time=31 pid=2000' && op "$main"
		printf '%s\n' 'at time=40' 'exec other' && op "$main"
		printf '%s\n' 'at time=50' 'fork 1000' && op "$main"
		printf '%s\n' 'at time=60 tid=2001' 'fork 2000' 'comm helper' && op "$main"
	} | recording
	expect='1000,workload,main:1 1000,workload,work:1 2000,workload,main:1 2000,other,[unknown]:1'
	expect+=' 2000,workload,work:1 2000,helper,work:1'
	has_rows "$expect" pid,comm,sym
	"$PERFDATA" case --pipe --compress=83 -o perf.data
	has_rows "$expect" pid,comm,sym - < <(cat perf.data)
}

@test "in seeded random overlapping mappings, each sample gets the latest of its time" {
	awk 'BEGIN { srand(1)
		for (t = 1; t <= 3000; t++) {
			print "at time=" t
			first = int(rand() * 200); last = first + int(rand() ^ 3 * 60)
			if (rand() < 0.3) {
				print "map", 4096 * (first + 1), 4096 * (last - first + 1), 0, "/none/" t
				for (page = first; page <= last; page++) owner[page] = "/none/" t
			} else {
				printf "op 60001 %x 0 0 0 0 0 0\n", 4096 * (first + 1) + 4095 * (rand() < 0.5)
				print t "," (first in owner ? owner[first] : "[unknown]") ":1" >"expect"
			}
		} }' | recording
	has_rows "$(paste -sd' ' expect)" time,dso
	# Without the time, one pass counts by address, and must notice that an address has changed its meaning.
	diff <(sed 's/.*,//; s/:1$//' expect | sort | uniq -c | awk '{ print $2 ":" $1 }' | sort) <(rows dso | tr ' ' '\n' | sort)
}

@test "a file with another build id gives offsets, unless perf's cache or --symfs has the right one" {
	cp "$busy" program
	{ maps "$PWD/program" && op "$main"; } | recording
	cp "$PROGRAMS/share" program
	has_rows "program+$(printf %#x $((main - BASE))):1" sym
	grep 'no names for .*/program: its build id differs' warnings
	install -D "$busy" "root$PWD/program"
	has_rows main:1 sym --symfs root
	id=$(build_id_of "$busy")
	install -D "$busy" ".debug/.build-id/${id::2}/${id:2}/elf"
	has_rows main:1 sym
}

@test "a build id in the header counts too, and without any a warning says so" {
	{ maps "$busy" | cut -d' ' -f1-5 && op "$main"; } >lines
	recording <lines
	has_rows main:1 sym
	grep 'without a build id' warnings
	echo "buildid $(build_id_of "$busy") $busy" | cat lines - | recording
	has_rows main:1 sym
	[[ ! -s warnings ]]
	echo "buildid $(build_id_of "$plugin") $busy" | cat lines - | recording
	[[ $(rows sym) == busy+0x* ]]
}

@test "a debug file comes from a debuginfod server only when that is asked for" {
	cp "$PROGRAMS/stripped" .
	{ maps "$PWD/stripped" 0 && op "$(address_of "$PROGRAMS/stripped.debug" main 0)"; } | recording
	install -D "$PROGRAMS/stripped.debug" "served/buildid/$(build_id_of stripped)/debuginfo"
	export DEBUGINFOD_URLS=file://$PWD/served
	[[ $(rows sym) == stripped+0x* ]]
	has_rows main:1 sym --debuginfod
}

@test "the kernel's names follow its shift, and a module's hold only in the same boot" {
	printf '%s\n' "map $KERNEL_BASE 0x100000 $KERNEL_BASE [kernel.kallsyms]_text 0a0b" \
		'map 0xffffffffc0000000 0x1000 0 /lib/modules/6.6/amd-uncore.ko.xz' 'routine 0xffffffffc0100000 64 bpf_prog_f' \
		"$(op 0xffffffff81000210)" "$(op 0xffffffffc0000020)" "$(op 0xffffffffc0100001)" | recording
	has_rows '[kernel.kallsyms]+0x210:1 amd-uncore.ko.xz+0x20:1 bpf_prog_f:1' sym
	grep 'give --kallsyms' warnings
	printf '%s\r\n' 'ffffffff81000000 T _text' 'ffffffff81000200 t schedule' '' $'ffffffffc0000010 t read\t[amd_uncore]' >kallsyms
	has_rows 'schedule:1 read:1 bpf_prog_f:1' sym --kallsyms kallsyms
	sed -i s/^ffffffff81/ffffffff92/ kallsyms
	has_rows 'schedule:1 amd-uncore.ko.xz+0x20:1 bpf_prog_f:1' sym --kallsyms kallsyms
	sed -i 's/^[0-9a-f]* /0000000000000000 /' kallsyms
	run -1 ibs --by sym --kallsyms kallsyms
	says 'no address for _text: copy /proc/kallsyms as root'
}

@test "the kernel's data has a name only if kallsyms lists variables" {
	printf '%s\n' "map $KERNEL_BASE 0x100000 $KERNEL_BASE [kernel.kallsyms]_text" "$(load_op 1 0xffffffff81000800)" | recording
	printf '%s\n' 'ffffffff81000000 T _text' 'ffffffff81000200 T _etext' >kallsyms
	has_rows '[kernel]:1' data --kallsyms kallsyms
	echo 'ffffffff81000800 D jiffies' >>kallsyms
	has_rows jiffies:1 data --kallsyms kallsyms
}

@test "the kernel's lines come from a vmlinux with its build id" {
	mkdir -p root/usr/lib/debug/lib/modules/0.0.0
	objcopy --redefine-sym read_table=_text "$busy" root/usr/lib/debug/lib/modules/0.0.0/vmlinux
	printf '%s\n' "map $KERNEL_BASE 0x100000 $KERNEL_BASE [kernel.kallsyms]_text $(build_id_of "$busy")" \
		"$(op $((KERNEL_BASE + main - reader)))" | recording
	has_rows "$(addr2line -se "$busy" "$(printf %x $((main - BASE)))"):1" srcline --symfs root
}

@test "code that was compiled at run time has the names of its map" {
	printf '%s\n' 'map 0x10000 0x1000 0 //anon' "$(op 0x10010)" "$(op 0x10800)" | recording
	mkdir -p root/tmp
	printf '%s\n' '10000 20 old' '10000 20 LazyCompile:*draw app.js' >root/tmp/perf-1000.map
	has_rows 'LazyCompile:*draw app.js:1 perf-1000.map+0x10800:1' sym --symfs root
}

@test "a map and a kallsyms give the same names with each kind of line end" {
	printf '%s\n' 'map 0x10000 0x1000 0 //anon' "map $KERNEL_BASE 0x100000 $KERNEL_BASE [kernel.kallsyms]_text" \
		"$(op 0x10020)" "$(op 0x10020)" "$(op 0xffffffff81000210)" | recording
	mkdir -p root/tmp
	for end in $'\n' $'\r\n' $'\r' $'\n\n'; do
		printf "%s$end" '10000 20 first' '10020 20 second' >root/tmp/perf-1000.map
		printf "%s$end" 'ffffffff81000000 T _text' 'ffffffff81000200 T schedule' 'ffffffff81000400 T _etext' >kallsyms
		has_rows 'second:2 schedule:1' sym --symfs root --kallsyms kallsyms
	done
}

@test "two names with one CRC-32 stay two" {
	printf '%s\n' 'map 0x10000 0x1000 0 //anon' "$(op 0x10000)" "$(op 0x10000)" "$(op 0x10020)" | recording
	mkdir -p root/tmp
	printf '%s\n' '10000 20 plumless' '10020 20 buckeroo' >root/tmp/perf-1000.map
	has_rows 'plumless:2 buckeroo:1' sym --symfs root
}

@test "data is a variable, or else a mapping; and a row has its latencies and shares" {
	table=$(address_of "$busy" table) zeroed=$(address_of "$busy" zeroed)
	{
		maps "$busy"
		printf '%s\n' "data $(((zeroed | 4095) + 1)) 32768 0 //anon" 'data 0x7000 0x1000 0 [heap]'
		load_op "$reader" $((table + 8)) 3 100 && load_op "$reader" "$table" 3 300 && load_op "$reader" "$table" 1 50
		load_op "$reader" $((zeroed + 30000)) && load_op "$main" 0x7008 3 200 && op "$main"
	} | recording
	has_rows 'table:3 zeroed:1 [heap]:1 :1' data
	run -0 ibs --by sym,data --where DataSrc=DRAM --latency DcMissLat
	says '^ +2 +66.67% +66.67% +200.0 +100 +300  read_table  table$'
	run -0 ibs --by data --count DataSrc --top 1
	says '^ +DataSrc: 66.7% 3=DRAM, 33.3% 1=Local L3 .* \(of 3\)$'
	says '^and 3 more rows'
	ibs --by data,pid -l DcMissLat -c DataSrc --json | jq -e '.units.ibs_op.rows | .[3].data == null and
		(.[0] | [.data, .pid, .samples, .latencies.DcMissLat.max, .counts.DataSrc.values[0].count] == ["table", 1000, 3, 300, 2])'
}

@test "containers, CCXs and nodes, also from a pipe" {
	printf '%s\n' 'ccx 0-1,4' 'ccx 2-3' 'node 0-4' 'cgroup 7 /web.slice' 'at cpu=4 cgroup=7' "$(op 1)" "$(op 1)" \
		'at cpu=2 cgroup=8' "$(op 1)" 'at cpu=9' "$(op 1)" | recording --pipe
	has_rows '/web.slice,0,0:2 id 8,1,0:1 id 8,,:1' cgroup,ccx,node - < <(cat perf.data)
	op 1 | recording
	run -1 ibs --by cgroup
	says 'with --all-cgroups'
}

@test "names stay text in every output, and only regular files are opened" {
	mkfifo pipe
	printf '%s\n' 'comm =1,"a";%1b[2J%ff%0a%e2%80%ae%c3%a9' "map 0x1000 0x1000 0 $PWD/pipe" 'map 0x2000 0x1000 0 /dev/stdin' \
		"$(op 0x1000)" "$(op 0x2000)" | recording
	text='=1,"a";\x1b[2J\xff\x0a\xe2\x80\xaeé'
	[[ $(ibs --by comm --json | jq -r '.units[].rows[].comm') == "$text" ]]
	has_rows "\"'${text//\"/\"\"}\":2" comm
	[[ $(ibs --by comm | tail -n 1) == *"  $text" ]]
	run -0 --separate-stderr ibs --folded <>pipe
	[[ ${lines[0]} == "${text/;/:};pipe+0x0 100000" && $(grep -c 'not a regular file' <<<"$stderr") == 2 ]]
}

@test "stacks have the sampled address as their leaf, and may be weighed by a latency" {
	user=0xfffffffffffffe00 kernel=0xffffffffffffff80 library=$(address_of "$busy" call_library)
	printf '%s\n' 'ffffffff81000000 T _text' 'ffffffff81000100 T entry' 'ffffffff81000200 t schedule' >kallsyms
	{
		maps "$busy"
		echo "map $KERNEL_BASE 0x100000 $KERNEL_BASE [kernel.kallsyms]_text"
		echo "at chain=$user,$library,$((main + 1))" && load_op "$reader" 8 3 100 && load_op $((reader + 1)) 8 3 20
		echo "at chain=$kernel,0xffffffff81000100,$user,$library,$((main + 1))" && op "$reader"
		# The return address is the first byte after the caller.
		echo "at chain=$kernel,0xffffffff81000210,0xffffffff81000200,$user,$library" && op 0xffffffff81000200
	} | recording
	run -0 ibs --folded --kallsyms kallsyms
	[[ $output == $'workload;main;read_table 300000\nworkload;call_library;entry_[k];schedule_[k] 100000' ]]
	[[ $(ibs --folded --weight DcMissLat --kallsyms kallsyms) == 'workload;main;read_table 12000000' ]]
	run -1 ibs --pprof /dev/full
	says 'cannot write /dev/full'
}

@test "false and true sharing are told apart and ranked, and a thread's own lines are left out" {
	table=$((($(address_of "$busy" table) | 63) + 1))
	{
		printf '%s\n' 'ccx 0' 'ccx 1' && maps "$busy"
		store_op "$main" $table && store_op "$main" $((table + 64)) && store_op "$main" 0x9000 0x5000
		load_op "$main" $((table + 128)) 1 999 && store_op "$main" $((table + 136))
		echo 'at tid=1001 cpu=1'
		load_op "$reader" $((table + 8)) 2 100 && load_op "$reader" $((table + 8)) 2 150
		for _ in {1..8}; do load_op "$reader" $((table + 8)); done
		load_op "$reader" $((table + 64)) 5 400
		# Shared, not modified.
		load_op "$reader" $((table + 192)) 0x22 999
		echo 'at pid=2000' && load_op 1 0x3020 1 30 0x5020
	} | recording
	run -0 jq -c '.lines[] | [.sharing, .cycles, .own_ccx, .other_ccx, .other_node]' <(ibs --sharing --json)
	[[ ${lines[*]} == '["true",400,0,0,1] ["false",250,0,2,0] ["unknown",30,1,0,0]' ]]
	run -0 ibs --sharing
	says '^ +0-7 +write +0 +1000 +1 +0  main, table$'
	says '^ +8-15 +read +1 +1001 +10 +250  read_table, table$'
	says '^Line 0x0+3000: 4.4% of that latency, sharing: unknown \(too few samples\)$'
	run -0 ibs --sharing --csv
	says '^1,2,0x[0-9a-f]{16},false,8,15,read,1,1000,1001,read_table,table,10,250,0,2,0$'
}

@test "a line that is mapped at several addresses is shown by the lowest, whatever the order of the samples" {
	for order in '9000 3000 7000' '3000 7000 9000' '7000 9000 3000'; do
		read -r first second third <<<"$order"
		{
			printf '%s\n' 'ccx 0' 'ccx 1' && maps "$busy"
			store_op "$main" "0x$first" 0x5000 && store_op "$main" "0x$second" 0x5000
			echo 'at pid=2000 cpu=1' && load_op 1 $((0x$third + 8)) 2 30 0x5008
		} | recording
		[[ $(ibs --sharing --json | jq -r '.lines[].address') == 0x0000000000003000 ]]
	done
}

@test "before Zen 4, whose data sources cannot tell a core's own L3 from others, --sharing is refused" {
	MACHINE='cpuid AuthenticAMD,25,33,1' recording < <(load_op 1 0x7000 2 300)
	run -1 ibs --sharing
	says '^zenpmu: --sharing needs the data sources of Zen 4'
}

@test "--where takes every key, with wildcards and with commas in a name, for every view" {
	add=$(address_of "$plugin" 'shop::add(long, int)' 0x7f0000000000)
	{
		printf '%s\n' 'ccx 0' 'ccx 1' 'cgroup 7 /web.slice/a' 'cgroup 8 /db' 'data 0x7000 0x1000 0 [heap]'
		maps "$busy" && maps "$plugin" 0x7f0000000000
		echo 'at cgroup=7' && load_op "$reader" 0x7008 3 100 && op "$reader" && op "$add"
		printf '%s\n' 'at cgroup=8 cpu=1 pid=2000' 'fork 1000' 'comm db' && op "$main"
	} | recording
	for choice in 'sym=read_table:2' 'sym=main|read_*:3' 'sym!=read_table:2' 'sym=shop::add(long, int),cpu=0:1' 'dso=*.so:1' \
		'data=[heap]:1' 'cgroup=/web.slice/*:3' 'comm=db:1' 'ccx=1:1' 'ccx<1,srcline=busy.c:*:2' 'sym=none:0'; do
		echo "$choice"
		[[ $(ibs --where "${choice%:*}" --json | jq .units.ibs_op.samples) == "${choice##*:}" ]]
	done
	has_rows main:1 sym --where cgroup=/db
	[[ $(ibs --folded --where comm=db) == 'db;main 100000' ]]
	[[ $(ibs -f pid -w sym=main | tail -n +2) == 1,ibs_op,2000 ]]
	run -2 ibs -w 'sym>a'
	says '^zenpmu: -w: only = and != take names'
}

@test "a wrong request gets its cause" {
	op 1 | recording
	for request in '--by nope:no field is called' '--by sym --sharing:only one of' '--weight DcMissLat:goes with --folded' \
		'--folded --weight LdOp:not a latency' '--by sym --symfs none:No such file' 'record:name the command' \
		'--by sym --sort Lat:--sort takes' '--sort share:goes with --by' 'record -a -p 1:-p does not go' 'record --shares x:ops or time' \
		'-n 0:^zenpmu. -n takes' '--top 0:^zenpmu. --top takes' '-b Nope:^zenpmu. -b. no field' '--folded --csv:--folded .* with --csv'; do
		# shellcheck disable=SC2086 # several options
		run -2 ibs ${request%:*}
		says "${request#*:}"
	done
}
