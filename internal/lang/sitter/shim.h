#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// One node of a flattened tree. Links count rows from this one; zero is none.
typedef struct {
  uint32_t start, end;
  int32_t first, next, parent;
  uint16_t symbol;
  uint8_t field;
  bool named;
} Row;

// What a parse found. An offset of NOWHERE means that nothing of the kind was met.
#define NOWHERE 0xffffffff
typedef struct {
  Row *rows; // NULL if the parse passed a limit
  uint32_t count; // the first row is the root
  uint32_t error_at, pruned_at;
} Flat;

// Memory for one parse at a time.
typedef struct Arena Arena;

void shim_install(void);
Arena *shim_arena(void);
void shim_release(Arena *arena);

// Parses a text. Nodes whose symbol is marked in aside get a row but no place
// among their siblings. The rows last until the arena's next parse.
Flat shim_parse(Arena *arena, const void *language, const bool *aside, const char *text, uint32_t size);
