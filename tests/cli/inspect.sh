#!/bin/sh
# modrig inspect.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_tree <<-'END'
	base.ko export:shared,gpl,ns=NS,crc=0xabc
	user.ko class:32 order:big machine:20 pad:5000 import:shared,crc=0xabc import:maybe,weak
END
echo kernel/inside.ko >"$modules/modules.builtin"
must depmod -b "$root" "$release"

# shellcheck disable=SC2317 # called through run
inspect() {
	modrig inspect --root "$root" "$@"
}

succeeds "by name" inspect base user
matches "$out" '^architecture: ppc, 32-bit, big-endian$' "the architecture"
matches "$out" '^ +modversions +symbol CRCs are compared' "vermagic, word by word"
matches "$out" '^signature: +none$' "no signature"
matches "$out" '^  core: stays +0 +5[0-9]{3} .* 12288$' "the memory that stays"
matches "$out" '^ +5000 +[0-9]+ +A +core +PROGBITS +\.text$' "a section"
matches "$out" ' - +PROGBITS +\.modinfo$' "one that the kernel drops"
matches "$out" '^  0x00000abc +GPL only +shared in namespace NS$' "an export"
matches "$out" '^  0x00000abc +base +shared$' "an import with its provider"
matches "$out" '^  - +\(no module\) +maybe \(weak\)$' "a weak import without one"

succeeds "--json on a file" inspect --json "$modules/user.ko"
contains "$out" '{"name":"shared","crc":"0x00000abc","provider":"base","weak":false}' "an import"
contains "$out" '"signature":null,"core":{"code":0,"read_only":5' "memory"

echo junk >junk.ko
make_modules . <<-'END'
	forged.ko signature:junk.ko "vermagic=\e[2J\nx"
	bare.ko no:modinfo no:symtab
END
succeeds "a malformed signature" inspect forged.ko
matches "$out" '^signature: .*malformed signature' "is called so"
contains "$out" 'vermagic:     \x1b[2J\x0ax' "text from a module stays on its line"
succeeds "an object with no .modinfo or symbols" inspect bare.ko
matches "$out" '^vermagic: +none$' "has no vermagic"

fails "failures" inspect inside junk.ko nosuch base
is "$(echo "$err" | cut -d ' ' -f 3-)" "inside is built in, and has no file to inspect
$PWD/junk.ko: not an ELF file
Module nosuch not found." "are each explained"
matches "$out" '^name: +base$' "and the rest is shown"
fails "no operand" inspect

if has_codec ZLIB; then
	gzip -c "$modules/base.ko" >base.ko.gz
	run inspect base.ko.gz
	contains "$out" "$(wc -c <"$modules/base.ko") bytes, $(wc -c <base.ko.gz) with gzip" "both sizes"
	matches "$out" ' shared in namespace NS$' "and the contents of a compressed file"
fi
done_testing
