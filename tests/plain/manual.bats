#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The manual keeps up with the project: its tables, its links, and the commands that it quotes.

load ../lib/common

setup() {
	cd "$PROJECT" || return
}

# series_column NUMBER
series_column() {
	awk -v column="$1" '!/^#/ && NF && $column != "-" { sub(/,.*/, "", $column); print $column }' patches/series | sort
}

# The rows of the table of changes, with tabs between the cells and no backquotes.
changes() {
	sed -n '/^| Mainline change |/,/^$/p' docs/reference/differences.md | sed -E '1,2d; /^$/d; s/^\| | \|$|`//g; s/ \| /\t/g'
}

pages() {
	find README.md CHANGELOG.md docs -name '*.md' | sort
}

# prose PAGE: the lines outside fenced blocks.
prose() {
	awk '/^ *```/ { fenced = !fenced; next } !fenced' "$1"
}

# code PAGE: the lines of fenced blocks, and each span in backquotes, even one that is wrapped.
code() {
	awk '/^ *```/ { fenced = !fenced; next } fenced' "$1"
	prose "$1" | tr '\n' ' ' | awk -v RS='`' 'NR % 2 == 0'
}

# anchors PAGE: the names that GitHub gives to its headings. A repeated one gets a number.
anchors() {
	prose "$1" | sed -nE 's/^#+ +//p' | tr '[:upper:]' '[:lower:]' | tr -cd 'a-z0-9 _\n-' | tr ' ' - |
		awk '{ print $0 (seen[$0] ? "-" seen[$0] : ""); seen[$0]++ }'
}

# links PAGE: the targets of its relative links.
links() {
	prose "$1" | grep -oE '\]\([^)]+\)' | sed -E 's/^..//; s/.$//; /^[a-z]+:/d'
}

# broken_links PAGE...
broken_links() {
	local page link file
	for page; do
		while read -r link; do
			file=$(dirname "$page")/${link%%#*}
			[[ $link != '#'* ]] || file=$page
			if [[ ! -e $file ]]; then
				echo "$page: no such file: $link"
			elif [[ $link == *'#'* ]] && ! grep -qxF -- "${link#*#}" <(anchors "$file"); then
				echo "$page: no such heading: $link"
			fi
		done < <(links "$page")
	done
}

# unknown_targets PAGE... The kernel's own targets are quoted as `make -C DIR TARGET`, and left out.
unknown_targets() {
	local page target
	for page; do
		while read -r target; do
			grep -q "^$target:.*## " Makefile || echo "$page: no such target: $target"
		done < <(code "$page" | sed 's/ # .*//' | grep -oE '(^|[ ;(])make( +[A-Z_]+=[^ ]*)* +[a-z][a-z0-9_-]*( |$)' |
			awk '{ print $NF }')
	done
}

@test "every relative link and anchor resolves" {
	mapfile -t manual < <(pages)
	[[ $(links README.md) ]]
	diff /dev/null <(broken_links "${manual[@]}")
}

@test "the README links to every page" {
	diff <(pages | grep -v '^README') <(links README.md | grep -oE '^(docs/|CHANGELOG)[^#]*\.md' | sort -u)
}

@test "every quoted make target exists" {
	mapfile -t manual < <(pages)
	diff /dev/null <(unknown_targets "${manual[@]}")
}

@test "a wrong link, anchor or target would be noticed" {
	page=$BATS_TEST_TMPDIR/page.md
	cat >"$page" <<-'EOF'
		# Zen 6's `perf -D`
		[a](#zen-6s-perf--d) [b](page.md#comment) [c](gone.md) [d](https://example.invalid/)
		Run `make test` or `make
		wrapped`, and make sure of it.
		```sh
		# comment
		sudo make DRY_RUN=1 instal
		make -C linux olddefconfig
		```
	EOF
	diff <(broken_links "$page" && unknown_targets "$page") - <<-EOF
		$page: no such heading: page.md#comment
		$page: no such file: gone.md
		$page: no such target: instal
		$page: no such target: wrapped
	EOF
}

@test "every page that a script, patch or test names exists" {
	mapfile -t named < <(grep -rIohE '\bdocs/[A-Za-z0-9_/.-]+\.md\b' \
		Makefile Kconfig.backport .ci arch patches scripts tests tools | sort -u)
	((${#named[@]}))
	ls "${named[@]}"
}

@test "the support table has every feature, and no other" {
	diff <(series_column 2) <(sed -n '/^| Feature | Gives |/,/^$/p' docs/reference/support.md |
		cut -d'|' -f2 | grep '`' | grep -oE '[a-z0-9-]+' | sort)
}

@test "the table of changes has every patch, and no other" {
	diff <(series_column 1) <(changes | cut -f2 | sort -u)
}

@test "a patch's rows have as many changes as its header, and the same commit ids" {
	for name in $(series_column 1); do
		echo "$name"
		listed=$(changes | awk -F'\t' -v name="$name" '$2 == name { gsub("<br>", "\n", $1); print $1 }')
		(($(wc -l <<<"$listed") == $(grep -c '^Mainline: ' "patches/$name.patch")))
		diff <(sed -n 's,^Link: .*/,,p' "patches/$name.patch" | sort) <(grep -oE '\b[0-9a-f]{12,}\b' <<<"$listed" | sort)
	done
}

@test "every test file that the table names exists, and has the cases that it quotes" {
	mapfile -t mentions < <(changes | cut -f3 | grep -oE 'tests/[^ ;,]+|"[^"]+"')
	((${#mentions[@]}))
	for mention in "${mentions[@]}"; do
		echo "$mention"
		if [[ $mention == tests/* ]]; then
			cases=$(grep '^@test ' "$mention")
		else
			[[ $cases == *"${mention//\"/}"* ]]
		fi
	done
}

@test "the series documents each of its sysfs files and parameters for the kernel" {
	mapfile -t names < <(grep -rohP '(GATED_FILE|FORMAT|_ATTR_RO\w*|module_param|early_param)\("?\K\w+' arch --include='*.[ch]' | grep -vx name | sort -u)
	in_range ${#names[@]} 20 99
	for name in "${names[@]}"; do grep -rqE "(/|\s)$name(=|  |$)" Documentation patches/core/base.patch || echo "$name"; done | diff /dev/null -
}
