# A random tree and configuration from -v seed=N, as files in the current directory:
#   specs, order, builtin, builtin.modinfo (a record on each line), requests, ours.conf, theirs.conf
#
# kmod gets other lines for one deliberate difference, which bring it to the right answer:
#   merged_softdeps        it reads one softdep line for a module, so ours are joined for it
# These differences are never generated, as nothing brings kmod to the right answer:
#   install_with_softdeps  it ignores the command of a module that has softdeps
#   alias_of_nothing       its dry run succeeds
#   once_each              it takes a module that it meets again by another alias, or again under
#                          -i, for a new one. So odd seeds, whose softdeps may form loops, plan only
#                          by name; and -i is asked only of one module, with no loop back to it

# Not rand(), which differs from one awk to the next.
function below(limit) {
	state = state * 48271 % 2147483647
	return state % limit
}

function one_in(count) {
	return below(count) == 0
}

function name_of(number) {
	return "m" number (number % 2 ? "-" : "_") "x"
}

function either_spelling(name) {
	if (one_in(2))
		gsub(/-/, "_", name)
	else
		gsub(/_/, "-", name)
	return name
}

function any_module() {
	return either_spelling(name_of(below(MODULES)))
}

function any_device() {
	return "dev-" below(3) ":" below(4)
}

function any_pattern(    tails) {
	split("* ? [0-1] 0 1 2 3", tails, " ")
	return "dev-" (one_in(8) ? "*" : below(3)) ":" tails[1 + below(7)]
}

function any_request(    kind) {
	kind = below(10)
	return kind == 0 ? "absent" : kind == 1 ? "inside" : kind == 2 ? any_device() : \
	       kind == 3 ? "nick" below(3) : kind == 4 ? "virtual" : any_module()
}

# Without loops, only modules from LOW on have softdeps, and those lead to lower numbers.
function any_softdep(number,    kind) {
	kind = below(8)
	if (kind < 3)
		return kind == 0 ? "absent" : kind == 1 ? "inside" : "virtual"
	if (LOOPS)
		return any_module()
	return kind == 3 ? "helper" below(2) : either_spelling(name_of(below(number)))
}

function some_softdeps(number) {
	return " " any_softdep(number) (one_in(2) ? " " any_softdep(number) : "")
}

function ask(flags, request,    each, count) {
	for (count = split(flags, each, " "); count; count--)
		print each[count], request >"requests"
}

function both(line) {
	print line >"ours.conf"
	print line >"theirs.conf"
}

function add_module(number,    name, needs, spec, other, pre, post) {
	name = name_of(number)
	for (other = 0; other < number; other++)
		if (one_in(2 + number))
			needs = needs (needs ? "," : "needs:") name_of(other)
	spec = "kernel/d" below(3) "/" name ".ko"
	paths[number] = spec
	spec = spec " " needs
	while (one_in(2))
		spec = spec " alias=" any_pattern()
	if (number < LOW && one_in(2))
		spec = spec " alias=helper" below(2)
	if ((LOOPS || number >= LOW) && one_in(3)) {
		pre = "pre:" some_softdeps(number)
		post = "post:" some_softdeps(number)
		if (one_in(2)) {
			spec = spec " \"softdep=" (one_in(2) ? pre : post) "\""
		} else {
			print "softdep", name, pre "\nsoftdep", name, post >"ours.conf"
			print "softdep", name, pre, post >"theirs.conf"
		}
	} else if (one_in(6)) {
		both("install " either_spelling(name) " /bin/true " number)
	}
	print spec >"specs"
	ask(LOOPS ? "-D -Db" : "-D -Db -Di", either_spelling(name))
}

function add_rules(    count) {
	both("install virtual /bin/true virtual")
	for (count = 0; count < 5; count++)
		both("alias " (one_in(4) ? any_pattern() : "nick" below(3)) " " any_module())
	if (!LOOPS)
		both("alias " name_of(MODULES - 1) " " name_of(below(LOW)))
	for (count = 0; count < 8; count++)
		both("options " any_request() " p" count "=" below(100) (one_in(3) ? " q=\"a b\"" : ""))
	for (count = 0; count < 3; count++)
		both("blacklist " any_module())
}

BEGIN {
	MODULES = 16
	LOW = 5
	LOOPS = seed % 2
	state = 1 + seed * 7919
	for (number = 0; number < MODULES; number++)
		add_module(number)
	for (left = MODULES; left; paths[chosen] = paths[--left])
		print paths[chosen = below(left)] >"order"
	add_rules()
	print "kernel/inside.ko" >"builtin"
	print "inside.alias=" any_pattern() >"builtin.modinfo"
	split("absent inside virtual nick0 nick1 nick2 symbol:m2_x_api", others, " ")
	for (number = 1; number <= 14; number++)
		ask(LOOPS ? "-R" : "-R -D -Db", number in others ? others[number] : any_device())
}
