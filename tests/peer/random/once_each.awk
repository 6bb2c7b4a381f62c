# Given our answers and then kmod's, prints kmod's with each module once in an answer, at its first
# place. kmod may print it again with other parameters; then ours must be one of its versions.

function module_of_line() {
	return $1 == "insmod" ? $2 : $1 == "install" ? $3 : $0
}

/^== / {
	answer = FNR == 1 ? 1 : answer + 1
}

NR == FNR {
	ours[answer, module_of_line()] = $0
	next
}

{
	key = answer SUBSEP module_of_line()
	if (!(key in place))
		lines[place[key] = ++count] = $0
	else if ($0 == ours[key])
		lines[place[key]] = $0
}

END {
	for (i = 1; i <= count; i++)
		print lines[i]
}
