// SPDX-License-Identifier: GPL-2.0-only
#include <elfutils/libdwelf.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/text.h"
#include "cache.h"
#include "elf-file.h"
#include "go-table.h"
#include "locate.h"
#include "plt.h"

#define PAGE_BYTES 4096
/* The null symbol, and those of a few sections. */
#define MOST_EXPORTED_LOCALS 3

static const char *own_build_id(Dwfl_Module *module)
{
	const unsigned char *bytes;
	GElf_Addr place;
	int size = dwfl_module_build_id(module, &bytes, &place);

	return size > 0 ? build_id_text(bytes, size) : NULL;
}

static int find_shared_debug_file(const struct binary *binary)
{
	const char *link, *build_id = NULL;
	const void *bytes;
	Dwarf_Addr bias;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(dwfl_module_getdwarf(binary->module, &bias),
						    &link, &bytes);

	if (size > 0)
		build_id = build_id_text(bytes, size);
	return build_id ? locate_shared_debug_file(binary, build_id, link) : -1;
}

/* libdw's own search would open whatever a path leads to, and ask the network unbidden. */
static int find_debug_file(Dwfl_Module *module, void **binary_slot, const char *name,
			   Dwarf_Addr base, const char *file, const char *link, GElf_Word crc,
			   char **found)
{
	const struct binary *binary = *binary_slot;
	Dwarf_Addr dwarf_bias;
	int fd;

	/* Once it has the debug file, libdw asks for the one that several share. */
	dwfl_module_info(module, NULL, NULL, NULL, &dwarf_bias, NULL, NULL, NULL);
	if (dwarf_bias != (Dwarf_Addr)-1)
		return find_shared_debug_file(binary);
	fd = locate_debug_file(binary, own_build_id(module), link ?: "", crc);
	if (fd >= 0 || !binary->search->sources->debuginfod || !own_build_id(module))
		return fd;
	(void)file;
	return dwfl_standard_find_debuginfo(module, binary_slot, name, base, NULL, NULL, crc,
					    found);
}

void elf_file_attach(struct binary *binary, int fd)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_debug_file,
		.section_address = dwfl_offline_section_address,
	};
	void **binary_slot;
	Dwfl *session;

	binary->opened = true;
	if (fd < 0)
		return;
	session = check_allocation(dwfl_begin(&callbacks));
	binary->module =
		dwfl_report_elf(session, binary->object->name, binary->object->name, fd, 0, true);
	dwfl_report_end(session, NULL, NULL);
	if (!binary->module) {
		binary->trouble = dwfl_errmsg(-1);
		dwfl_end(session);
		close(fd);
		return;
	}
	dwfl_module_info(binary->module, &binary_slot, NULL, NULL, NULL, NULL, NULL, NULL);
	*binary_slot = binary;
	binary->fd = fd;
	binary->trouble = NULL;
}

bool elf_file_open(struct binary *binary)
{
	if (!binary->opened && binary->object->kind == OBJECT_FILE)
		elf_file_attach(binary, locate_object(binary));
	return binary->module;
}

