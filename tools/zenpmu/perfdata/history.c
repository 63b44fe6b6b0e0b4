// SPDX-License-Identifier: GPL-2.0-only
/* Source: perf_event_open(2). */
#include "base/text.h"
#include "history.h"

#define KERNEL_NAME "[kernel.kallsyms]"
#define BUILD_ID_BYTES 20
#define MISC_BUILD_ID_SIZE (1 << 15)
#define MISC_MMAP_BUILD_ID (1 << 14)

/* Not in the headers of Linux 4. */
#define RECORD_KSYMBOL 17
#define RECORD_CGROUP 19

enum change_kind { CHANGE_FORK, CHANGE_COMM, CHANGE_MAP, CHANGE_KERNEL_MAP };

struct change {
	struct mapping mapping; /* its time is that of any change */
	size_t order;
	enum change_kind kind;
	uint32_t pid, tid, parent_pid, parent_tid;
	bool starts_empty; /* an exec, or a process that was there before perf */
	const char *comm;
};

void history_init(struct history *history)
{
	*history = (struct history){
		.notes = NO_NOTES,
		.objects = TUPLES(5, 1),
		.build_ids = TUPLES(1, 1),
		.cgroups = TUPLES(1, 1),
		.spaces = TUPLES(1, 1),
		.comms = TUPLES(1, 1),
	};
}

/* It is padded with zeros, and more may follow. */
static const char *take_name(struct cursor *body)
{
	if (body->left && memchr(body->at, 0, body->left))
		return (const char *)body->at;
	body->overrun = true;
	return "";
}

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/* Containers have different files at one path, so an object is known by all that @wanted has. */
static struct object *object_for(struct history *history, struct object wanted)
{
	const char *path = intern(wanted.path);
	const uint64_t key[] = { wanted.kind, word_of(path), word_of(wanted.build_id), wanted.inode,
				 wanted.generation };
	uint64_t *slot = tuples_extra(&history->objects, tuples_add(&history->objects, key));
	struct object *object = pointer_of(*slot);

	if (object)
		return object;
	object = new_array(1, sizeof(*object));
	*object = wanted;
	object->path = path;
	object->name = printable(wanted.kind == OBJECT_KERNEL ? KERNEL_NAME : path);
	object->short_name = intern(basename(object->name));
	*slot = word_of(object);
	return object;
}

struct object *history_jit_object(struct history *history, uint32_t pid)
{
	return object_for(history, (struct object){ OBJECT_JIT, interned("/tmp/perf-%u.map", pid),
						    .pid = pid });
}

static struct object *user_object(struct history *history, const struct change *change,
				  struct object file)
{
	const char *name = file.path;
	bool anonymous = starts_with(name, "//") || starts_with(name, "/dev/zero") ||
			 change->mapping.is_hugetlb;

	/* The kernel has one vDSO for each size of address. */
	if (!strcmp(name, "[vdso]"))
		file.path = change->mapping.start >> 32 ? name : "[vdso32]";
	if (!anonymous &&
	    ((*name == '/' && !starts_with(name, "/SYSV")) || !strcmp(name, "[vdso]")))
		return object_for(history, file);
	if (change->mapping.executable && strcmp(name, "[vsyscall]"))
		return history_jit_object(history, change->pid);
	return object_for(history,
			  (struct object){ OBJECT_MEMORY, .path = anonymous ? "[anon]" : name });
}

static void read_identity(struct object *object, uint16_t misc, struct cursor *body)
{
	const unsigned char *identity = take(body, 1, 4 + BUILD_ID_BYTES);

	if (identity && misc & MISC_MMAP_BUILD_ID) {
		object->build_id = build_id_text(identity + 4, identity[0]);
	} else if (identity) {
		object->inode = load_u64(identity + sizeof(uint64_t));
		object->generation = load_u64(identity + 2 * sizeof(uint64_t));
	}
}

static void read_mapping(struct history *history, const struct perf_event_header *header,
			 struct cursor *body, struct change *change)
{
	struct mapping *mapping = &change->mapping;
	struct object file = { .kind = OBJECT_FILE };

