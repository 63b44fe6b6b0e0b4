#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# zenpmu serve on a fixture machine, with Debian's Prometheus. Everything listens on loopback.

load ../lib/common
load ../lib/monitor
load ../lib/prometheus

SERVICE=$PROJECT/tools/zenpmu/service

setup_file() {
	prepare_fixtures
	find_prometheus
}

setup() {
	export FIXTURE=$BATS_TEST_TMPDIR/machine
	fixture_machine 2 2 2
	fixture_views
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	end_started
}

sample() {
	get "$address/metrics" | awk -v name="$1" '$1 == name { printf "%.0f\n", $2 }'
}

@test "fixture: counters grow beside the gauges, and a signal ends the service" {
	serve "$MONITOR" -I 100
	promtool check metrics <page
	[[ $(sample zenpmu_machine_read_bytes_per_second) == 32000000000 ]]
	before=$(sample zenpmu_machine_read_bytes_total)
	sleep 1
	in_range $((($(sample zenpmu_machine_read_bytes_total) - before) / 32000000)) 500 60000
	run -1 "$MONITOR" serve --listen "$address"
	says 'cannot listen .* in use'
	kill "$server"
	wait "$server"
	for wrong in localhost:1 65536 127.0.0.1 '[::1]' :1; do run -2 "$MONITOR" serve --listen "$wrong"; done
}

@test "fixture: the process that has the socket has no capability, and neither outlives the other" {
	unshare -r true || skip "no user namespaces here"
	stand_in with-every-right <<<"exec unshare -r '$MONITOR' \"\$@\""
	serve with-every-right -I 100
	http=$(grep -lE "^PPid:\s+$server$" /proc/[0-9]*/status 2>/dev/null | cut -d/ -f3)
	grep -E '^CapPrm:\s+0*[1-9a-f]' "/proc/$server/status"
	[[ $(grep -cE '^(Cap(Inh|Prm|Eff|Amb):\s+0+|NoNewPrivs:\s+1)$' "/proc/$http/status") == 5 ]]
	[[ $(find "/proc/$http/fd" -lname 'socket:*' ! -name '[012]') && -z $(find "/proc/$server/fd" -lname 'socket:*' ! -name '[012]') ]]
	kill -KILL "$http"
	wait "$server" || status=$?
	((status == 1))
	grep 'the HTTP server has died' log
	serve "$MONITOR" -I 100
	kill -CHLD "$server"
	sleep 0.3
	get -o page "$address/metrics"
	kill -KILL "$server"
	is_gone() { ! get "$address/metrics"; }
	eventually is_gone
}

@test "fixture: odd, huge, slow and many requests are refused or dropped, and scrapes and counting go on" {
	serve "$MONITOR" -I 100
	status_of() { curl -s -o /dev/null -w '%{http_code}' --max-time 20 "$@" || true; }
	[[ $(status_of "$address/") == 404 && $(status_of -d x "$address/metrics") == 405 ]]
	[[ $(status_of -H "Big: $(printf '%040000d' 0)" "$address/metrics") != 200 ]]
	before=$(sample zenpmu_machine_read_bytes_total)
	python3 - "$address" <<-'EOF'
		import socket, sys, urllib.request
		host, port = sys.argv[1].split(":")
		clients = [socket.create_connection((host, int(port)), timeout=60) for _ in range(100)]
		for client in clients:
		    try:
		        client.send(b"GET /metr")
		    except ConnectionError:
		        pass
		assert b"zenpmu_period" in urllib.request.urlopen(f"http://{host}:{port}/metrics", timeout=8).read()
		for client in clients:
		    try:
		        while client.recv(999):
		            pass
		    except ConnectionError:
		        pass
	EOF
	# The server has waited ten seconds for the slowest.
	in_range $((($(sample zenpmu_machine_read_bytes_total) - before) / 32000000000)) 8 100
	[[ $(sample zenpmu_period_seconds) -lt 5 ]]
}

