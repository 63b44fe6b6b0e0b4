# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Debian's Prometheus, on loopback.

export no_proxy=127.0.0.1

# For setup_file.
find_prometheus() {
	PATH=$(dirname "$("$PROJECT/tests/lib/fetch-promtool")"):$PATH
}

# eventually COMMAND...
eventually() {
	local end=$((SECONDS + 60))
	until "$@"; do
		((SECONDS < end)) || return
		sleep 0.1
	done
}

get() {
	curl -fsS --max-time 20 "$@"
}

# With prometheus.yml and data/ of the current directory. It sets $prometheus, and end_started ends it.
start_prometheus() {
	prometheus --config.file=prometheus.yml --storage.tsdb.path=data --storage.tsdb.retention.time=100y \
		--web.listen-address=127.0.0.1:0 2>prometheus.log 3>&- &
	STARTED+=($!)
	eventually grep -q 'Server is ready' prometheus.log
	prometheus=$(grep -oP -m1 'Listening on.*address=\K[0-9.:]+' prometheus.log)
}

# ask QUERY [TIME]: prints the array of results.
ask() {
	get "$prometheus/api/v1/query" --data-urlencode "query=$1" ${2:+--data "time=$2"} | jq .data.result
}

# panel_queries [TITLE_REGEX]: those of the dashboard, for all hosts and the last minute.
panel_queries() {
	jq -r --arg title "${1:-}" '.panels[] | select(.title | test($title)) | .targets[]?.expr' "$PROJECT/tools/zenpmu/service/dashboard.json" |
		sed -E 's/[$]instance/.*/g; s/[$]__(rate_interval|range)/1m/g'
}

# serve PROGRAM OPTION...: sets $address and $server.
serve() {
	: >log
	"$1" serve --listen 0 "${@:2}" 2>log 3>&- &
	server=$! STARTED+=($!)
	eventually grep -q serving log
	address=$(grep -oP 'http://\K127\.0\.0\.1:\d+' log)
	eventually get -o page "$address/metrics" 2>/dev/null || { cat log && false; }
}
