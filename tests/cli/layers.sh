#!/bin/sh
# Includes point only downwards, in the order that doc/architecture.md gives.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"

# may_include FOLDER ALLOWED...: besides its own files and modrig.h.
may_include() {
	folder=$1
	shift
	allowed=$(echo "${folder##*/}" "$@" | tr ' ' '|')
	grep -rn --include='*.[ch]' '^# *include *"' "$folder" >"$scratch/includes" ||
		bail_out "$folder includes nothing"
	is "$(grep -Ev "\"(modrig\\.h|($allowed)/[a-z0-9_]+\\.h)\"" "$scratch/includes")" '' \
		"$folder includes only modrig.h${1:+ and }$*"
}

must cd "$top"
for folder in lib/*/; do
	folder=${folder%/}
	[ -e "$folder/local.am" ] || continue
	case ${folder#lib/} in
	base | kmod) may_include "$folder" ;;
	sys | format) may_include "$folder" base ;;
	tree) may_include "$folder" base sys format ;;
	plan | depgen) may_include "$folder" base sys format tree ;;
	check) may_include "$folder" base sys format tree plan depgen ;;
	load) may_include "$folder" base sys format tree plan depgen check ;;
	boot) may_include "$folder" base sys format tree plan depgen check load ;;
	*) fail "$folder has a place in the order" ;;
	esac
done
for folder in cli depmod insmod lsmod modinfo modprobe modrig rmmod; do
	may_include $folder cli
done

is "$(grep -rnE --include='*.[ch]' '\b(syscall|uname)\(' lib cli | grep -v '^lib/sys/kernel\.c' |
	grep -E 'module|uname')" '' "only lib/sys/kernel.c calls on the running kernel"
is "$(grep -rnE --include='*.[ch]' '\b(f?printf|f?puts|putchar|perror|_?exit|abort|setenv|putenv|mmap)\(' \
	lib --exclude-dir=kmod | grep -v MAP_ANONYMOUS)" '' \
	"the library does not print, exit, change the environment or map a file"
done_testing
