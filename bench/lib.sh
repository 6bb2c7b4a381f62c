# shellcheck shell=sh
# What a group of benchmarks uses. Name the sides of a job, then race them:
#
#   peers modprobe -R fs-vfat; ours modprobe -R fs-vfat; race 'one alias' output

: "${work:?}" "${stage:?}" "${build:?}" "${kmod30:?}" "${kmod34:?}"
sides=

# side NAME [VARIABLE=VALUE...] COMMAND...: a word holding @SIDE@ has NAME put in its place.
side() {
	side_name=$1
	shift
	printf '%s\0' "$@" | sed -z "s/@SIDE@/$side_name/g" >"$work/sides/$side_name"
	sides="$sides $side_name"
}

old_kmod() {
	tool=$1
	shift
	side kmod30 "$kmod30/bin/$tool" "$@"
}

new_kmod() {
	tool=$1
	shift
	side kmod34 "$kmod34/lib/ld-linux-x86-64.so.2" --library-path "$kmod34/lib" \
		--argv0 "$tool" "$kmod34/root/usr/bin/kmod" "$@"
}

peers() {
	old_kmod "$@"
	new_kmod "$@"
}

# ours TOOL ARGUMENT...: the installed command, and the static binary.
ours() {
	tool=$1
	shift
	side modrig MODRIG_CACHE_DIR="$work/cache" "$stage/bin/$tool" "$@"
	side static MODRIG_CACHE_DIR="$work/cache-static" "$work/static/$tool" "$@"
}

# Answers to compare. Each prints a side's, or nothing for one that cannot be compared.
output() {
	[ "$1" = floor ] || { cat "$work/sides/$1.out" && echo end; }
}

output_once() {
	output "$1" | awk '!seen[$0]++'
}

unchecked() {
	:
}

check_answers() {
	for name in $sides; do
		"$1" "$name" >"$work/answer"
		[ -s "$work/answer" ] || continue
		[ -f "$work/first-answer" ] || cp "$work/answer" "$work/first-answer"
		cmp -s "$work/answer" "$work/first-answer" || {
			diff "$work/first-answer" "$work/answer" | head >&2
			die "$name gave a different answer"
		}
	done
	rm -f "$work/first-answer"
}

# race TITLE ANSWER [RACE-OPTION...]: prints a row. Every side must exit with $expected_status.
race() {
	title=$1 answer=$2
	shift 2
	# shellcheck disable=SC2086 # lists of words
	(cd "$work/sides" && ${race_inside-} "$build/bench/race" "$@" $sides) \
		>"$work/times" 2>"$work/errors" || die "$title: $(cat "$work/errors")"
	check_answers "$answer"
	# shellcheck disable=SC2086
	printf '%s\n' $sides | paste -d ' ' - "$work/times" |
		awk -v title="$title" -v expected="${expected_status:-0}" -f "${top:?}/bench/row.awk" ||
		die "$title: $(head -n 5 "$work/errors")"
	sides='' expected_status='' race_inside=''
}

# use_tree NAME: sets $release, and $root and $modules to a copy that kmod 34 has indexed.
use_tree() {
	release=$(lab release "$1")
	root=$work/indexed/$1
	modules=$root/lib/modules/$release
	[ ! -d "$root" ] || return 0
	lab view "$1" "$root"
	quietly "$kmod34/bin/depmod" -b "$root" "$release"
	# kmod heeds only a module's first softdep line, so the sides get no others.
	awk '!seen[$2]++' "$modules/modules.softdep" >"$work/softdep"
	mv "$work/softdep" "$modules/modules.softdep"
}

# device_aliases COUNT: that many modaliases, spread evenly over those of $modules.
device_aliases() {
	awk -v count="$1" '$2 ~ /^(pci|usb|acpi|of|platform|i2c|spi|hid)/ && NF == 3 && $2 !~ /[[?]/ {
		gsub(/\*/, "", $2); all[total++] = $2
	} END { for (i = 0; i < count; i++) print all[int(i * total / count)] }' "$modules/modules.alias"
}

module_files() {
	sed "s|:.*||; s|^|$modules/|" "$modules/modules.dep"
}
