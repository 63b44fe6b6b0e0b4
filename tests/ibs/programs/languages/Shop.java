// SPDX-License-Identifier: GPL-2.0-only
// Spins for long enough to be compiled.
public class Shop {
	static long checkout(long items) {
		long total = 0;
		for (long item = 1; item < items; item++)
			total += total % item;
		return total + 1;
	}

	public static void main(String[] arguments) {
		long total = 0;
		for (int round = 0; round < 60000; round++)
			total += checkout(10000);
		System.out.println(total);
	}
}
