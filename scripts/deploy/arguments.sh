# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Kernel command lines.

# On a panic the kernel reboots. So does dracut if it finds no root, where it would wait for ever.
ROOT_WAIT_S=300
TRIAL_ARGUMENTS="panic=10 rd.shell=0 rd.emergency=reboot rd.timeout=$ROOT_WAIT_S"

# words "TEXT": one on each line.
words() {
	tr -s ' \t' '\n' <<<"$1" | sed '/^$/d'
}

# without_words "TEXT" "WORD...": the rest keeps its spaces, which may be inside quotes.
without_words() {
	local text=" $1 " word
	while read -r word; do
		while [[ $text == *" $word "* ]]; do text=${text/" $word "/ }; done
	done < <(words "$2")
	text=${text# }
	echo "${text% }"
}

# Those of the running kernel, without what the boot loader or a trial has added.
running_arguments() {
	without_words "$(sed -E 's/(^| )(BOOT_IMAGE|initrd)=\S*//g; s/^ //' /proc/cmdline)" "$TRIAL_ARGUMENTS"
}

# trial_arguments_for "ARGUMENTS": those that it lacks. A machine with slow disks has its own time limit.
trial_arguments_for() {
	local wanted=$TRIAL_ARGUMENTS
	[[ ! " $1" =~ \ rd\.timeout=[1-9] ]] || wanted=${wanted% *}
	without_words "$wanted" "$1"
}
