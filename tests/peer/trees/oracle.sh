# shellcheck shell=sh disable=SC2154 # the variables are set by trees.t
# Two roots with the same modules, $theirs indexed by kmod 34 and $ours by us, and asking both.

# shellcheck disable=SC2034 # read by the other parts
open_tree() {
	release=$(lab release "$tree") || bail_out "cannot fetch $tree"
	theirs=$(lab path "indexed-$tree") || bail_out "kmod cannot index $tree"
	work=$scratch/$tree
	ours=$work/root
	must lab view "$tree" "$ours"
	their_index=$theirs/lib/modules/$release
	our_index=$ours/lib/modules/$release
}

# answer ROOT REQUESTS [-n COUNT] COMMAND...: the command's output, with ROOT written as "ROOT".
# The lines of the file REQUESTS are its last arguments, COUNT at a time.
answer() {
	answer_root=$1
	answer_requests=$2
	shift 2
	{ xargs -a "$answer_requests" -d '\n' "$@" || echo "xargs: exit status $?"; } 2>&1 |
		sed "s|$answer_root/|ROOT/|g"
}

# their_answer REQUESTS COMMAND...: kmod is slow and never changes its mind, so its answers are kept.
# Prints the name of the file that holds this one.
their_answer() {
	kept=$({
		echo "$release $*" | sed "s|$scratch||g"
		cat "$1" "$work"/*.conf "$kmod34/root/usr/bin/kmod" /proc/cmdline
	} | sha256sum | cut -c 1-16)
	kept=$MODRIG_LAB/answers/$tree-$kept
	if [ ! -e "$kept" ]; then
		mkdir -p "${kept%/*}"
		answer "$theirs" "$@" >"$kept.$$" && mv "$kept.$$" "$kept"
	fi
	echo "$kept"
}

# agree GOT WANT MINIMUM DESCRIPTION: equal files of at least MINIMUM lines, so that two tools that
# both say nothing do not pass.
agree() {
	if [ "$(wc -l <"$2")" -lt "$3" ]; then
		fail "$tree: $4" "kmod's answer has fewer than $3 lines:" "$(head "$2")"
	else
		same_file "$1" "$2" "$tree: $4"
	fi
}
