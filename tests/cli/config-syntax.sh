#!/bin/sh
# Configuration as people type and save it gives the right value, or a warning with the cause.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_tree <<-EOF
	dummy.ko parmtype=numdummies:int parmtype=a:charp parmtype=b:charp parmtype=c:charp
	loop.ko
	snd-pcm.ko alias=sound
EOF

# reads TEXT RULES [WARNING]: TEXT, with printf's escapes, gives RULES, joined by "|".
reads() {
	# shellcheck disable=SC2059 # the escapes are wanted
	printf "$1" >"$conf/test.conf"
	run probe -c
	title=$(printf '%s' "$1" | tr '#\134' '+/')
	is "$(sed '/^$/,$d' "$out_file" | paste -s -d '|' -)" "$2" "$title"
	if [ $# -gt 2 ]; then
		matches "$err" "^modprobe: WARNING: $conf/test.conf:$3" "  warns"
	else
		is "$err" "" "  without a warning"
	fi
}

reads 'blacklist dummy\r\noptions dummy a=1\r\n' 'blacklist dummy|options dummy a=1'
reads 'blacklist dummy\rblacklist loop\r' 'blacklist dummy|blacklist loop'
reads '\357\273\277blacklist dummy' 'blacklist dummy'
reads 'Blacklist dummy\n  # indented\n' 'blacklist dummy'
reads 'options dummy a=1 \\ \n\tb=2\n' 'options dummy a=1 b=2'

reads 'options dummy numdummies=2 # was numdummies=9\n' 'options dummy numdummies=2'
reads 'options dummy a=x#y b="x # y" # "z\n' 'options dummy a=x#y b="x # y"'
reads "blacklist loop\t# it's slow\n" 'blacklist loop'
reads 'install dummy echo a # b\n' 'install dummy echo a # b'
reads 'options dummy numdummies = 2 a =x b= 3\n' 'options dummy numdummies=2 a=x b=3'
reads 'options dummy a= b=1\n' 'options dummy a= b=1'
reads 'options dummy a= b\n' 'options dummy a= b' '1: .*empty value'
reads "options dummy a='x y' b=it's\n" "options dummy a=\"x y\" b=it's"
reads 'options dummy a=1, 2, 3 b=4\n' 'options dummy a=1,2,3 b=4'

reads 'blacklist dummy.ko\nblacklist snd-pcm.ko.xz\n' 'blacklist dummy|blacklist snd_pcm'
reads 'blacklist loop,dummy\n' 'blacklist loop|blacklist dummy'
reads 'blacklist loop, dummy\n' 'blacklist loop|blacklist dummy'
reads '\nblacklist loop dummy\n' 'blacklist loop' "2: ignoring 'dummy'"
reads 'softdep loop pre:a,b, i2c:c, post: d\n' 'softdep loop pre: a b i2c:c post: d'
reads 'softdep loop pre: of:NxTCatmel,24c02 x(a,b)\n' 'softdep loop pre: of:NxTCatmel,24c02 x(a,b)'
reads 'blacklist loop#slow\n' '' "1: .*has a '#'"

reads '# see C:\\\nblacklist loop\nblacklist dummy\n' 'blacklist dummy' '1: .*backslash.*line 2'
reads 'options dummy a=1 \\\n# b=2 \\\n c=3\n' 'options dummy a=1' '2: .*backslash.*line 3'
reads '#options dummy a=1 \\\n b=2\n' ''

reads 'options dummy a=1 b="x y c=3\nblacklist loop\n' 'blacklist loop|options dummy a=1 c=3' \
	'1: .*quote is never closed'
reads 'options dummy a=\342\200\234x y\342\200\235 b=2\n' 'options dummy b=2' '1: .*curly'
reads 'options dummy\302\240a=1\n' 'options dummy a=1' '1: .*no-break space'
reads '\377\376b\0l\0\r\0\n\0\nblacklist loop\n' 'blacklist loop' '1: .*UTF-16'
reads 'blaklist dummy\nblacklist loop\n' 'blacklist loop' "1: .*'blaklist'"
run probe -q -n dummy
is "$err" "" "-q silences warnings"

configure ''
echo 'quiet modprobe.blacklist=loop,snd-pcm "dummy.a=x y" dummy.b="z w" dummy.c=1' >"$kernel/proc/cmdline"
probe sound
probe dummy
calls_are 'finit dummy 0 a="x y" b="z w" c=1' "the kernel command line blacklists and gives parameters"

# Each variant is a filter that saves a clean file in another way.
variant() {
	case $1 in
	crlf) sed 's/$/\r/' ;;
	cr) tr '\n' '\r' ;;
	byte-order-mark) printf '\357\273\277' && cat ;;
	no-last-newline) printf '%s' "$(cat)" ;;
	tabs) tr ' ' '\t' ;;
	spacing) sed 's/ /   /g; s/^/ 	/; s/$/ 	/' ;;
	empty-lines) sed 's/^/\n  \n/' ;;
	utf-8-comments) sed 's/^/# voilà, déjà\n/; s/$/ # année/' ;;
	latin-1-comments) sed "s/^/# $(printf 'd\351j\340\240')\n/" ;;
	utf-16) iconv -f UTF-8 -t UTF-16 ;;
	esac
}

# variants_agree FILE TEXT PART COMMAND...: the clean TEXT in FILE gives output that has PART.
variants_agree() {
	file=$1 text=$2 part=$3
	shift 3
	must mkdir -p "${file%/*}"
	printf '%s\n' "$text" >"$file"
	reboot
	run "$@"
	clean=$out
	contains "$clean" "$part" "${file#"$root"}: the clean file"
	for each in crlf cr byte-order-mark no-last-newline tabs spacing empty-lines utf-8-comments \
		latin-1-comments; do
		printf '%s\n' "$text" | variant $each >"$file"
		run "$@"
		is "$status $out $err" "0 $clean " "  $each"
	done
	printf '%s\n' "$text" | variant utf-16 >"$file"
	run "$@"
	matches "$err" "$file:1: .*UTF-16" "  utf-16 is named as the cause"
	rm "$file"
}

variants_agree "$conf/test.conf" 'alias net dummy
options dummy numdummies=2 a=1
softdep dummy pre: loop' 'loop.ko 
insmod '"$modules"'/dummy.ko numdummies=2 a=1' probe -D net
variants_agree "$root/etc/modules-load.d/test.conf" 'loop
dummy numdummies=2' 'dummy.ko numdummies=2' modrig autoload --root "$root" -n -v

make_modules <<-EOF
	vendor/loop.ko
	local/dummy.ko
EOF
variants_agree "$root/etc/depmod.d/test.conf" 'search vendor built-in
override dummy * local' 'local/dummy.ko:
vendor/loop.ko:' depmod -n -b "$root" -C "$root/etc/depmod.d" "$release"
done_testing
