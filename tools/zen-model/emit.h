/* SPDX-License-Identifier: GPL-2.0-only */
/* The code that the model adds to translations. Included by QEMU's instruction decoder. */
#ifndef ZEN_MODEL_EMIT_H
#define ZEN_MODEL_EMIT_H

#include "hooks.h"

/* ZEN_STALLS if it is none. */
static enum zen_stall zen_stall_of(DisasContext *s, X86DecodedInsn *decode)
{
	uint64_t stall = decode->mem.disp - ZEN_STALL_MARK;

	return CPL(s) && decode->e.gen == gen_NOP && decode->op[0].has_ea && stall < ZEN_STALLS
		       ? stall
		       : ZEN_STALLS;
}

static uint32_t zen_classify(DisasContext *s, X86DecodedInsn *decode)
{
	X86GenFunc gen = decode->e.gen;
	uint32_t class = cur_insn_len(s);

	if (zen_stall_of(s, decode) == ZEN_GUESSES_WRONG)
		return class | ZEN_BRANCH | ZEN_MISPREDICTED;
	if (zen_stall_of(s, decode) == ZEN_WAITS_FOR_CODE)
		return class | ZEN_COLD_CODE;
	if (gen == gen_RET)
		return class | ZEN_BRANCH | ZEN_RETURN;
	if (gen == gen_Jcc || gen == gen_JCXZ || gen == gen_JMP || gen == gen_JMP_m ||
	    gen == gen_CALL || gen == gen_CALL_m || gen == gen_LOOP)
		return class | ZEN_BRANCH;
	if (gen == gen_SYSCALL || gen == gen_SYSRET || gen == gen_IRET || gen == gen_INT)
		return class | ZEN_BRANCH | ZEN_FAR;
	/* MOVNTI, MOVNTPS and MOVNTDQ, which QEMU treats as plain moves. */
	if ((gen == gen_MOV && decode->b == 0xc3) ||
	    (gen == gen_MOVDQ && (decode->b == 0x2b || decode->b == 0xe7)))
		return class | ZEN_STREAMING;
	return class;
}

/* The accesses that do not pass through access.h: atomic ones, and prefetches, which QEMU drops. */
static void zen_emit_unusual_access(DisasContext *s, X86DecodedInsn *decode)
{
	bool prefetch = decode->e.gen == gen_NOP && (decode->b == 0x0d || decode->b == 0x18);

	if (!decode->op[0].has_ea || !(prefetch || s->prefix & PREFIX_LOCK))
		return;
	gen_lea_modrm(s, decode);
	zen_emit_access(s->A0, decode->op[0].ot,
			prefetch ? ZEN_LOAD | ZEN_PREFETCH : ZEN_LOAD | ZEN_STORE | ZEN_LOCKED);
}

static void zen_emit_add(TCGv_ptr base, tcg_target_long offset, int64_t amount)
{
	TCGv_i64 value = tcg_temp_new_i64();

	tcg_gen_ld_i64(value, base, offset);
	tcg_gen_addi_i64(value, value, amount);
	tcg_gen_st_i64(value, base, offset);
}

static void zen_emit_meter(DisasContext *s)
{
	uint64_t *count = zen_meter_count(cpu_env(tcg_ctx->cpu), s->base.pc_next);

	if (count)
		zen_emit_add(tcg_constant_ptr(count), 0, 1);
}

static void zen_emit_stall(DisasContext *s, X86DecodedInsn *decode)
{
	enum zen_stall stall = zen_stall_of(s, decode);

	if (stall < ZEN_STALLS)
		zen_emit_add(tcg_env, offsetof(CPUX86State, zen.stalls[stall]), 1);
}

/* To look at every access would slow the emulator down, so a use is a MOV without a displacement. */
static void zen_emit_flush_or_use(DisasContext *s, X86DecodedInsn *decode)
{
	bool is_store = decode->op[0].has_ea;

	if (decode->e.gen == gen_NOP && decode->b == 0xae && (s->modrm >> 3 & 7) == 7) {
		gen_lea_modrm(s, decode);
		gen_helper_zen_flush(tcg_env, s->A0);
	} else if (decode->e.gen == gen_MOV && (is_store || decode->op[1].has_ea) &&
		   !decode->mem.disp) {
		TCGLabel *none_flushed = gen_new_label();
		TCGv_i64 lines = tcg_temp_new_i64();

		tcg_gen_ld_i64(lines, tcg_constant_ptr(&zen_flushed_lines), 0);
		tcg_gen_brcondi_i64(TCG_COND_EQ, lines, 0, none_flushed);
		gen_lea_modrm(s, decode);
		gen_helper_zen_use(tcg_env, s->A0, tcg_constant_i32(is_store));
		gen_set_label(none_flushed);
	}
}

/* Called for each instruction, once it is decoded and before it has any effect. */
static void zen_emit_instruction(DisasContext *s, X86DecodedInsn *decode)
{
	enum zen_mode mode = CPL(s) ? ZEN_USER : ZEN_KERNEL;
	tcg_target_long offset = offsetof(CPUX86State, zen.countdown[mode]);
	TCGLabel *not_due;
	TCGv_i64 left;

	if (mode == ZEN_KERNEL)
		zen_emit_meter(s);
	if (zen_classify(s, decode) & ZEN_STREAMING)
		zen_emit_add(tcg_env, offsetof(CPUX86State, zen.streamed_bytes),
			     memop_size(decode->op[0].ot));
	if (!(s->flags & HF_ZEN_COUNT_MASK))
		return;

	zen_emit_stall(s, decode);
	not_due = gen_new_label();
	left = tcg_temp_new_i64();
	tcg_gen_ld_i64(left, tcg_env, offset);
	tcg_gen_subi_i64(left, left, 1);
	tcg_gen_st_i64(left, tcg_env, offset);
	tcg_gen_brcondi_i64(TCG_COND_GT, left, 0, not_due);
	gen_helper_zen_countdown_expired(tcg_env, eip_cur_tl(s),
					 tcg_constant_i32(zen_classify(s, decode)));
	gen_set_label(not_due);
	zen_emit_unusual_access(s, decode);
	if (mode == ZEN_USER)
		zen_emit_flush_or_use(s, decode);
}

#endif
