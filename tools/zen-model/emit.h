/* SPDX-License-Identifier: GPL-2.0-only */
/* The code that the model adds to translations. Included by QEMU's instruction decoder. */
#ifndef ZEN_MODEL_EMIT_H
#define ZEN_MODEL_EMIT_H

/* Called for each instruction, once it is decoded and before it has any effect. */
static void zen_emit_instruction(DisasContext *s, X86DecodedInsn *decode)
{
	enum zen_mode mode = CPL(s) ? ZEN_USER : ZEN_KERNEL;
	tcg_target_long offset = offsetof(CPUX86State, zen.countdown[mode]);
	TCGLabel *not_due;
	TCGv_i64 left;

	if (!(s->flags & HF_ZEN_COUNT_MASK))
		return;

	not_due = gen_new_label();
	left = tcg_temp_new_i64();
	tcg_gen_ld_i64(left, tcg_env, offset);
	tcg_gen_subi_i64(left, left, 1);
	tcg_gen_st_i64(left, tcg_env, offset);
	tcg_gen_brcondi_i64(TCG_COND_GT, left, 0, not_due);
	gen_helper_zen_countdown_expired(tcg_env, eip_cur_tl(s), tcg_constant_i32(0));
	gen_set_label(not_due);
}

#endif
