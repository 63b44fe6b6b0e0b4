# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Completion for zenpmu. Commands and options come from its --help, so they cannot go stale.

# _zenpmu_offer WORDS: for the caller's $word.
_zenpmu_offer() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$word")
}

# Succeeds if the cursor is in the command that `zenpmu stat` runs, and sets $start to its name.
_zenpmu_in_command() {
	for ((start = 2; start <= COMP_CWORD; start++)); do
		case ${COMP_WORDS[start]} in
		-[InfoMCpG] | --interval | --count | --format | --output | --show | --metric | --cpus | --pid | --cgroup | --top-cgroups | --sort | --share)
			[[ ${COMP_WORDS[start + 1]:-} != = ]] || start=$((start + 1))
			start=$((start + 1))
			;;
		--)
			((++start <= COMP_CWORD))
			return
			;;
		-*) ;;
		*) return 0 ;;
		esac
	done
	return 1
}

_zenpmu() {
	local word=$2 previous=$3 command=${COMP_WORDS[1]} start
	COMPREPLY=()
	[[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
	if ((COMP_CWORD == 1)); then
		_zenpmu_offer "$("$1" --help | awk '/^  [a-z]/ { print $1 }') --help --version"
	elif [[ $command == stat ]] && _zenpmu_in_command; then
		((start < COMP_CWORD)) || mapfile -t COMPREPLY < <(compgen -c -- "$word")
	elif [[ $command == stat && $previous =~ ^(-f|--format)$ ]]; then
		_zenpmu_offer 'table csv json prometheus'
	elif [[ $command == doctor && $previous =~ ^(-f|--format)$ ]]; then
		_zenpmu_offer 'text json'
	elif [[ $previous == --show ]]; then
		_zenpmu_offer "default all $("$1" stat --help | sed -n '/--show NAMES/{n;p}')"
	elif [[ $previous =~ ^(-M|--metric)$ ]]; then
		_zenpmu_offer "$("$1" stat --list 2>/dev/null | tr ';' ' ')"
	elif [[ $word == -* ]]; then
		_zenpmu_offer "$("$1" "$command" --help 2>/dev/null | grep '^ *-' | grep -oE -- '--[a-z][a-z-]*')"
	fi
}

complete -o default -F _zenpmu zenpmu