	change->kind = CHANGE_MAP;
	change->pid = take_u32(body);
	change->tid = take_u32(body);
	mapping->start = take_u64(body);
	/* The kernel's may reach the last address. */
	if (__builtin_add_overflow(mapping->start, take_u64(body), &mapping->end))
		mapping->end = UINT64_MAX;
	mapping->offset = take_u64(body);
	mapping->executable = !(header->misc & PERF_RECORD_MISC_MMAP_DATA);
	if (header->type == PERF_RECORD_MMAP2) {
		read_identity(&file, header->misc, body);
		take(body, 2, sizeof(uint32_t));
	}
	file.path = take_name(body);
	mapping->is_hugetlb = starts_with(file.path, "/anon_hugepage");
	if ((header->misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_KERNEL) {
		mapping->object = user_object(history, change, file);
		return;
	}
	change->kind = CHANGE_KERNEL_MAP;
	file.kind = starts_with(file.path, KERNEL_NAME) ? OBJECT_KERNEL : OBJECT_MODULE;
	mapping->object = object_for(history, file);
}

static void read_routine(struct history *history, struct cursor *body, struct change *change)
{
	change->kind = CHANGE_KERNEL_MAP;
	change->mapping.start = take_u64(body);
	change->mapping.end = change->mapping.start + take_u32(body);
	take(body, 2, sizeof(uint16_t));
	change->mapping.object =
		object_for(history, (struct object){ OBJECT_ROUTINE, .path = take_name(body) });
}

static void read_build_id(struct history *history, uint16_t misc, struct cursor *body)
{
	const unsigned char *id = take(body, 1, sizeof(uint32_t) + BUILD_ID_BYTES + 4);
	const uint64_t path = word_of(intern(take_name(body)));
	uint64_t *slot = tuples_extra(&history->build_ids, tuples_add(&history->build_ids, &path));
	const char *text;

	if (!id)
		return;
	id += sizeof(uint32_t);
	text = build_id_text(id, misc & MISC_BUILD_ID_SIZE ? id[BUILD_ID_BYTES] : BUILD_ID_BYTES);
	*slot = word_of(*slot && *slot != word_of(text) ? SEVERAL_BUILDS : text);
}

static void read_cgroup(struct history *history, struct cursor *body)
{
	const uint64_t id = take_u64(body);
	size_t row = tuples_add(&history->cgroups, &id);

	*tuples_extra(&history->cgroups, row) = word_of(printable(take_name(body)));
}

/* False for a record that changes no task. */
static bool read_change(struct history *history, const struct perf_event_header *header,
			struct cursor *body, struct change *change)
{
	/* The same bit says of a fork that perf has made it up. */
	change->starts_empty = header->misc & PERF_RECORD_MISC_COMM_EXEC;
	switch (header->type) {
	case PERF_RECORD_FORK:
		change->kind = CHANGE_FORK;
		change->pid = take_u32(body);
		change->parent_pid = take_u32(body);
		change->tid = take_u32(body);
		change->parent_tid = take_u32(body);
		return true;
	case PERF_RECORD_COMM:
		change->kind = CHANGE_COMM;
		change->pid = take_u32(body);
		change->tid = take_u32(body);
		change->comm = printable(take_name(body));
		return true;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		read_mapping(history, header, body, change);
		return true;
	case RECORD_KSYMBOL:
		read_routine(history, body, change);
		return true;
	case RECORD_CGROUP:
		read_cgroup(history, body);
		return false;
	case RECORD_BUILD_ID:
		read_build_id(history, header->misc, body);
		return false;
	}
	return false;
}

void history_add(struct history *history, struct recording *recording,
		 const struct perf_event_header *header, struct cursor body)
{
	struct change change = { .order = history->nr_changes };
	struct cursor rest = body;

	/* With --guest, perf adds the mappings of guests' kernels. */
	if (is_guest_mode(header->misc))
		return;
	if (read_change(history, header, &rest, &change)) {
		if (history->nr_changes == MAX_TUPLES)
			errx(EXIT_FAILURE, "%s has more than %d mappings and tasks",
			     recording->name, MAX_TUPLES);
		change.mapping.time = recording_time_of(recording, body);
		*append(history->changes, history->nr_changes) = change;
	}
	if (rest.overrun)
		recording_damaged(recording, "a record is shorter than its fields");
}

static void *value_at(const struct tuples *timelines, uint64_t id, uint64_t time,
		      struct window *window)
{
	size_t row = tuples_find(timelines, &id);

	if (row == SIZE_MAX)
		return NULL;
	return pointer_of(timeline_at(pointer_of(*tuples_extra(timelines, row)), time, window));
}

static void set_value(struct tuples *timelines, uint64_t id, uint64_t time, const void *value)
{
	uint64_t *line = tuples_extra(timelines, tuples_add(timelines, &id));

	*line = *line ?: word_of(new_array(1, sizeof(struct timeline)));
	timeline_add(pointer_of(*line), time, word_of(value));
}

static struct space *new_space(struct history *history, uint32_t pid, uint64_t time,
			       struct space *parent)
{
	struct space *space = new_array(1, sizeof(*space));

