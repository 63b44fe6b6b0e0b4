# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Describes the emulated Zen to QEMU, and runs it.

. "$ROOT/scripts/lib/build/config.sh"

MACHINES=$ROOT/scripts/configs/machines
CONSOLE_LOG=$BUILD/console.log
CPU_LIMIT=64
# scripts/guest/init says what each carries.
SERIAL_PORTS=4
# An oops could leave the guest hanging. The second line only shortens the boot.
CMDLINE='console=ttyS0 loglevel=5 oops=panic panic=-1 tsc=reliable'
CMDLINE+=' tsc_early_khz=1000000 no_timer_check cryptomgr.notests pty.legacy_count=0'
# A config may set up fewer ports than it allows.
CMDLINE+=" 8250.nr_uarts=$SERIAL_PORTS"
# A real warning starts its line. Advice about the emulated CPU's microcode has the word further on.
KERNEL_TROUBLE='^(\[[^]]*\] ?)*WARNING:|BUG:|ODEBUG:|Oops|Kernel panic|unchecked MSR access|NMI received for unknown|stall on CPU'
KERNEL_TROUBLE+='|hard LOCKUP'
UNKNOWN_MODEL='Family 0x[0-9a-f]+, model: 0x[0-9a-f]+[?][?]'

# By generation, the PCI ids of an EPYC's root, and of its fabric's functions 3 and 4.
EPYC_PCI_IDS=([4]='0x14a4 0x14b0 0x14b1' [5]='0x153a 0x12c3 0x12c4')

# The row of $CPU, by column. It stays empty for an unknown name.
declare -A part=()

read_part() {
	local column values
	: "${CPU:=zen4}"
	read -ra values < <(table_rows "$MACHINES" | name=$CPU awk '$1 == ENVIRON["name"]') || return 0
	for column in name zen family model stepping shape features ibs-caps perfmon-eax perfmon-ebx umc-mask; do
		[[ ${values[0]} == - ]] || part[$column]=${values[0]}
		values=("${values[@]:1}")
	done
	IFS=x read -ra values <<<"${part[shape]}"
	: "${SOCKETS:=${values[0]}}" "${NODES:=${values[1]}}" "${CCXS:=${values[2]}}" "${CORES:=${values[3]}}"
	: "${THREADS:=${values[4]}}" "${CPU_MODEL:=0x${part[model]}}"
	# Another mask needs another total of counters, which the model then works out.
	[[ -z ${UMC_MASK:-} ]] || unset 'part[perfmon-ebx]'
	[[ -z ${part['perfmon-ebx']:-} ]] || printf -v UMC_MASK 0x%x "0x${part['umc-mask']}"
}

# Gives the settings their defaults.
read_machine() {
	read_part
	: "${SOCKETS:=1}" "${NODES:=1}" "${CCXS:=1}" "${CORES:=1}" "${THREADS:=1}" "${CPU_MODEL:=0x0}"
	: "${NODE_MIB:=512}" "${PMU:=visible}" "${UMC_MASK:=0x3}" "${NODE_IDS:=}" "${ICOUNT_SHIFT:=1}"
	if [[ ${RUN:-} ]]; then : "${TIMEOUT:=600}"; else : "${TIMEOUT:=28800}"; fi
}

