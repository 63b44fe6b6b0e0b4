# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Profiles of made-up recordings. It needs ./ibs-names.

# shellcheck disable=SC2016 # it is not to be expanded
HOSTILE='</script><img src=x onerror=alert(1)><!-- "&amp;`${x}`'

# named_profile DIRECTORY NAME=SAMPLES...: the functions are compiled code, which "main" calls. Those
# whose names start with "miss" wait for DRAM.
named_profile() {
	local pair address=0x7000 map
	map=$(for pair in main= "${@:2}"; do printf '%x 10 %s\n' $((address += 0x10)) "${pair%=*}"; done | jq -Rsr @uri)
	{
		echo 'map 0x7000 0x100000 0 //anon'
		echo "note 3 7 $map"
		echo 'at period=1000 pid=7 tid=7 chain=0xfffffffffffffe00,0x7011,0x7012'
		address=0x7010
		for pair in "${@:2}"; do
			((address += 0x10))
			if [[ $pair == miss* ]]; then load_op $address 0x1000 3 300; else op $address; fi | awk -v n="${pair##*=}" '{ while (n--) print }'
		done
	} | sed '1i at pid=7 tid=7' | recording
	"$BUILD/zenpmu" profile --from perf.data -o "$1"
}
