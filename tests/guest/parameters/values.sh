# shellcheck shell=sh disable=SC2154,SC2016 # variables from lib.sh; values that look like code
# Values reach the module unchanged, by every way there is to give them.

tab=$(printf '\t')
newline='
'

# arrived VALUE DESCRIPTION: unloads the module. The parameter after the text must be unharmed.
arrived() {
	is "$(parameter typed a_charp; parameter typed a_int)" "$1${newline}7" "$2"
	rmmod typed
}

configure 'install typed modprobe -i typed $CMDLINE_OPTS'
# The kernel takes the second byte of à for a space.
for value in 'two words' "a${tab}tab" "two${newline}lines" ' edges ' 'x"quoted part"y' '"a" "b"' \
	"it's" '# not a comment' 'a=b=c' 'back\slash\ n' 'voilà née 日本' '$(x) `y` *;' ''; do
	shown=$(printf '%s' "$value" | tr '\n#' '|+')
	modprobe typed "a_charp=$value" a_int=7
	arrived "$value" "through an install command and modprobe: [$shown]"
	insmod "$modules/extra/typed.ko" "a_charp=$value" a_int=7
	arrived "$value" "through insmod: [$shown]"
done

# from_file TEXT VALUE
from_file() {
	configure "options typed a_charp=$1 a_int=7 # a_int=9"
	modprobe typed
	arrived "$2" "from a file: $(printf '%s' "$1" | tr '#' +)"
}
from_file "'two words'" 'two words'
from_file "\"a${tab}b # c\"" "a${tab}b # c"
from_file 'x#y=z' 'x#y=z'
from_file 'back\\slash' 'back\slash'
from_file 'voilà' 'voilà'
from_file '' ''

configure ""
modprobe demo
is "$(parameter demo motto)/$(parameter demo bobcat)" "from the kernel/7" "the kernel command line"
rmmod demo

succeeds "every standard type at once" modprobe --strict typed a_byte=255 a_short=-32768 \
	a_ushort=0xffff a_int=-1 a_uint=010 a_long=-9000000000 a_ulong=9000000000 \
	a_ullong=18446744073709551615 a_hexint=255 a_bool a_invbool=n a_bint=on \
	a_bool_enable_only=1 'a_string=a b' ints=1,-2,3 bools=y,0 'charps=a b,c' old.prefixed=4
is "$err" "" "without a word"
is "$(cd /sys/module/typed/parameters && cat a_byte a_short a_ushort a_int a_uint a_long a_ulong \
	a_ullong a_hexint a_bool a_invbool a_bint a_bool_enable_only a_string ints bools charps |
	tr '\n' '|')" \
	"255|-32768|65535|-1|8|-9000000000|9000000000|18446744073709551615|0x0000ff|Y|N|1|Y|a b|1,-2,3|Y,N|a b,c|" \
	"each has its value"
rmmod typed
