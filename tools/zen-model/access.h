/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Makes translated code note each load and store while IBS op is on. Included
 * before QEMU's emitters. Accesses made inside helpers (x87, XSAVE) are not seen.
 */
#ifndef ZEN_MODEL_ACCESS_H
#define ZEN_MODEL_ACCESS_H

#define ZEN_OFFSET(member) offsetof(CPUX86State, zen.member)

/* Swaps the address's tag into its slot of the array at @tags. It is a @miss if another was there. */
static void zen_emit_lookup(TCGv address, int bits, int slots, size_t tags, uint32_t kind,
			    uint32_t miss)
{
	TCGv_i64 tag = tcg_temp_new_i64(), scratch = tcg_temp_new_i64();
	TCGv_ptr slot = tcg_temp_new_ptr();

	tcg_gen_shri_i64(tag, address, bits);
	tcg_gen_andi_i64(scratch, tag, slots - 1);
	tcg_gen_muli_i64(scratch, scratch, sizeof(uint64_t));
	tcg_gen_trunc_i64_ptr(slot, scratch);
	tcg_gen_add_ptr(slot, slot, tcg_env);
	tcg_gen_ld_i64(scratch, slot, tags);
	tcg_gen_st_i64(tag, slot, tags);

	tcg_gen_movcond_i64(TCG_COND_EQ, tag, scratch, tag, tcg_constant_i64(kind),
			    tcg_constant_i64(kind | miss));
	tcg_gen_ld32u_i64(scratch, tcg_env, ZEN_OFFSET(access_kind));
	tcg_gen_or_i64(scratch, scratch, tag);
	tcg_gen_st32_i64(scratch, tcg_env, ZEN_OFFSET(access_kind));
}

static void zen_emit_access(TCGv address, MemOp op, uint32_t kind)
{
	if (!(tcg_ctx->gen_tb->flags & HF_ZEN_ACCESS_MASK))
		return;

	tcg_gen_st_i64(address, tcg_env, ZEN_OFFSET(access_address));
	tcg_gen_st_i32(tcg_constant_i32(memop_size(op)), tcg_env, ZEN_OFFSET(access_bytes));
	zen_emit_lookup(address, ZEN_CACHE_LINE_BITS, ZEN_CACHE_LINES, ZEN_OFFSET(cache_lines),
			kind, ZEN_MISS);
	/* The kernel's accesses would only slow the emulator down. */
	if (tcg_ctx->gen_tb->flags & HF_CPL_MASK)
		zen_emit_lookup(address, ZEN_TLB_PAGE_BITS, ZEN_TLB_PAGES, ZEN_OFFSET(tlb_pages),
				kind, ZEN_TLB_MISS);
}

#define ZEN_NOTED(emit, kind, value, address, index, op)                                           \
	(zen_emit_access(address, op, kind), emit(value, address, index, op))

#define tcg_gen_qemu_ld_i32(...) ZEN_NOTED(tcg_gen_qemu_ld_i32, ZEN_LOAD, __VA_ARGS__)
#define tcg_gen_qemu_ld_i64(...) ZEN_NOTED(tcg_gen_qemu_ld_i64, ZEN_LOAD, __VA_ARGS__)
#define tcg_gen_qemu_ld_i128(...) ZEN_NOTED(tcg_gen_qemu_ld_i128, ZEN_LOAD, __VA_ARGS__)
#define tcg_gen_qemu_st_i32(...) ZEN_NOTED(tcg_gen_qemu_st_i32, ZEN_STORE, __VA_ARGS__)
#define tcg_gen_qemu_st_i64(...) ZEN_NOTED(tcg_gen_qemu_st_i64, ZEN_STORE, __VA_ARGS__)
#define tcg_gen_qemu_st_i128(...) ZEN_NOTED(tcg_gen_qemu_st_i128, ZEN_STORE, __VA_ARGS__)

#endif
