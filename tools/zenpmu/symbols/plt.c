// SPDX-License-Identifier: GPL-2.0-only
/* A stub has no symbol. It jumps through a slot, and the slot's relocation says where that leads. */
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "perfdata/cursor.h"
#include "plt.h"

#define USUAL_STUB_BYTES 16
#define JUMP "\xff\x25" /* jmp *offset(%rip), after an endbr64 and a prefix at most */
#define JUMP_BYTES 6
#define LATEST_JUMP 5

static const char *target_of(Elf *elf, const GElf_Shdr *relocations, const GElf_Rela *relocation,
			     const struct symbols *code)
{
	Elf_Scn *table = elf_getscn(elf, relocations->sh_link);
	const struct symbol *chooser;
	GElf_Shdr header;
	GElf_Sym entry;

	if (GELF_R_TYPE(relocation->r_info) == R_X86_64_IRELATIVE) {
		chooser = symbols_find(code, relocation->r_addend);
		return chooser ? chooser->text : NULL;
	}
	if (!GELF_R_SYM(relocation->r_info) || !gelf_getshdr(table, &header) ||
	    !gelf_getsym(elf_getdata(table, NULL), GELF_R_SYM(relocation->r_info), &entry))
		return NULL;
	return elf_strptr(elf, header.sh_link, entry.st_name);
}

static struct symbols read_slots(Elf *elf, const struct symbols *code)
{
	struct symbols slots = { 0 };
	GElf_Rela relocation;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
			continue;
		for (int i = 0; gelf_getrela(elf_getdata(section, NULL), i, &relocation); i++) {
			struct symbol slot = { relocation.r_offset, relocation.r_offset + 1,
					       .text = target_of(elf, &header, &relocation, code) };

			if (slot.text)
				symbols_add(&slots, slot);
		}
	}
	symbols_finish(&slots);
	return slots;
}

static void add_stubs(struct symbols *code, const struct symbols *slots, const GElf_Shdr *header,
		      const Elf_Data *data)
{
	size_t size = header->sh_entsize == 8 ? 8 : USUAL_STUB_BYTES;

	for (size_t at = 0; data && data->d_buf && at + size <= data->d_size; at += size) {
		const unsigned char *stub = (unsigned char *)data->d_buf + at;
		const unsigned char *jump = memmem(stub, LATEST_JUMP + 2, JUMP, 2);
		struct symbol symbol = { header->sh_addr + at, header->sh_addr + at + size,
					 .text = "" };
		struct symbol *slot;

		if (!jump || jump + JUMP_BYTES > stub + size)
			continue;
		slot = symbols_find(slots, symbol.start + (jump - stub) + JUMP_BYTES +
						   (int32_t)load_u32(jump + 2));
		if (!slot)
			continue;
		symbol.name = interned("%s@plt", symbol_name(slot));
		symbols_add(code, symbol);
	}
}

void plt_add_symbols(Elf *elf, struct symbols *code)
{
	struct symbols slots = read_slots(elf, code);
	size_t names = 0;
	GElf_Shdr header;

	elf_getshdrstrndx(elf, &names);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, &header) &&
		    !strncmp(elf_strptr(elf, names, header.sh_name) ?: "", ".plt", strlen(".plt")))
			add_stubs(code, &slots, &header, elf_getdata(section, NULL));
	}
	symbols_finish(code);
	free(slots.all);
}
