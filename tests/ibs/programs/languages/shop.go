// SPDX-License-Identifier: GPL-2.0-only
// Spins in a method and in a function that is inlined into it.
package main

type cart struct{ total int }

func price(item int) int { return item * item % 7 }

//go:noinline
func (c *cart) add(items int) {
	for item := 0; item < items; item++ {
		c.total += price(item)
	}
}

func main() {
	var c cart
	c.add(200000000)
	println(c.total)
}
