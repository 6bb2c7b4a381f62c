#!/bin/sh
# One program on kmod 34's libkmod and on ours. What loads modules is in tests/guest/libkmod.t.
# packages: binutils
# seconds: 20
# shellcheck disable=SC2317 # the filters are called by name
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"
. "$top/tests/peer/libkmod/build.sh"

on_kmod() {
	"$kmod34/run" "$@"
}

on_ours() {
	LD_LIBRARY_PATH=$our_libkmod:$modrig_lib "$@"
}

# compare DESCRIPTION MINIMUM-LINES FILTER PART [ARGUMENT...]: FILTER turns kmod's output into ours.
compare() {
	description=$1 minimum=$2 filter=$3 part=$4
	shift 4
	on_kmod "$tour" "$part" "$modules" "$config" "$@" 2>&1 </dev/null | "$filter" >want
	on_ours "$tour" "$part" "$modules" "$config" "$@" >got 2>&1 </dev/null
	if [ "$(wc -l <want)" -ge "$minimum" ] && [ "$(tail -n 1 want)" = 'the context is released' ]; then
		same_file got want "$description"
	else
		fail "$description" "kmod's answer is cut short:" "$(tail want)"
	fi
}

# Difference: a module that an alias reaches twice is listed once.
drop_repeated_modules() {
	awk '/^\t(allowed|loadable|all|pre|post|weak):/ {
		split("", seen)
		line = "\t" $1
		for (i = 2; i <= NF; i++)
			if (!seen[$i]++) line = line " " $i
		$0 = line
	} 1'
}

# Difference: a look-up by name never matches a built-in's alias.
drop_aliases_by_name() {
	drop_repeated_modules | awk '
		!/^\t/ { asked = $1; gsub(/-/, "_", asked) }
		/^\tby name: 0 / && asked != $4 ":" { $0 = "\tby name: 0 (null)" } 1'
}

# Difference: a dry run fails for a module that has neither a file nor a command, as a load would.
fail_without_file() {
	drop_repeated_steps | sed '/^commanded with 0x4$/ { n; N; s/.*/\tresult -2/; }'
}

# Difference: a step that is reached twice is taken once. Spaces between options mean nothing.
drop_repeated_steps() {
	awk '!/^\t/ { split("", seen) } !seen[$0]++' | sed 's/ ]$/]/'
}

# Difference: kmod leaves out a space when a softdep has both halves.
restore_space() {
	sed '/^softdep /s/\([^ []\)post: /\1 post: /'
}

symbols() {
	nm -D "$@" | awk '$NF ~ /^kmod_/ { print $NF }' | sort
}

declarations() {
	cc -E -P -include "$1" -x c /dev/null | tr -d '\t\n ' | tr ';' '\n' | grep -o 'kmod_[a-z_]*(' | sort
}

check_interface() {
	symbols --defined-only "$kmod34/lib/libkmod.so.2" >theirs
	is "$(wc -l <theirs)" 75 "kmod 34 has 75 functions"
	echo kmod_module_new_from_name_lookup@LIBKMOD_5 | sort - theirs >want
	nm -D --defined-only "$our_libkmod/libkmod.so.2" | awk '$2 != "A" { print $NF }' | sort >got
	same_file got want "we export them under the same versions, one also under its old one, and no more"
	is "$(symbols --undefined-only "$tour")" "$(sed 's/@@/@/' theirs)" "the tour calls every one"

	header=$(find "$stage" -name libkmod.h)
	is "$(declarations "$header")" "$(declarations "$kmod34/include/libkmod.h")" \
		"our header declares them"
	must cc -o tour-ours -Werror -I "${header%/*}" "$top"/tests/peer/libkmod/*.c \
		"$our_libkmod/libkmod.so.2"
	grep -oh '\bKMOD_[A-Z_]* *[=,]' "$kmod34/include/libkmod.h" | tr -d ' =,' | sort -u |
		sed 's/.*/int x& = &;/' >constants.c
	is "$(cc -S -o - -include "$header" constants.c)" \
		"$(cc -S -o - -include "$kmod34/include/libkmod.h" constants.c)" \
		"and has the same constants"
}

