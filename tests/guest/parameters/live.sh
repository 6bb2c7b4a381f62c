# shellcheck shell=sh disable=SC2154 # variables from lib.sh
# modrig params on a running kernel.

configure 'options typed a_int=5'
run modrig params typed
contains "$out" "a_int (int, can be changed at run time)" "the file says what can be changed"
contains "$out" "fixed (int, cannot be changed at run time)" "and what cannot"
fails "--set needs the module loaded" modrig params typed --set a_int=1

modprobe typed
succeeds "--set" modrig params typed --set a_int=6 --set 'a_charp=a "b' --set a_bool --set a_string=
is "$(parameter typed a_int)|$(parameter typed a_charp)|$(parameter typed a_bool)|$(parameter typed a_string)" \
	'6|a "b|Y|' "writes each value as it is"
run modrig params typed
contains "$out" "    configured: 5  (/etc/modprobe.d/test.conf:1)
    live:       6" "the configured and the live value"
fails "--set with a bad value" modrig params typed --set a_int=8 --set a_byte=300
is "$(parameter typed a_int)" 6 "changes nothing"
fails "--set of a fixed parameter" modrig params typed --set fixed=1
fails "--set of what the kernel refuses" modrig params typed --set ints=1,2,3,4
rmmod typed

run modrig params printk
contains "$out" "configured: 0  (kernel command line)" "a built-in's configured value"
succeeds "--set on a built-in" modrig params printk --set time=1
is "$(parameter printk time)" Y "changes it"
