// SPDX-License-Identifier: GPL-2.0-only
/*
 * libdw finds an address's unit through .debug_aranges, which clang and Go do not write, and its
 * scopes by a walk through the whole unit. So both are indexed here.
 */
#include <dwarf.h>

#include "base/text.h"
#include "lines.h"

#define DEEPEST_NESTING 128

struct extent {
	uint64_t start, end;
	Dwarf_Die die;
};

struct extents {
	struct extent *all;
	size_t count;
};

struct units {
	struct extents extents;
	struct tuples functions; /* by a unit's offset */
	Dwarf_Addr bias;
};

/* The linker leaves the code that it has dropped at address 0 or 1. */
static void add_extents(struct extents *extents, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		if (start > 1 && start < end)
			*append(extents->all, extents->count) =
				(struct extent){ start, end, .die = *die };
	}
}

/* Of two with one start, the earlier in the file is the one whose code the linker has kept. */
static int by_start(const void *left, const void *right)
{
	const struct extent *a = left, *b = right;

	return COMPARE(a->start, b->start) ?: COMPARE(b->die.addr, a->die.addr);
}

static struct extent *extent_at(const struct extents *extents, uint64_t address)
{
	size_t above = count_up_to(extents->all, extents->count, sizeof(*extents->all), address);

	return above && address < extents->all[above - 1].end ? &extents->all[above - 1] : NULL;
}

static struct units *units_of(struct binary *binary)
{
	Dwarf_CU *unit = NULL;
	struct units *units;
	Dwarf_Die die;
	Dwarf *dwarf;

	if (binary->units)
		return binary->units;
	units = binary->units = new_array(1, sizeof(*units));
	units->functions = (struct tuples)TUPLES(1, 1);
	dwarf = dwfl_module_getdwarf(binary->module, &units->bias);
	while (dwarf && !dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL))
		add_extents(&units->extents, &die);
	sort_array(units->extents.all, units->extents.count, by_start);
	return units;
}

bool lines_exist(const struct binary *binary)
{
	return binary->units && binary->units->extents.count;
}

/* They may lie in namespaces, in types and in each other. */
static void add_functions(struct extents *functions, Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;

	if (depth == DEEPEST_NESTING || dwarf_child(parent, &die))
		return;
	do {
		if (dwarf_tag(&die) == DW_TAG_subprogram)
			add_extents(functions, &die);
		if (dwarf_tag(&die) != DW_TAG_inlined_subroutine)
			add_functions(functions, &die, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

static const struct extents *functions_of(struct units *units, Dwarf_Die *unit)
{
	const uint64_t key = word_of(unit->addr);
	uint64_t *slot = tuples_extra(&units->functions, tuples_add(&units->functions, &key));
	struct extents *functions = pointer_of(*slot);

	if (!functions) {
		functions = new_array(1, sizeof(*functions));
		add_functions(functions, unit, 0);
		sort_array(functions->all, functions->count, by_start);
		*slot = word_of(functions);
	}
	return functions;
}

/* Moves @scope to its block or inlined call that has the address. */
static bool descend(Dwarf_Die *scope, uint64_t address)
{
	Dwarf_Die die;

	if (dwarf_child(scope, &die))
		return false;
	do {
		if (dwarf_tag(&die) != DW_TAG_subprogram && dwarf_haspc(&die, address) > 0) {
			*scope = die;
			return true;
		}
	} while (!dwarf_siblingof(&die, &die));
	return false;
}

static const char *name_of(Dwarf_Die *call)
{
	Dwarf_Attribute attribute;
	const char *name =
		dwarf_formstring(dwarf_attr_integrate(call, DW_AT_linkage_name, &attribute))
			?: dwarf_formstring(dwarf_attr_integrate(call, DW_AT_name, &attribute));

	return demangled(name ?: "[inlined]");
}

static struct source_frame call_site_of(Dwarf_Die *unit, Dwarf_Die *call)
{
	Dwarf_Attribute attribute;
	Dwarf_Word file, line;
	Dwarf_Files *files;
	const char *path;

	if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) ||
	    dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) ||
	    dwarf_getsrcfiles(unit, &files, NULL))
		return (struct source_frame){};
	path = dwarf_filesrc(files, file, NULL, NULL);
	return (struct source_frame){ .path = path && line ? printable(path) : NULL, .line = line };
}

/* Line 0 marks code that the compiler has made up. */
static struct source_frame line_at(Dwarf_Die *unit, uint64_t address)
{
	Dwarf_Line *row = dwarf_getsrc_die(unit, address);
	const char *path = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
	struct source_frame frame = {};

	if (path && !dwarf_lineno(row, &frame.line) && frame.line)
		frame.path = printable(path);
	return frame;
}

size_t lines_at(struct binary *binary, uint64_t address, struct source_frame **frames)
{
	struct units *units = units_of(binary);
	struct extent *unit = extent_at(&units->extents, address -= units->bias), *function;
	Dwarf_Die calls[DEEPEST_NESTING], scope;
	size_t count = 0;

	if (!unit)
		return 0;
	function = extent_at(functions_of(units, &unit->die), address);
	if (function)
		scope = function->die;
	while (function && count < DEEPEST_NESTING && descend(&scope, address)) {
		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
			calls[count++] = scope;
	}

	*frames = new_array(count + 1, sizeof(**frames));
	**frames = line_at(&unit->die, address);
	for (size_t i = 0; i < count; i++) {
		(*frames)[i].function = name_of(&calls[count - 1 - i]);
		(*frames)[i + 1] = call_site_of(&unit->die, &calls[count - 1 - i]);
	}
	return count + 1;
}
