#!/bin/sh
# The installed man pages are well formed, and describe every option that --help lists.
# packages: mandoc
# seconds: 5
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"

stage_tools
pages=$(find "$stage" -type d -name man8 -printf '%h')

for page in "$pages"/man?/*; do
	run mandoc -T lint -W warning "$page"
	is "$status $out" "0 " "${page##*/} is well formed"
done

# describes TOOL [COMMAND]
describes() {
	must mandoc -T ascii -O width=1000 "$pages/man8/$1.8" >"$scratch/page"
	sed 's/.\x08//g' "$scratch/page" >"$scratch/text"
	tool=$1
	shift
	"$modrig_bin/$tool" "$@" --help | sed -nE 's/^ +(-[^ ,]+(, -[^ ,]+)*).*/\1/p' |
		sed 's/=.*//' | tr -s ', ' '\n' >"$scratch/flags"
	must grep -qx -e --help "$scratch/flags"
	is "$(for word in "$@" $(cat "$scratch/flags"); do
		grep -Eq -e "(^|[ [])$word([] ,.=]|\$)" "$scratch/text" || echo "$word"
	done | xargs)" '' "$tool.8 has every option${1:+ of $1}"
}

for name in depmod insmod lsmod modinfo modprobe modrig rmmod; do
	describes "$name"
done
for command in $("$modrig_bin/modrig" --help | sed -n '/^Tools/q; s/^  \([a-z][-a-z]*\) .*/\1/p'); do
	[ "$command" = list ] || describes modrig "$command"
done
done_testing