# kmod heeds only the first softdep line of a module, so the others are left out here.
make_tree() {
	indexed=$(lab path indexed-amd64-6.12)/lib/modules/$release || bail_out "cannot fetch a tree"
	must cp -a "$indexed" "$modules"
	awk '!seen[$2]++' "$indexed/modules.softdep" >"$modules/modules.softdep"
	must mkdir "$config"
	must cp "$top/tests/peer/libkmod/rules.conf" "$config"
	must cp "$modules"/kernel/fs/fat/fat.ko.xz .
	sed 's/:.*//; s|.*/||; s/\..*//' "$modules/modules.dep" >names
	sed 's|.*/||; s/\..*//' "$modules/modules.builtin" >builtins
	awk 'NR > 1 && NR % 5 == 0 && $2 !~ /[][ ]/ && NF == 3 { gsub(/[*?]/, "0", $2); print $2 }' \
		"$modules/modules.alias" "$modules/modules.symbols" >aliases
	echo 'no [module' >not-elf.ko
}

# A tree of one module, from which depmod drops the alias and to which it brings it back.
check_daemon() {
	modules=$scratch/small/lib/modules/$release
	depmod="$kmod34/bin/depmod -C /dev/null -b small $release 2>/dev/null"
	for library in on_kmod on_ours; do
		rm -rf small "$config/new.conf"
		must mkdir -p "$modules"
		must cp "$indexed"/modules.builtin* "$indexed/kernel/drivers/net/dummy.ko.xz" "$modules"
		must sh -c "$depmod"
		"$library" "$tour" daemon "$modules" "$config" rtnl-link-dummy \
			"mv $modules/dummy.ko.xz . && $depmod" "mv dummy.ko.xz $modules && $depmod" \
			"sleep 0.1; echo 'blacklist x' >$config/new.conf" >"$library.log" 2>&1 </dev/null
	done
	same_file on_ours.log on_kmod.log "a context lasts across fork, depmod and a new rule"
	contains "$(cat on_ours.log)" "loaded again:
unloaded:
system(arguments[2]) = 0
unloaded, after depmod: dummy" "and follows the indexes"
}

check_differences() {
	run on_ours "$tour" modules "$indexed" /dev/null btrfs
	matches "$out" 'pre:.* blake2b_generic.* xxhash_generic' "all of a module's softdep lines count"
	run on_ours "$tour" lookups "$indexed" /dev/null 'a[b'
	contains "$out" 'a[b: 0' "an unclosed bracket matches nothing, and is no error"
	run on_ours "$tour" probes "$modules" "$config" 10000 snd-pcm
	contains "$out" 'result 65536' "a blacklisted dependency stops a probe that asks for that"
	echo 'mask fat' >mask.conf
	run on_ours "$tour" probes "$indexed" mask.conf 0 vfat
	contains "$out" 'result -1' "a masked dependency is refused"
	must rm "$modules"/*.bin
	run on_ours "$tour" lookups "$modules" /dev/null fs-vfat
	contains "$out" 'all: vfat' "text indexes are enough"
}

build_tour
release=$(lab release amd64-6.12)
modules=$scratch/$release
config=$scratch/modprobe.d
configured='my-fat my-two wild-card banned commanded nls_ascii loop dummy msdos e1000e fs-vfat'
must cd "$scratch"
check_interface
make_tree

# shellcheck disable=SC2046,SC2086 # lists of names, none with a wildcard
{
	compare "contexts, references, lists and misuse" 60 cat basics fat.ko.xz
	compare "the configuration" 100 restore_space rules
	compare "every index" 30000 cat dump
	compare "look-ups and filters" 50000 drop_aliases_by_name lookups $configured nothing \
		$(cat names builtins aliases)
	compare "every module" 40000 drop_repeated_modules modules $configured $(cat names builtins)
	compare "information and symbols" 20000 cat files ./fat.ko.xz ./not-elf.ko \
		$(awk 'NR % 20 == 0' names) 8250 rtc-cmos
	compare "a dry run for every module" 20000 drop_repeated_steps probes 8 $(cat names)
	compare "dry runs with each flag" 200 fail_without_file probes \
		0,4,20,10000,20000,40000,60000 $configured 8250
}
check_differences
check_daemon
done_testing
