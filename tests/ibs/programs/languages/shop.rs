// SPDX-License-Identifier: GPL-2.0-only
// Spins in a generic method of a trait, through inlined iterators.
trait Total {
    fn total(&self, rounds: u64) -> u64;
}

struct Ring<T>(Vec<T>);

impl<T: Copy + Into<u64>> Total for Ring<T> {
    #[inline(never)]
    fn total(&self, rounds: u64) -> u64 {
        (0..rounds).map(|round| self.0.iter().map(|&item| item.into() % (round + 1)).sum::<u64>()).sum()
    }
}

fn main() {
    let ring = Ring((0..1000 * std::env::args().count() as u32).collect::<Vec<u32>>());
    println!("{}", ring.total(100000));
}
