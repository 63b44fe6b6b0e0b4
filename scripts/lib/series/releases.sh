# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# patches/releases/ has every state that the series has been in. Any commit may have patched a tree.
#
# A state is a set of texts: the whole files, the hooks, and "index", which names the others. The
# files VERSION.diff hold the states in order, each as what differs from all that came before:
#
#   State: VERSION
#   Text: NAME       followed by the hunks of 'diff -U0' from the last text of that name

RELEASES_DIR=$ROOT/patches/releases

# unpack_releases DIR: writes each version of each text to DIR/NUMBER, and "NAME NUMBER" for the last
# versions to DIR/latest. Prints the index of each state, with the state's number in front of a row
# and DIR's own name in front of a NUMBER.
unpack_releases() {
	local files
	mkdir -p "$1"
	mapfile -t files < <(printf '%s\n' "$RELEASES_DIR"/*.diff | sed '/^$/d' | sort -V)
	dir=$1 awk '
		function keep_until(last) {
			while (taken < last) line[id, ++size[id]] = line[old, ++taken]
		}
		function end_text(   i) {
			if (!is_open) return
			keep_until(size[old])
			printf "" >(dir "/" id)
			for (i = 1; i <= size[id]; i++) print line[id, i] >(dir "/" id)
			close(dir "/" id)
			is_open = 0
		}
		function end_state(   i, row, word) {
			end_text()
			for (i = 1; state && i <= size[latest["index"]]; i++) {
				split(row = line[latest["index"], i], word, " ")
				if (word[2] == "Subject") print state, row
				else print state, word[1], word[2], word[3], dir_name "/" latest[word[4]]
			}
		}
		BEGIN { dir = dir_name = ENVIRON["dir"]; sub(/.*\//, "", dir_name) }
		/^\+/ { line[id, ++size[id]] = substr($0, 2); next }
		/^-/ { taken++; next }
		/^@@ / { keep_until(int(substr($2, 2)) - ($2 !~ /,0$/)); next }
		/^Text: / { end_text(); old = latest[$2]; latest[$2] = ++id; taken = 0; is_open = 1 }
		/^State: / { end_state(); state++ }
		END {
			end_state()
			printf "" >(dir "/latest")
			for (name in latest) print name, latest[name] >(dir "/latest")
		}' /dev/null "${files[@]}"
}