check_machine() {
	local name before
	before=$(problem_count)
	read_machine
	((${#part[@]})) || problem "CPU= takes one of: $(table_rows "$MACHINES" | cut -d' ' -f1 | sort | paste -sd' ')"
	[[ $CPU_MODEL =~ ^0x[0-9a-fA-F]{1,2}$ ]] || problem "CPU_MODEL= takes 0x0 to 0xff"
	[[ $PMU == visible || $PMU == hidden ]] || problem "PMU= takes visible or hidden"
	[[ $UMC_MASK =~ ^0x[0-9a-fA-F]{1,4}$ ]] || problem "UMC_MASK= takes 0x0 to 0xffff"
	[[ ${SMN:-0x0} =~ ^0x[0-9a-fA-F]{1,2}(,(ddr5|carries)=on)*$ ]] || problem "SMN= takes a mask of channels up to 0xff, and then ,ddr5=on or ,carries=on"
	[[ -z ${HSMP:-} || ($HSMP == on && ${EPYC_PCI_IDS[${part[zen]:-0}]:-} && $NODES == 1) ]] ||
		problem "HSMP= takes on, for Zen 4 or 5 with one node in each socket"
	[[ $ICOUNT_SHIFT =~ ^[1-7]$ ]] || problem "ICOUNT_SHIFT= takes 1 to 7"
	for name in SOCKETS NODES CCXS CORES THREADS NODE_MIB TIMEOUT; do
		[[ ${!name} =~ ^[1-9][0-9]{0,5}$ ]] || problem "$name= takes a number from 1 to 999999"
	done
	(($(problem_count) == before)) || return 0
	((NODES <= 8 && THREADS <= 2)) || problem "a socket has at most 8 NODES, and a core at most 2 THREADS"
	((SOCKETS <= CPU_LIMIT && CCXS <= CPU_LIMIT && SOCKETS * NODES * CCXS * CORES * THREADS <= CPU_LIMIT)) ||
		problem "the machine may have at most $CPU_LIMIT CPUs"
	# Linux takes a Zen 1's L3 to be shared by eight APIC ids.
	((part[zen] != 1)) || ((CORES * THREADS > 4 && CORES <= 8 / THREADS)) ||
		problem "a zen1 CCX must have 5 to 8 threads, such as CORES=4 THREADS=2"
	[[ -z $NODE_IDS || $(tr : '\n' <<<"$NODE_IDS" | awk '/^[0-9]+$/ && $1 < 256 && !seen[$1 + 0]++ { good++ } END { print NR, good }') == "$((SOCKETS * NODES)) $((SOCKETS * NODES))" ]] ||
		problem "NODE_IDS= takes a different number below 256 for each node, separated by colons"
}

# check_serial_ports CONFIG_FILE
check_serial_ports() {
	local ports
	ports=$(config_value SERIAL_8250_NR_UARTS "$1")
	[[ $ports =~ ^[0-9]$ ]] || return 0
	((ports >= SERIAL_PORTS)) ||
		problem "the emulator needs CONFIG_SERIAL_8250_NR_UARTS=$SERIAL_PORTS or more, and the config has $ports; 'make rpm' does not"
}

count_bits() {
	local value=$(($1)) count=0
	for (( ; value; value &= value - 1)); do count=$((count + 1)); done
	echo $count
}

# A real part gets its CPUID values, and the counters that they promise.
pmu_settings() {
	local name ebx umcs
	printf %s "generation=${part[zen]},visible=$([[ $PMU == visible ]] && echo on || echo off)"
	printf %s ",umc-mask=$UMC_MASK,node-ids=$NODE_IDS"
	for name in features ibs-caps perfmon-eax perfmon-ebx; do
		[[ -z ${part[$name]:-} ]] || printf %s ",$name=0x${part[$name]}"
	done
	[[ -z ${part[features]:-} || ${part['perfmon-eax']:-} ]] || printf %s ,perfmon-eax=0
	if [[ ${part['perfmon-ebx']:-} ]]; then
		ebx=0x${part['perfmon-ebx']} umcs=$(count_bits "$UMC_MASK")
		printf %s ",df-counters=$((ebx >> 10 & 0x3f)),umc-counters=$((umcs ? (ebx >> 16 & 0xff) / umcs : 0))"
	fi
	echo "${MODEL:+,$MODEL}"
}

# Fills $machine. Time follows the instruction count, so a count means the same on a busy host.
# Fast string instructions are off because TCG then copies memory a byte at a time.
describe_machine() {
	local node place ids nodes=$((SOCKETS * NODES)) idle=off name="zenpmu emulated Zen ${part[zen]}"
	local identity="family=0x${part[family]},model=$CPU_MODEL,stepping=${part[stepping]:-0}"
	[[ $CPU == zen? ]] || name+=" $CPU"
	[[ ${RUN:-} ]] || idle=on
	machine=(-M 'q35,sata=off,smbus=off,i8042=off' -global apic.vapic=off -accel 'tcg,thread=single' -nodefaults -nic none
		-display none -L /usr/share/seabios
		-icount "shift=$ICOUNT_SHIFT,sleep=$idle" -rtc 'base=2026-01-01T00:00:00,clock=vm' -seed 1
		-cpu "max,vendor=AuthenticAMD,$identity,xlevel=0x80000022,la57=off,svm=off,erms=off,fsrm=off,model-id=$name"
		-smp "sockets=$SOCKETS,dies=$NODES,modules=$CCXS,cores=$CORES,threads=$THREADS"
		-m "$((nodes * NODE_MIB))M"
		-device "zen-pmu,$(pmu_settings)")
	for ((node = 0; node < nodes; node++)); do
		place=socket-id=$((node / NODES))
		((NODES == 1)) || place+=,die-id=$((node % NODES))
		machine+=(-object "memory-backend-ram,id=node$node,size=${NODE_MIB}M" -numa "node,nodeid=$node,memdev=node$node"
			-numa "cpu,node-id=$node,$place")
		# The root, and the fabric's functions 3 and 4, as a Zen 2 EPYC has them.
		[[ -z ${SMN:-} ]] || machine+=(-device "zen-smn,device-id=0x1480,node=$node,channels=$SMN"
			-device 'zen-smn,device-id=0x1493' -device 'zen-smn,device-id=0x1494')
		if [[ ${HSMP:-} ]]; then
			read -ra ids <<<"${EPYC_PCI_IDS[${part[zen]}]}"
			machine+=(-device "zen-hsmp,device-id=${ids[0]},generation=${part[zen]},socket=$node"
				-device "zen-smn,device-id=${ids[1]}" -device "zen-smn,device-id=${ids[2]}")
		fi
	done
}

guest_failed() {
	say "error: $2"
	tail -n 25 "$CONSOLE_LOG" >&2
	say "the guest's whole log is $CONSOLE_LOG"
	exit "$1"
}

# A tree's cpu/amd.c warns about a model that it does not know, with or without the series.
check_console_log() {
	local unknown
	if unknown=$(grep -aoEm1 "$UNKNOWN_MODEL" "$CONSOLE_LOG"); then
		say "this kernel's own cpu/amd.c does not know the CPU, and warned at boot: $unknown"
	fi
	sed -E "/$UNKNOWN_MODEL/{n; /WARNING: .*cpu\/amd\.c/d}" "$CONSOLE_LOG" >"$SCRATCH/other-lines"
	! grep -aE -m5 "$KERNEL_TROUBLE" "$SCRATCH/other-lines" >&2 || guest_failed 125 "the guest's kernel reported trouble"
}

# boot QEMU IMAGE INITRAMFS
boot() {
	run_machine "$1" -no-reboot -kernel "$2" -initrd "$3" -append "$CMDLINE ${APPEND:-}"
}

# boot_disk QEMU DISK ARCHIVE: the firmware starts DISK's boot loader, and again after each reboot.
# It is UEFI if DISK.code and DISK.vars hold that, and else a BIOS.
boot_disk() {
	local firmware=()
	# Secure Boot guards its variables in system management mode.
	[[ ! -e $2.vars ]] || firmware=(-M smm=on -global 'driver=cfi.pflash01,property=secure,value=on'
		-drive "if=pflash,format=raw,readonly=on,file=${2//,/,,}.code" -drive "if=pflash,format=raw,file=${2//,/,,}.vars")
	run_machine "$1" "${firmware[@]}" -drive "if=none,id=disk,format=raw,file=${2//,/,,}" -device virtio-blk-pci,drive=disk,bootindex=0 \
		-drive "if=none,id=archive,format=raw,readonly=on,file=${3//,/,,}" -device virtio-blk-pci,drive=archive
}

# run_machine QEMU ARGUMENT...: exits with the command's status, 124 on a timeout, or 125 if the guest broke.
run_machine() {
	local qemu=$1 machine status=0 terminal=stdio,id=out,signal=off
	if [[ ${RUN:-} ]]; then
		terminal=stdio,id=out
		exec </dev/null
	fi
	mkdir -p "$BUILD"
	: >"$CONSOLE_LOG"
	describe_machine
	machine+=(-L "${qemu%/*}" "${@:2}" -chardev "$terminal"
		-serial "file:$CONSOLE_LOG" -serial chardev:out -serial "file:$SCRATCH/errors" -serial "file:$SCRATCH/status")
	if [[ ${DRY_RUN:-} ]]; then
		printf '%q ' "$qemu" "${machine[@]}"
		echo
		exit 0
	fi
	timeout --foreground --kill-after=5 "$TIMEOUT" "$qemu" "${machine[@]}" || status=$?
	[[ ! -s $SCRATCH/errors ]] || cat "$SCRATCH/errors" >&2
	((status != 124 && status != 137)) || guest_failed 124 "the guest did not finish within TIMEOUT=$TIMEOUT seconds"
	# With too few ports, the kernel's log can arrive in place of the status.
	[[ $status == 0 && $(tr -d '\r' <"$SCRATCH/status") =~ ^[0-9]{1,3}$ ]] ||
		guest_failed 125 "the guest stopped before its command ended, or could not report: its kernel needs $SERIAL_PORTS serial ports"
	status=${BASH_REMATCH[0]}
	check_console_log
	exit "$status"
}
