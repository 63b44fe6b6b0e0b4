// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/text.h"
#include "elf-file.h"
#include "locate.h"
#include "plt.h"

#define PAGE_BYTES 4096

/* libdw's own search would open whatever a path leads to, and ask the network unbidden. */
static int find_debug_file(Dwfl_Module *module, void **object_slot, const char *name,
			   Dwarf_Addr base, const char *file, const char *link, GElf_Word crc,
			   char **found)
{
	const struct object *object = *object_slot;
	const unsigned char *bytes;
	const char *build_id;
	Dwarf_Addr dwarf_bias;
	GElf_Addr place;
	int size = dwfl_module_build_id(module, &bytes, &place), fd;

	/* Once it has the debug file, libdw asks for the one that several share. Lines are not there. */
	dwfl_module_info(module, NULL, NULL, NULL, &dwarf_bias, NULL, NULL, NULL);
	build_id = size > 0 ? build_id_text(bytes, size) : NULL;
	if (dwarf_bias != (Dwarf_Addr)-1 || !build_id)
		return -1;
	fd = locate_debug_file(object, build_id, link ?: "");
	if (fd >= 0 || !object->sources->debuginfod)
		return fd;
	(void)file;
	return dwfl_standard_find_debuginfo(module, object_slot, name, base, NULL, NULL, crc,
					    found);
}

void elf__attach(struct object *object, int fd)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_debug_file,
		.section_address = dwfl_offline_section_address,
	};
	void **object_slot;
	Dwfl *session;

	object->opened = true;
	if (fd < 0)
		return;
	session = need(dwfl_begin(&callbacks));
	object->module = dwfl_report_elf(session, object->name, object->file, fd, 0, true);
	dwfl_report_end(session, NULL, NULL);
	if (!object->module) {
		object->trouble = dwfl_errmsg(-1);
		dwfl_end(session);
		close(fd);
		return;
	}
	dwfl_module_info(object->module, &object_slot, NULL, NULL, NULL, NULL, NULL, NULL);
	*object_slot = object;
}

bool elf__open(struct object *object)
{
	if (!object->opened && object->kind == OBJECT_FILE)
		elf__attach(object, locate_object(object));
	return object->module;
}

static Elf *elf_of(const struct object *object)
{
	GElf_Addr bias;

	return dwfl_module_getelf(object->module, &bias);
}

/* Of several names for one function, the one that programmers know. */
static uint64_t rank_of(const GElf_Sym *symbol, const char *text)
{
	const uint64_t virtues[] = {
		symbol->st_size > 0,
		GELF_ST_BIND(symbol->st_info) != STB_WEAK,
		GELF_ST_BIND(symbol->st_info) == STB_GLOBAL,
		UINT8_MAX - strspn(text, "_"),
		strlen(text),
	};
	uint64_t rank = 0;

	for (size_t i = 0; i < COUNT_OF(virtues); i++)
		rank = rank << 8 | MIN(virtues[i], UINT8_MAX);
	return rank;
}

static void read_symbol(struct object *object, int index)
{
	struct symbol symbol = { 0 };
	GElf_Word section_index;
	GElf_Shdr section;
	GElf_Sym entry;
	int type;
	Elf *elf;

	symbol.text = dwfl_module_getsym_info(object->module, index, &entry, &symbol.start,
					      &section_index, &elf, NULL);
	if (!symbol.text || !*symbol.text || section_index == SHN_UNDEF ||
	    !gelf_getshdr(elf_getscn(elf, section_index), &section))
		return;
	type = GELF_ST_TYPE(entry.st_info);
	symbol.rank = rank_of(&entry, symbol.text);
	symbol.end = symbol.start + entry.st_size;
	if (type == STT_OBJECT && entry.st_size)
		symbols__add(&object->data, symbol);
	if (!(section.sh_flags & SHF_EXECINSTR) || type == STT_SECTION)
		return;
	/* Assembly often gives no size. It then reaches to the next symbol of its section. */
	if (!entry.st_size)
		symbol.end = section.sh_addr + section.sh_size;
	symbols__add(&object->code, symbol);
}

void elf__read_symbols(struct object *object)
{
	int count = dwfl_module_getsymtab(object->module);

	for (int i = 1; i < count; i++)
		read_symbol(object, i);
	symbols__finish(&object->code);
	symbols__finish(&object->data);
	plt__add_symbols(elf_of(object), &object->code);
}

uint64_t elf__find(const struct object *object, const char *name)
{
	for (int i = dwfl_module_getsymtab(object->module) - 1; i > 0; i--) {
		GElf_Addr address;
		GElf_Sym entry;
		const char *text = dwfl_module_getsym_info(object->module, i, &entry, &address,
							   NULL, NULL, NULL);

		if (text && !strcmp(text, name))
			return address;
	}
	return 0;
}

static bool next_segment(Elf *elf, int *index, GElf_Phdr *segment)
{
	while (gelf_getphdr(elf, (*index)++, segment)) {
		if (segment->p_type == PT_LOAD)
			return true;
	}
	return false;
}

bool elf__address_of(const struct mapping *mapping, uint64_t address, uint64_t *in_file)
{
	uint64_t offset = address - mapping->start + mapping->offset;
	GElf_Phdr segment;

	/* Segments can share a page of the file, so a mapping may start a little before its own. */
	for (int i = 0; next_segment(elf_of(mapping->object), &i, &segment);) {
		if (segment.p_flags & PF_X && offset >= (segment.p_offset & -PAGE_BYTES) &&
		    offset < segment.p_offset + segment.p_filesz) {
			*in_file = offset - segment.p_offset + segment.p_vaddr;
			return true;
		}
	}
	return false;
}

bool elf__image_of(const struct mapping *mapping, struct mapping *image)
{
	uint64_t lowest = UINT64_MAX, highest = 0, start;
	GElf_Phdr segment;

	if (!elf__address_of(mapping, mapping->start, &start))
		return false;
	for (int i = 0; next_segment(elf_of(mapping->object), &i, &segment);) {
		lowest = MIN(lowest, segment.p_vaddr & -PAGE_BYTES);
		highest = MAX(highest, segment.p_vaddr + segment.p_memsz);
	}
	*image = *mapping;
	image->offset = lowest;
	image->start = mapping->start - start + lowest;
	image->end = mapping->start - start + highest;
	return true;
}

bool elf__line_at(const struct object *object, uint64_t address, struct source_line *line)
{
	Dwfl_Line *row = dwfl_module_getsrc(object->module, address);
	const char *path = row ? dwfl_lineinfo(row, NULL, &line->number, NULL, NULL, NULL) : NULL;

	line->path = path ? printable(path) : NULL;
	return path;
}
