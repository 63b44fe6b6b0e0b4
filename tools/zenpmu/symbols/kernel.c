// SPDX-License-Identifier: GPL-2.0-only
#include "elf-file.h"
#include "kernel.h"
#include "locate.h"

/* The name of the kernel's mapping ends in that of a symbol, and its offset is that symbol's address. */
static const char *anchor_of(const struct object *kernel)
{
	return kernel->path + strlen(kernel->name);
}

/* "[name]" as kallsyms has it, from that or from the path of the module's file. */
static bool is_module(const struct object *module, const char *tag)
{
	const char *name = module->short_name + (*module->short_name == '[');

	for (tag++; *name == *tag || (*name == '-' && *tag == '_'); name++, tag++) {
		if (!*tag || *tag == ']')
			return true;
	}
	return *name == '.' && *tag == ']';
}

struct symbol *kernel_symbol(const struct search *search, const struct mapping *mapping,
			     uint64_t address)
{
	const struct mapping *kernel = history_kernel(search->history);
	struct symbol *symbol;
	struct binary *binary;

	if (!kernel)
		return NULL;
	binary = binary_of(kernel->object, search);
	if (!binary->has_symbols)
		kallsyms_read(binary, anchor_of(kernel->object), kernel->offset);
	binary->has_symbols = true;
	symbol = symbols_find(&binary->code, address);
	if (!symbol || symbol->start < mapping->start)
		return NULL;
	if (mapping->object->kind == OBJECT_MODULE)
		return symbol->module && is_module(mapping->object, symbol->module) ? symbol : NULL;
	return symbol->module ? NULL : symbol;
}

/* The kernel's names come from kallsyms, so of vmlinux only the lines are needed. */
bool kernel_address_in_file(const struct search *search, const struct mapping *mapping,
			    uint64_t address, uint64_t *in_file)
{
	struct binary *kernel = binary_of(mapping->object, search);

	if (!kernel->opened) {
		const char *trouble = kernel->trouble;

		elf_file_attach(kernel, locate_vmlinux(kernel));
		kernel->trouble = trouble;
		kernel->anchor_in_file =
			kernel->module ? elf_file_find(kernel, anchor_of(mapping->object)) : 0;
	}
	*in_file = address - mapping->offset + kernel->anchor_in_file;
	return kernel->anchor_in_file;
}
