// SPDX-License-Identifier: GPL-2.0-only
namespace shop
{
volatile long total;

__attribute__((noinline)) void add(long count, int price)
{
	while (count--)
		total = total + price;
}
}

extern "C" void work(long steps)
{
	shop::add(steps, 3);
	shop::add(1, 4);
}
