/* Templates give the object mangled weak symbols in section groups, which no C module has. */
template <typename Number> Number square(Number number)
{
	return number * number;
}

extern "C" int sum_of_squares(int last)
{
	int sum = 0;

	for (int number = 1; number <= last; number++)
		sum += square(number);
	return sum;
}
