// SPDX-License-Identifier: GPL-2.0-only
// Makes code that dies, so that V8 uses its addresses again, and then spins in checkout.
for (let round = 0; round < 3000; round++) {
	const dead = new Function("n", `let t = ${round}; for (let i = 1; i < n; i++) t += t % i; return t;`);
	for (let call = 0; call < 20; call++) dead(200);
	if (round % 100 === 0) globalThis.gc();
}
globalThis.gc();

function checkout(items) {
	let total = 1;
	for (let item = 1; item < items; item++) total = (total + (total % item)) | 0;
	return total;
}
for (let round = 0; round < 20000; round++) checkout(10000);
