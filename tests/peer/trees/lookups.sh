# shellcheck shell=sh disable=SC2154 # the variables are set by trees.t and oracle.sh
# modprobe -D on every name, and -R on an instance of every alias.
#
# Two deliberate differences are allowed for, each by bringing kmod to the right answer:
#   merged_softdeps   every softdep line of a module counts; kmod reads only the first
#   once_each         a module reached twice is printed once

# A name with an install command. Put after each request, it parts the answers of one long run.
MARK=end_of_answer

list_requests() {
	echo "install $MARK $MARK" >"$work/mark.conf"
	merged_softdeps <"$their_index/modules.softdep" >"$work/merged-softdeps.conf"
	: >"$work/nothing"

	sed 's/\.ko.*//; s|.*/||' "$their_index/modules.dep" "$their_index/modules.builtin" |
		sed "a $MARK" >"$work/names"
	{
		sed -n 's/^alias \(.*\) [^ ]*$/\1/p' "$their_index/modules.alias" \
			"$their_index/modules.symbols"
		tr '\000' '\n' <"$their_index/modules.builtin.modinfo" | sed -n 's/^[^.=]*\.alias=//p'
	} | sed 's/\[\(.\)[^]]*\]/\1/g; s/[*?]/0/g' | sort -u | sed "a $MARK" >"$work/aliases"
}

# Its file's name sorts before modules.softdep, so kmod takes these lines instead.
merged_softdeps() {
	awk '$1 == "softdep" {
		half = ""
		for (i = 3; i <= NF; i++) {
			if ($i == "pre:" || $i == "post:")
				half = $i
			else if (half)
				names[$2, half] = names[$2, half] " " $i
		}
		lines[$2]++
	}
	END {
		for (module in lines)
			if (lines[module] > 1)
				print "softdep", module, "pre:" names[module, "pre:"],
					"post:" names[module, "post:"]
	}' | sort
}

once_each() {
	awk -v mark="$MARK" 'index($0, mark) { split("", seen) } index($0, mark) || !seen[$0]++' "$1"
}

# expect_as_kmod REQUESTS FLAG: writes $work/want.
expect_as_kmod() {
	once_each "$(their_answer "$1" "$kmod34/bin/modprobe" -C "$work/mark.conf" \
		-C "$work/merged-softdeps.conf" -d "$theirs" -S "$release" -q -a "$2" --)" >"$work/want"
}

compare_plans() {
	expect_as_kmod "$work/names" -D
	# One run prints a module once, so each name, with its mark, gets a run of its own.
	answer "$ours" "$work/names" -n 2 "$modrig_bin/modprobe" -C "$work/mark.conf" \
		-d "$ours" -S "$release" -q -a -D -- >"$work/got"
	agree "$work/got" "$work/want" "$(wc -l <"$work/names")" \
		"modprobe -D agrees with kmod 34 on every name"
}

compare_aliases() {
	expect_as_kmod "$work/aliases" -R
	answer "$ours" "$work/aliases" "$scratch/resolver" "$our_index" "$work/mark.conf" >"$work/got"
	agree "$work/got" "$work/want" "$(wc -l <"$work/aliases")" \
		"an instance of every alias resolves as in kmod 34"

	answer "$ours" "$work/aliases" "$modrig_bin/modprobe" -C "$work/mark.conf" \
		-d "$ours" -S "$release" -q -a -R -- | awk '!seen[$0]++' >"$work/got"
	awk '!seen[$0]++' "$work/want" >"$work/want-once"
	agree "$work/got" "$work/want-once" 500 "modprobe -R on all of them at once agrees too"
}
