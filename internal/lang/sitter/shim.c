// Runs tree-sitter in an arena and flattens its tree, so that a file costs one
// call from Go. The runtime itself is linked in by the official binding.

#include "shim.h"

#include <stdlib.h>
#include <string.h>

// The part of tree-sitter's public interface that is used here. The binding's
// header cannot be included from another Go module.
typedef struct { uint32_t context[4]; const void *id, *tree; } Node;
typedef struct { const void *tree, *id; uint32_t context[3]; } Cursor;
typedef struct { uint32_t row, column; } Point;
typedef struct { void *payload; const char *(*read)(void *, uint32_t, Point, uint32_t *); int encoding; void *decode; } Input;
typedef struct { void *payload; uint32_t offset; bool has_error; } Progress;
typedef struct { void *payload; bool (*should_stop)(Progress *); } Options;

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void *ts_parser_parse_with_options(void *, const void *, Input, Options);
Node ts_tree_root_node(const void *);
Cursor ts_tree_cursor_new(Node);
Node ts_tree_cursor_current_node(const Cursor *);
uint16_t ts_tree_cursor_current_field_id(const Cursor *);
bool ts_tree_cursor_goto_first_child(Cursor *);
bool ts_tree_cursor_goto_next_sibling(Cursor *);
bool ts_tree_cursor_goto_parent(Cursor *);
uint16_t ts_node_symbol(Node);
uint32_t ts_node_start_byte(Node);
uint32_t ts_node_end_byte(Node);
uint32_t ts_node_child_count(Node);
uint32_t ts_node_descendant_count(Node);
bool ts_node_is_named(Node);
bool ts_node_is_missing(Node);
bool ts_node_has_error(Node);

enum {
  ERROR_SYMBOL = 0xffff,
  MAX_DEPTH = 1000,       // deeper nodes are pruned
  MAX_MEMORY = 256 << 20, // of one parse
  // Work is counted in allocations, steps of the parser and bytes fed to the lexer.
  BASE_WORK = 1 << 20,
  WORK_PER_BYTE = 8, // real code needs up to 3
  MAX_WORK = 24 << 20,
  RECOVERY_WEIGHT = 10, // a step costs far more while the parser recovers from an error
  STEPS_PER_REPORT = 100,
  FEED = 4096,
  CHUNK = 1 << 20,
  GRAIN = 16,
  SMALL = 1024,
  CLASSES = SMALL / GRAIN + 48,
};

typedef struct Chunk { struct Chunk *next; size_t size; } Chunk;

struct Arena {
  Chunk *used, *spare;
  char *at, *end;
  void *freed[CLASSES];
  size_t held;
  int64_t work_left;
  const char *text;
  uint32_t size;
};

// The arena of the parse that this thread is running, if it is running one.
static _Thread_local Arena *current;

static void add_chunk(Arena *a, size_t size) {
  Chunk *chunk = a->spare;
  if (chunk && size <= CHUNK) {
    a->spare = chunk->next;
  } else {
    size = size < CHUNK ? CHUNK : size;
    if (!(chunk = malloc(sizeof(Chunk) + size))) abort();
    chunk->size = size;
  }
  chunk->next = a->used;
  a->used = chunk;
  a->held += chunk->size;
  a->at = (char *)(chunk + 1);
  a->end = a->at + chunk->size;
}

// Small blocks come in steps of GRAIN and large ones in powers of two.
static size_t class_of(size_t size) {
  return size <= SMALL ? (size + GRAIN - 1) / GRAIN : SMALL / GRAIN + 64 - __builtin_clzll((size - 1) / SMALL);
}

static size_t size_of(size_t class) {
  return class <= SMALL / GRAIN ? class * GRAIN : (size_t)SMALL << (class - SMALL / GRAIN);
}

// Each block is preceded by its class.
static void *take(size_t size) {
  Arena *a = current;
  if (!a) return malloc(size);
  a->work_left--;
  size_t class = class_of(size ? size : 1);
  void **block = a->freed[class];
  if (block) {
    a->freed[class] = *block;
    return block;
  }
  size = sizeof(size_t) + size_of(class);
  if ((size_t)(a->end - a->at) < size) add_chunk(a, size);
  size_t *header = (size_t *)a->at;
  a->at += size;
  *header = class;
  return header + 1;
}

static void give_back(void *block) {
  Arena *a = current;
  if (!a || !block) return free(block);
  size_t class = ((size_t *)block)[-1];
  *(void **)block = a->freed[class];
  a->freed[class] = block;
}

