# shellcheck shell=sh disable=SC2154 # variables from lib.sh
# What the user hears when a parameter does not arrive.

succeeds "a misspelt parameter still loads" modprobe dummy numdumies=2
contains "$err" "did you mean 'numdummies'?" "with a suggestion"
succeeds "parameters for a loaded module" modprobe dummy numdummies=2
contains "$err" "already loaded" "draw a warning"
rmmod dummy
fails "a bad value" modprobe dummy numdummies=abc
contains "$err" "command line: parameter 'numdummies' of dummy (int) cannot be 'abc'" "is named"

succeeds "parameters that sysfs does not show" modprobe typed hidden=1 callback=auto
is "$err" "" "draw no warning"
rmmod typed
succeeds "names that only .modinfo has" modprobe typed removed=1 prefixed=1
contains "$err" "'removed' of typed is unknown" "a stale description is no parameter"
contains "$err" "did you mean 'old.prefixed'?" "a prefix is suggested"
rmmod typed

configure '' 'options typed ints=1,2,3,4' "options typed a_string=$(printf '%040d' 0) callback=7"
fails "values that only the kernel can judge" modprobe typed
matches "$err" "test.conf:2: parameter 'ints' .*only take 3" "too many items"
matches "$err" "test.conf:3: parameter 'a_string' .*fit in 31" "too long a string"
matches "$err" "test.conf:3: parameter 'callback' .*driver refused" "a driver's own type"
