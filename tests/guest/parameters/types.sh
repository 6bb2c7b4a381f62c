# shellcheck shell=sh disable=SC2154 # variables from lib.sh
# --strict refuses just what the kernel would.

# verdict COMMAND...
verdict() {
	if "$@" 2>/dev/null; then echo accepts; else echo refuses; fi
}

# agree PARAMETER...
agree() {
	for item; do
		kernel=$(verdict insmod "$modules/extra/typed.ko" "$item")
		[ "$kernel" = refuses ] || rmmod typed
		is "$(verdict modprobe -n --strict typed "$item")" "$kernel" \
			"the kernel $kernel $(printf '%.40s' "$item")"
	done
}

agree a_byte=256 a_byte=-0 a_short=32768 a_short=-32769 a_ushort=65536 a_int=2147483647 \
	a_int=2147483648 a_int=-2147483648 a_uint=-1 a_uint=4294967296 a_hexint=ff \
	a_long=-9223372036854775808 a_long=9223372036854775808 a_ullong=18446744073709551616
agree a_int a_int= a_int=+1 a_int=-+1 a_int=0X1f a_int=0x a_int=08 a_int=0b1 a_int=1k 'a_int= 1'
agree a_bool= a_bool=2 a_bool=yikes a_bool=true a_bool=oF a_bool=o a_bint a_invbool
agree ints ints= ints=1, ints=1,x bools bools=y,on charps=, a_charp a_string
agree "a_charp=$(printf '%01024d' 0)" "a_charp=$(printf '%01025d' 0)"
agree mode=auto callback=1 hidden=1 a-int=1 dyndbg=+p async_probe
