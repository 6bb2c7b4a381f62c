#!/bin/sh
# We accept every flag that kmod 34's --help lists. Each is followed by --help, so nothing is done.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"

stage_tools
kmod34=$(lab path kmod34) || bail_out "cannot fetch kmod 34"

# Reads a help text, and prints each spelling of each flag with the name of its value, if any.
listed_flags() {
	sed -nE 's/^[[:space:]]+((-[[:alnum:]], )?--[-a-z]+(=[^ ]+)?).*/\1/p' |
		sed 's/--symbol-prefix$/&=CHARACTER/' |
		awk -F '=' '{ for (i = split($1, flags, ", "); i; i--) print flags[i], $2 }' | sort -u
}

example_of() {
	case $1 in
	'<MSEC>') echo 1 ;;
	CHARACTER) echo _ ;;
	FORMAT) echo human ;;
	*) echo "$scratch" ;;
	esac
}

# check_tool OURS THEIRS [ARGUMENT...]
check_tool() {
	tool=$1
	theirs=$2
	shift 2
	"$kmod34/bin/$theirs" "$@" --help | listed_flags >"$scratch/flags"
	contains "$(cat "$scratch/flags")" --help "$theirs${1:+ $1}: kmod's help was understood"

	run "$modrig_bin/$tool" "$@" --help
	help=$out
	contains "$help" "Usage" "$tool${1:+ $1} --help shows its usage"
	run "$modrig_bin/$tool" "$@" --no-such-flag --help
	isnt "$status" 0 "$tool${1:+ $1} refuses an unknown flag before --help"

	while read -r flag value; do
		run "$modrig_bin/$tool" "$@" "$flag" ${value:+"$(example_of "$value")"} --help
		case $flag in
		-V | --version) status_is 0 "$tool $flag" ;;
		*) is "$status $out$err" "0 $help" "$tool${1:+ $1} $flag" ;;
		esac
	done <"$scratch/flags"
}

for name in insmod rmmod modprobe lsmod modinfo; do
	check_tool "$name" "$name"
done
# Were a flag to swallow --help, depmod would run: keep it away from this machine's modules.
check_tool depmod depmod --basedir="$scratch"
check_tool modrig kmod
check_tool modrig kmod static-nodes
done_testing
