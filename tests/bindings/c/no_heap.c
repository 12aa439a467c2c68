/* Linked into a program, this ends it with status 70 at its first use of the heap. The C++ runtime
 * takes its reserve for exceptions earlier, as it is loaded. */
#include <stddef.h>
#include <unistd.h>

static int started;

__attribute__((constructor)) static void start(void) { started = 1; }

void* malloc(size_t size) {
  static long double reserve[1 << 14];
  static size_t used;
  void* const memory = reserve + used;
  used += size / sizeof *reserve + 1;
  if (started || used * sizeof *reserve > sizeof reserve) _exit(70);
  return memory;
}

void* calloc(size_t count, size_t size) { return malloc(count * size); }

void free(void* memory) { (void)memory; }

/* No library calls these as it is loaded, so their arguments do not matter. */
#define FORBID(name)                       \
  void forbid_##name(void) __asm__(#name); \
  void forbid_##name(void) { _exit(70); }
FORBID(realloc)
FORBID(aligned_alloc)
FORBID(memalign)
FORBID(posix_memalign)
FORBID(mmap)
