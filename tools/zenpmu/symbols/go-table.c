// SPDX-License-Identifier: GPL-2.0-only
/* Source: the layout of the "pclntab" in the documentation of Go's runtime and of debug/gosym. */
#include "go-table.h"
#include "perfdata/cursor.h"

#define MAGIC_1_16 0xfffffffa
#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
/* After the magic: two zeros, the shortest instruction and the size of a pointer. */
#define AMD64 0x08010000

struct go_table {
	struct cursor all;
	uint64_t count, text, names, functions;
	size_t word; /* the size of an address and of an offset in the list of functions */
};

static struct cursor from(const struct go_table *table, uint64_t offset)
{
	struct cursor rest = table->all;

	take(&rest, 1, offset);
	return rest;
}

static uint64_t take_word(const struct go_table *table, struct cursor *cursor)
{
	return table->word == sizeof(uint32_t) ? take_u32(cursor) : take_u64(cursor);
}

static bool read_header(struct go_table *table, struct cursor bytes)
{
	uint32_t magic;

	table->all = bytes;
	magic = take_u32(&bytes);
	if ((magic != MAGIC_1_16 && magic != MAGIC_1_18 && magic != MAGIC_1_20) ||
	    take_u32(&bytes) != AMD64)
		return false;
	table->word = magic == MAGIC_1_16 ? sizeof(uint64_t) : sizeof(uint32_t);
	table->count = take_u64(&bytes);
	take_u64(&bytes);
	table->text = magic == MAGIC_1_16 ? 0 : take_u64(&bytes);
	table->names = take_u64(&bytes);
	take(&bytes, 3, sizeof(uint64_t));
	table->functions = take_u64(&bytes);
	return !bytes.overrun && table->count && table->count < table->all.left;
}

/* The last entry has only the end of the last function. */
static uint64_t entry_at(const struct go_table *table, uint64_t index, uint64_t *description)
{
	struct cursor entry = from(table, table->functions + 2 * index * table->word);
	uint64_t start = take_word(table, &entry);

	*description = table->functions + take_word(table, &entry);
	return table->text + start;
}

static const char *name_at(const struct go_table *table, uint64_t description)
{
	struct cursor function = from(table, description + table->word);
	struct cursor name = from(table, table->names + take_u32(&function));

	return !function.overrun && name.left && memchr(name.at, 0, name.left)
		       ? (const char *)name.at
		       : NULL;
}

static Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
	size_t names = 0;

	elf_getshdrstrndx(elf, &names);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, header) &&
		    !strcmp(elf_strptr(elf, names, header->sh_name) ?: "", name))
			return section;
	}
	return NULL;
}

/* A foreign linker merges the table into other data. */
static bool find_table(Elf *elf, struct go_table *table)
{
	static const char *const homes[] = { ".gopclntab", ".data.rel.ro.gopclntab",
					     ".data.rel.ro" };
	GElf_Shdr header;

	for (size_t i = 0; i < sizeof(homes) / sizeof(*homes); i++) {
		Elf_Data *data = elf_getdata(section_named(elf, homes[i], &header), NULL);
		struct cursor rest = { .at = data ? data->d_buf : NULL };

		for (rest.left = rest.at ? data->d_size : 0; rest.left;
		     take(&rest, 1, sizeof(uint64_t))) {
			if (read_header(table, rest))
				return true;
		}
	}
	return false;
}

void go_add_symbols(Elf *elf, struct symbols *code)
{
	uint64_t description, unused;
	struct go_table table;
	GElf_Shdr text;

	if (!section_named(elf, ".go.buildinfo", &text) || !section_named(elf, ".text", &text) ||
	    !find_table(elf, &table))
		return;
	/* Some tables leave their base to the loader. It is certain only if all the code is Go's. */
	if (!table.text && table.word == sizeof(uint32_t)) {
		if (entry_at(&table, table.count, &unused) != text.sh_size)
			return;
		table.text = text.sh_addr;
	}
	for (uint64_t i = 0; i < table.count; i++) {
		struct symbol symbol = { .start = entry_at(&table, i, &description) };

		symbol.end = entry_at(&table, i + 1, &unused);
		symbol.text = name_at(&table, description);
		if (symbol.text && *symbol.text && symbol.start >= text.sh_addr &&
		    symbol.end <= text.sh_addr + text.sh_size)
			symbols_add(code, symbol);
	}
}
