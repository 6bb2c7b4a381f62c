#!/bin/sh
# modinfo: what it takes, what it prints, and how it fails.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_tree <<-'END'
	kernel/snd-a.ko author=One author=Two description=Sound alias=card-* parmtype=n:int "parm=n:How many" parmtype=bare:bool parm=told:Text a_key_that_is_long=1
	kernel/snd-b.ko alias=card-1 firmware=b.bin
	kernel/odd.ko "description=\e[2Jtwo\nlines \"q\" \\"
END
echo kernel/inside.ko >"$modules/modules.builtin"
printf 'inside.license=GPL\0inside.alias=in-side\0' >"$modules/modules.builtin.modinfo"
must depmod -b "$root" "$release"
a=$modules/kernel/snd-a.ko
b=$modules/kernel/snd-b.ko

# shellcheck disable=SC2317 # called through run
info() {
	modinfo -b "$root" -k "$release" "$@"
}

# shows WANT DESCRIPTION ARGUMENT...: with "|" for a newline and "@" for NUL.
shows() {
	want=$1 description=$2
	shift 2
	run info "$@"
	is "$status $(tr '\n\000' '|@' <"$out_file")$err" "0 $want" "$description"
}

run info snd-a
contains "$out" "filename:       $a
" "the file comes first"
contains "$out" "a_key_that_is_long:1" "a long key is not padded"
is "$(grep ^parm "$out_file")" "parm:           told:Text
parm:           bare:bool
parm:           n:How many (int)" "parameters are merged, last first"
shows 'told:Text|bare: (bool)|n:How many (int)|' "-p" -p snd_a
shows 'n:int|bare:bool|' "-F parmtype" -F parmtype snd_a
shows 'One|Two|' "-a prints each value" -a snd_a
shows 'One@Two@' "-0 ends each with NUL" -0a snd_a
shows 'Sound|' "the last field option wins, wherever it stands" -a snd_a -d
shows 'GPL|' "-l" -l snd_a
shows '' "a field's name is exact" -F auth snd_a
shows 'name:           inside@filename:       (builtin)@license=GPL@alias=in-side@' \
	"a built-in, with -0" -0 inside
shows 'inside|' "a built-in by its alias" -F name in-side
shows "$a|$b|" "an alias shows every module" -n card-1
shows "$a|$b|" "a glob, as with BusyBox" -n 'snd-*'
shows "$b|" "a name with a suffix" -n snd-b.ko
shows 'b.bin|' "the same for a field that is read" -F firmware snd-b.ko

must cp "$a" snd-b.ko
shows "$PWD/snd-b.ko|" "a file in the current directory comes before the name" -n snd-b.ko
shows "$b|" "unless -m is given" -mn snd-b.ko
must mkdir snd-a.ko
shows "$a|" "a directory is not a file" -n snd-a.ko
run modinfo --root "$root" -n snd-b
is "$out" "$b" "--root finds the kernel that is there"

fails "-m takes no alias" info -m card-1
is "$err" "modinfo: ERROR: Module name card-1 not found." "and says so"
fails "an unknown name" info -F name snd-a nosuch ./nosuch.ko snd-b
is "$out" "snd_a
snd_b" "does not stop the rest"
is "$err" "modinfo: ERROR: Module nosuch not found.
modinfo: ERROR: Module ./nosuch.ko not found." "each is named"
fails "no operand" info
echo junk >junk.ko
fails "a file that is no module" info junk.ko
is "$out $err" "filename:       $PWD/junk.ko modinfo: ERROR: junk.ko: not an ELF file" "with its cause"
make_modules . <<-END
	bare.ko no:modinfo
	forged.ko signature:junk.ko
END
fails "an object without .modinfo" info bare.ko
contains "$err" "no .modinfo section" "with its cause"
succeeds "a malformed signature" info forged.ko
lacks "$out" sig_id "has no fields"

shows "[{\"name\":\"odd\",\"path\":\"$modules/kernel/odd.ko\",\"builtin\":false,\"fields\":[{\"key\":\"description\",\"value\":\"\\u001b[2Jtwo\\nlines \\\"q\\\" \\\\\"}],\"parameters\":[]}]|" \
	"--json escapes" --json -d odd
printf 'x.ko description=\303\251\351\355\240\200\302\233\360\237\230\200\340\200\200\303\n' | make_modules .
run info --json -d x.ko
contains "$out" "$(printf '"\303\251\\u00e9\\u00ed\\u00a0\\u0080\\u009b\360\237\230\200\\u00e0\\u0080\\u0080\\u00c3"')" \
	"--json keeps UTF-8, and reads other bytes as Latin-1"
run info --json nosuch
is "$status $out" "1 []" "--json is whole after a failure"

seq 1200 | sed 's/.*/many\/m&.ko firmware=&/' | make_modules .
# shellcheck disable=SC2046 # a list of files
run info -F firmware $(seq 1200 | sed 's/.*/many\/m&.ko/')
is "$out" "$(seq 1200)" "many files come out in order"

if has_codec ZLIB; then
	must gzip "$b"
	shows 'b.bin|' "a module recompressed since depmod" -F firmware snd-b
	shows "$b.gz|" "under its new name" -n snd-b
fi
done_testing