static void *take_zeroed(size_t count, size_t size) { return memset(take(count * size), 0, count * size); }

static void *resize(void *block, size_t size) {
  if (!current) return realloc(block, size);
  if (!block) return take(size);
  size_t old = size_of(((size_t *)block)[-1]);
  if (size <= old) return block;
  void *larger = memcpy(take(size), block, old);
  give_back(block);
  return larger;
}

// Keeps a few chunks for the next file and returns the rest to the system.
static void reset(Arena *a, int keep) {
  Chunk *lists[] = {a->used, a->spare};
  *a = (Arena){0};
  for (int i = 0; i < 2; i++) {
    for (Chunk *chunk = lists[i], *next; chunk; chunk = next) {
      next = chunk->next;
      if (chunk->size == CHUNK && keep-- > 0) {
        chunk->next = a->spare;
        a->spare = chunk;
      } else {
        free(chunk);
      }
    }
  }
}

void shim_install(void) { ts_set_allocator(take, take_zeroed, resize, give_back); }

Arena *shim_arena(void) { return calloc(1, sizeof(Arena)); }

void shim_release(Arena *arena) {
  reset(arena, 0);
  free(arena);
}

static bool exhausted(const Arena *a) { return a->work_left < 0 || a->held > MAX_MEMORY; }

// Feeding the text in pieces lets a lexer that keeps rescanning it be counted, and stopped.
static const char *feed(void *payload, uint32_t offset, Point point, uint32_t *size) {
  Arena *a = payload;
  uint32_t left = offset < a->size && !exhausted(a) ? a->size - offset : 0;
  *size = left < FEED ? left : FEED;
  a->work_left -= FEED / GRAIN;
  return left ? a->text + offset : "";
}

static bool should_stop(Progress *progress) {
  Arena *a = progress->payload;
  a->work_left -= progress->has_error ? STEPS_PER_REPORT * RECOVERY_WEIGHT : STEPS_PER_REPORT;
  return exhausted(a);
}

static Flat flatten(Node root, const bool *aside) {
  Flat flat = {take(ts_node_descendant_count(root) * sizeof(Row)), 0, NOWHERE, NOWHERE};
  bool damaged = ts_node_has_error(root);
  struct { Row *parent, *last; } open[MAX_DEPTH + 1] = {0};
  Cursor cursor = ts_tree_cursor_new(root);
  for (int depth = 0;;) {
    Node node = ts_tree_cursor_current_node(&cursor);
    Row *row = &flat.rows[flat.count++], *parent = open[depth].parent, *last = open[depth].last;
    *row = (Row){.start = ts_node_start_byte(node), .end = ts_node_end_byte(node), .symbol = ts_node_symbol(node),
                 .field = ts_tree_cursor_current_field_id(&cursor), .named = ts_node_is_named(node)};
    if (damaged && flat.error_at == NOWHERE && (row->symbol == ERROR_SYMBOL || ts_node_is_missing(node))) {
      flat.error_at = row->start;
    }
    if (row->symbol == ERROR_SYMBOL) row->symbol = 0; // no node has this symbol, the end of input
    if (!aside[row->symbol]) {
      if (parent) row->parent = parent - row;
      if (last) last->next = row - last;
      else if (parent) parent->first = row - parent;
      open[depth].last = row;
      if (depth == MAX_DEPTH) {
        if (flat.pruned_at == NOWHERE) flat.pruned_at = row->start;
      } else if (ts_node_child_count(node) && ts_tree_cursor_goto_first_child(&cursor)) {
        open[++depth].parent = row;
        open[depth].last = NULL;
        continue;
      }
    }
    for (; !ts_tree_cursor_goto_next_sibling(&cursor); depth--) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return flat;
    }
  }
}

Flat shim_parse(Arena *arena, const void *language, const bool *aside, const char *text, uint32_t size) {
  reset(arena, 8);
  arena->text = text;
  arena->size = size;
  arena->work_left = BASE_WORK + (int64_t)size * WORK_PER_BYTE;
  if (arena->work_left > MAX_WORK) arena->work_left = MAX_WORK;
  current = arena;
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  void *tree = ts_parser_parse_with_options(parser, NULL, (Input){arena, feed}, (Options){arena, should_stop});
  Flat flat = {0};
  if (tree && !exhausted(arena)) flat = flatten(ts_tree_root_node(tree), aside);
  ts_parser_delete(parser); // for the scanner's memory; the tree goes with the arena
  current = NULL;
  arena->text = NULL;
  return flat;
}
