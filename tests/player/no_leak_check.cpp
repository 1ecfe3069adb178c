// Turns LeakSanitizer off in sanitized programs that load an OpenGL driver. The driver keeps memory to the end, and its
// thread-local storage makes LeakSanitizer itself crash now and then. All other checks stay on.

// NOLINTNEXTLINE(readability-identifier-naming): LeakSanitizer asks for this name
extern "C" [[gnu::visibility("default")]] int __lsan_is_turned_off() { return 1; }
