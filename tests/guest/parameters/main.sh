# shellcheck shell=sh
# Runs in the guest. Each part starts and ends with no module loaded and no configuration.

# configure LINE...: the whole of modprobe.d.
configure() {
	printf '%s\n' "$@" >/etc/modprobe.d/test.conf
}

succeeds "depmod" depmod
for part in values types advice live mask; do
	# shellcheck disable=SC1090 # each part is checked on its own
	. "./parameters/$part.sh"
	configure ""
	loaded_are "" "$part: nothing is left loaded"
done
done_testing
