# shellcheck shell=sh disable=SC2154 # the variables are set by trees.t and oracle.sh
# depmod's files, and kmod and libkmod reading them.

compare_indexes() {
	succeeds "$tree: depmod" "$modrig_bin/depmod" -C /dev/null -b "$ours" "$release" || return
	is "$out$err" "" "$tree: depmod prints nothing"
	is "$(ls "$our_index")" "$(ls "$their_index")" "$tree: depmod writes the files that kmod 34 does"

	compare_text_indexes 34 "$their_index" dep alias softdep weakdep devname
	case $tree in
	amd64-*)
		index_by_30=$(lab path "indexed30-$tree")/lib/modules/$release
		compare_text_indexes 30 "$index_by_30" dep alias softdep devname
		;;
	esac
	return 0
}

# compare_text_indexes VERSION DIR KIND...
compare_text_indexes() {
	version=$1
	reference=$2
	shift 2
	for kind; do
		same_file "$our_index/modules.$kind" "$reference/modules.$kind" \
			"$tree: modules.$kind equals kmod $version's"
	done

	# kmod writes this one in the order of its hash table.
	sort "$our_index/modules.symbols" >"$work/got"
	sort "$reference/modules.symbols" >"$work/want"
	agree "$work/got" "$work/want" 1000 "modules.symbols equals kmod $version's, sorted"
}

compare_kmod_on_our_indexes() {
	kmod_reads_ours 34 names -q -D -a
	kmod_reads_ours 34 aliases -q -R -a
	kmod_reads_ours 34 nothing -c
	kmod_reads_ours 30 nothing -c

	cat "$work/names" "$work/aliases" | grep -vx "$MARK" >"$work/requests"
	libkmod_reads_ours 30 env LD_LIBRARY_PATH="$kmod30/lib"
	[ "$tree" != amd64-6.12 ] || libkmod_reads_ours 34 "$kmod34/run"
}

# kmod_reads_ours VERSION REQUESTS FLAG...
kmod_reads_ours() {
	description="kmod $1's modprobe $(echo "$*" | cut -d ' ' -f 3-) answers from our indexes as from its own"
	requests=$work/$2
	modprobe=$MODRIG_LAB/kmod$1/bin/modprobe
	shift 2
	set -- "$modprobe" -C "$work/mark.conf" -S "$release" "$@"
	answer "$ours" "$requests" "$@" -d "$ours" -- >"$work/got"
	agree "$work/got" "$(their_answer "$requests" "$@" -d "$theirs" --)" 1000 "$description"
}

# libkmod_reads_ours VERSION LAUNCHER...
libkmod_reads_ours() {
	description="libkmod $1 answers from our indexes as from kmod's"
	shift
	set -- "$@" "$scratch/libkmod-reader"
	answer "$ours" "$work/requests" "$@" "$our_index" >"$work/got"
	agree "$work/got" "$(their_answer "$work/requests" "$@" "$their_index")" 1000 "$description"
}
