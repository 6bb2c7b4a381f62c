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

# compare_modprobe REQUESTS FLAG DESCRIPTION
compare_modprobe() {
	set -- "$work/$1" "$2" "$3"
	once_each "$(their_answer "$1" "$kmod34/bin/modprobe" -C "$work/mark.conf" \
		-C "$work/merged-softdeps.conf" -d "$theirs" -S "$release" -q -a "$2" --)" >"$work/want"
	answer "$ours" "$1" "$modrig_bin/modprobe" -C "$work/mark.conf" \
		-d "$ours" -S "$release" -q -a "$2" -- >"$work/got"
	agree "$work/got" "$work/want" "$(wc -l <"$1")" "$3"
}

compare_plans() {
	compare_modprobe names -D "modprobe -D agrees with kmod 34 on every name"
}

compare_aliases() {
	compare_modprobe aliases -R "modprobe -R agrees with kmod 34 on an instance of every alias"
}