has_data() {
	[[ $(ask "$1" | jq length) == [1-8] ]]
}

@test "fixture: Prometheus scrapes the unit's options, and each query of the dashboard has data, in at most eight lines" {
	rm -r "$FIXTURE"
	fixture_machine 24 1 24
	fixture_views
	for cpu in {0..47}; do runs_on "$cpu" "job$cpu"; done
	for umc in {0..23}; do for config in 0x10a 0x20a; do counts $((FIRST_UMC + umc)) -1 $config 2000000; done; done
	echo '1 110 0 0' >>"$FIXTURE/dev/hsmp"
	read -ra options < <(grep -oP 'OPTIONS=\K[^"]+' "$SERVICE/zenpmu.service")
	serve "$MONITOR" -I 500 --share 20 "${options[@]}"
	cat >prometheus.yml <<-EOF
		global: {scrape_interval: 1s}
		rule_files: ["$SERVICE/alerts.yml"]
		scrape_configs: [{job_name: zenpmu, static_configs: [{targets: ["$address"]}]}]
	EOF
	start_prometheus
	panel_queries >queries
	(($(wc -l <queries) > 15))
	grep -oP 'zenpmu_\w+' "$SERVICE/alerts.yml" | sort -u | sed 's/.*/count(&)/' >>queries
	while read -r query; do
		eventually has_data "$query" || { echo "no data: $query" && false; }
	done <queries
	get -o page "$address/metrics"
	in_range "$(grep -c '^zenpmu_scaled' page || true)" 0 $(($(grep -c '^zenpmu_error' page) / 10))
}

@test "the alert rules fire on what they describe, and not before" {
	promtool check rules "$SERVICE/alerts.yml"
	cat >test.yml <<-EOF
		rule_files: ["$SERVICE/alerts.yml"]
		tests:
		  - interval: 1m
		    input_series:
		      - {series: zenpmu_report_timestamp_seconds, values: 0+60x30 1800x30}
		      - {series: zenpmu_counted_samples, values: 9x30 0x30}
		      - {series: zenpmu_period_seconds, values: 15x60}
		      - {series: 'zenpmu_missing{reason="no-hsmp"}', values: 1x60}
		      - {series: 'zenpmu_missing{reason="denied"}', values: _x30 1x30}
		      - {series: zenpmu_socket_bus_use_ratio, values: 0.5x30 0.9x30}
		      - {series: 'zenpmu_umc_read_bytes_per_second{umc="0"}', values: 2000000000x30 30000000000x30}
		      - {series: 'zenpmu_umc_read_bytes_per_second{umc="1"}', values: 1x60}
		      - {series: 'zenpmu_umc_read_bytes_per_second{umc="2"}', values: 1x60}
		      - {series: zenpmu_machine_fills_remote_dram_ratio, values: 0.1x30 0.6x30}
		      - {series: zenpmu_machine_fills_local_dram_ratio, values: 0.2x60}
		      - {series: zenpmu_machine_estimated_read_bytes_per_second, values: 20000000000x60}
		    promql_expr_test:
		      - {expr: count(ALERTS), eval_time: 29m, exp_samples: []}
		      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 60m, exp_samples: [{value: 6}]}
	EOF
	promtool test rules test.yml
}

@test "fixture: a host says when it counts nothing, also where the clocks still run" {
	runs_on -1 job
	serve "$MONITOR" -I 100 --show all --top-cgroups 5
	in_range "$(sample zenpmu_counted_samples)" 20 1000
	grep -E '^zenpmu_machine_info\{zen="5",cpu_name="fixture",cpu_family="26",cpu_model="2",cpus="8",ccxs="2",kernel=' page
	rm -r "${FIXTURE:?}/$FIXTURE_PMUS"/{cpu,amd_*}
	serve "$MONITOR" -I 100 --show all --top-cgroups 5
	[[ $(sample zenpmu_counted_samples) == 0 ]]
	grep '^zenpmu_machine_package_watts 400' page
}