static Elf *elf_of(const struct binary *binary)
{
	GElf_Addr bias;

	return dwfl_module_getelf(binary->module, &bias);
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

static void read_symbol(struct binary *binary, int index)
{
	struct symbol symbol = { 0 };
	GElf_Word section_index;
	GElf_Shdr section;
	GElf_Sym entry;
	int type;
	Elf *elf;

	symbol.text = dwfl_module_getsym_info(binary->module, index, &entry, &symbol.start,
					      &section_index, &elf, NULL);
	if (!symbol.text || !*symbol.text || section_index == SHN_UNDEF ||
	    !gelf_getshdr(elf_getscn(elf, section_index), &section))
		return;
	type = GELF_ST_TYPE(entry.st_info);
	symbol.rank = rank_of(&entry, symbol.text);
	symbol.end = symbol.start + entry.st_size;
	if (type == STT_OBJECT && entry.st_size)
		symbols_add(&binary->data, symbol);
	if (!(section.sh_flags & SHF_EXECINSTR) || type == STT_SECTION)
		return;
	/* Assembly often gives no size. It then reaches to the next symbol of its section. */
	if (!entry.st_size)
		symbol.end = section.sh_addr + section.sh_size;
	symbols_add(&binary->code, symbol);
}

/* What a program exports has no local symbols. */
static bool has_own_symbols(const struct binary *binary)
{
	return dwfl_module_getsymtab_first_global(binary->module) > MOST_EXPORTED_LOCALS;
}

void elf_file_read_symbols(struct binary *binary)
{
	int count = dwfl_module_getsymtab(binary->module);

	for (int i = 1; i < count; i++)
		read_symbol(binary, i);
	binary->is_stripped = !has_own_symbols(binary);
	if (binary->is_stripped)
		go_add_symbols(elf_of(binary), &binary->code);
	symbols_finish(&binary->code);
	symbols_finish(&binary->data);
	plt_add_symbols(elf_of(binary), &binary->code);
}

uint64_t elf_file_find(const struct binary *binary, const char *name)
{
	for (int i = dwfl_module_getsymtab(binary->module) - 1; i > 0; i--) {
		GElf_Addr address;
		GElf_Sym entry;
		const char *text = dwfl_module_getsym_info(binary->module, i, &entry, &address,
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

bool elf_file_address_of(const struct mapping *mapping, uint64_t address, uint64_t *in_file)
{
	uint64_t offset = address - mapping->start + mapping->offset;
	GElf_Phdr segment;

	/* Segments can share a page of the file, so a mapping may start a little before its own. */
	for (int i = 0; next_segment(elf_of(mapping->object->binary), &i, &segment);) {
		if (segment.p_flags & PF_X && offset >= (segment.p_offset & -PAGE_BYTES) &&
		    offset < segment.p_offset + segment.p_filesz) {
			*in_file = offset - segment.p_offset + segment.p_vaddr;
			return true;
		}
	}
	return false;
}

bool elf_file_image_of(const struct mapping *mapping, struct mapping *image)
{
	uint64_t lowest = UINT64_MAX, highest = 0, start;
	GElf_Phdr segment;

	if (!elf_file_address_of(mapping, mapping->start, &start))
		return false;
	for (int i = 0; next_segment(elf_of(mapping->object->binary), &i, &segment);) {
		lowest = MIN(lowest, segment.p_vaddr & -PAGE_BYTES);
		highest = MAX(highest, segment.p_vaddr + segment.p_memsz);
	}
	*image = *mapping;
	image->offset = lowest;
	image->start = mapping->start - start + lowest;
	image->end = mapping->start - start + highest;
	return true;
}

/* By how much the loader has moved the program, if the mapping starts in one of its segments. */
static bool load_bias(const struct mapping *mapping, uint64_t *bias)
{
	GElf_Phdr segment;

	for (int i = 0; next_segment(elf_of(mapping->object->binary), &i, &segment);) {
		if (!!(segment.p_flags & PF_X) == mapping->executable &&
		    mapping->offset >= (segment.p_offset & -PAGE_BYTES) &&
		    mapping->offset < segment.p_offset + segment.p_filesz) {
			*bias = mapping->start - mapping->offset + segment.p_offset -
				segment.p_vaddr;
			return true;
		}
	}
	return false;
}

bool elf_file_code_at(const struct mapping *mapping, const struct mapping *memory,
		      uint64_t page_bytes, struct mapping *moved)
{
	GElf_Phdr segment;
	uint64_t bias;

	if (!load_bias(mapping, &bias))
		return false;
	for (int i = 0; next_segment(elf_of(mapping->object->binary), &i, &segment);) {
		uint64_t start = bias + segment.p_vaddr;

		if (!(segment.p_flags & PF_X) || memory->start < (start & -page_bytes) ||
		    memory->end > roundup(start + segment.p_memsz, page_bytes))
			continue;
		*moved = *memory;
		moved->object = mapping->object;
		moved->offset = segment.p_offset + memory->start - start;
		return true;
	}
	return false;
}

void elf_file_keep(const struct binary *binary, struct notes *notes)
{
	const struct object *object = binary->object;
	const char *id = object->build_id ?: checksum_of(binary->fd), *link;
	GElf_Word crc;
	int debug;

	cache_add(object, id, *object->path == '/' ? "elf" : "vdso", binary->fd);
	if (!object->build_id)
		notes_set(notes, NOTE_COPY, copy_note_id(object), id);
	if (!object->build_id || !binary->process)
		return;
	link = dwelf_elf_gnu_debuglink(elf_of(binary), &crc) ?: "";
	debug = locate_debug_file(binary, object->build_id, link, 0);
	if (debug >= 0)
		cache_add(object, id, "debug", debug);
	close(debug);
}