	*space = (struct space){ .parent = parent, .fork_time = time, .pid = pid };
	if (parent) {
		space->next_sibling = parent->first_child;
		parent->first_child = space;
	}
	set_value(&history->spaces, pid, time, space);
	return space;
}

static void add_user(struct object *object, struct space *space)
{
	if (object->kind == OBJECT_FILE &&
	    (!object->nr_spaces || object->spaces[object->nr_spaces - 1] != space))
		*append(object->spaces, object->nr_spaces) = space;
}

static void apply(struct history *history, const struct change *change)
{
	const uint64_t time = change->mapping.time;
	struct space *space;

	switch (change->kind) {
	case CHANGE_FORK:
		set_value(&history->comms, change->tid, time,
			  history_comm(history, change->parent_tid, time, &ALWAYS));
		space = history_space(history, change->parent_pid, time, &ALWAYS);
		if (change->pid == change->tid)
			new_space(history, change->pid, time, change->starts_empty ? NULL : space);
		break;
	case CHANGE_COMM:
		set_value(&history->comms, change->tid, time, change->comm);
		if (change->starts_empty)
			new_space(history, change->pid, time, NULL);
		break;
	case CHANGE_MAP:
		space = history_space(history, change->pid, time, &ALWAYS)
				?: new_space(history, change->pid, time, NULL);
		mappings_add(&space->mappings, change->mapping);
		add_user(change->mapping.object, space);
		break;
	case CHANGE_KERNEL_MAP:
		mappings_add(&history->kernel.mappings, change->mapping);
		break;
	}
}

static int by_time(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	return COMPARE(a->mapping.time, b->mapping.time) ?: COMPARE(a->order, b->order);
}

static void give_build_id(const struct history *history, struct object *object)
{
	uint64_t path = word_of(object->kind == OBJECT_KERNEL ? object->name : object->path);
	size_t row = tuples_find(&history->build_ids, &path);

	if (object->build_id || row == SIZE_MAX)
		return;
	object->build_id = pointer_of(*tuples_extra(&history->build_ids, row));
	if (object->inode && object->build_id && !strcmp(object->build_id, SEVERAL_BUILDS))
		object->build_id = NULL;
}

void history_finish(struct history *history)
{
	set_value(&history->comms, 0, 0, intern("swapper"));
	sort_array(history->changes, history->nr_changes, by_time);
	for (size_t i = 0; i < history->nr_changes; i++)
		apply(history, &history->changes[i]);
	free(history->changes);
	for (size_t i = 0; i < history->objects.count; i++)
		give_build_id(history, pointer_of(*tuples_extra(&history->objects, i)));
}

struct space *history_space(const struct history *history, uint32_t pid, uint64_t time,
			    struct window *window)
{
	return value_at(&history->spaces, pid, time, window);
}

const char *history_comm(const struct history *history, uint32_t tid, uint64_t time,
			 struct window *window)
{
	return value_at(&history->comms, tid, time, window);
}

const char *history_cgroup(const struct history *history, uint64_t id)
{
	size_t row = tuples_find(&history->cgroups, &id);
	const char *noted = notes_find(&history->notes, NOTE_CGROUP, id);

	if (row != SIZE_MAX)
		return pointer_of(*tuples_extra(&history->cgroups, row));
	return noted ? printable(noted) : NULL;
}

const struct mapping *history_kernel(const struct history *history)
{
	const struct mappings *mappings = &history->kernel.mappings;

	for (size_t i = 0; i < mappings->count; i++) {
		if (mappings->all[i].object->kind == OBJECT_KERNEL)
			return &mappings->all[i];
	}
	return NULL;
}

uint32_t *history_processes(const struct object *object, size_t *count)
{
	struct space **waiting = NULL;
	size_t nr_waiting = 0;
	uint32_t *pids = NULL;

	*count = 0;
	for (size_t i = 0; i < object->nr_spaces; i++)
		*append(waiting, nr_waiting) = object->spaces[i];
	for (size_t i = 0; i < nr_waiting; i++) {
		struct space *space = waiting[i];

		if (space->visited_for == object)
			continue;
		space->visited_for = object;
		*append(pids, *count) = space->pid;
		for (struct space *child = space->first_child; child; child = child->next_sibling)
			*append(waiting, nr_waiting) = child;
	}
	free(waiting);
	return pids;
}
