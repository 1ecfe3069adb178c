// The run-time support for C++ exceptions in WebAssembly, which Debian's C++ library for that target leaves out.
//
// With -fwasm-exceptions the browser unwinds the stack, and the compiler's code runs the destructors. What remains are
// the functions below, which the Itanium C++ ABI and the WebAssembly tool conventions name. They hold the exception
// while it is in flight, and say which catch clause takes it. The core thus skips and repairs damage in a browser with
// the same code as anywhere else. Everything that the core throws is a std::exception by single inheritance.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <new>
#include <typeinfo>

namespace {

// Lies directly before the thrown object.
struct alignas(std::max_align_t) Header {
  void* (*destroy)(void*) = nullptr;
  Header* outer = nullptr;  // the exception of the enclosing catch clause
  int handlers = 0;         // the number of catch clauses that are running for it
  bool inFlight = false;

  [[nodiscard]] void* object() { return this + 1; }
  static Header* of(void* object) { return static_cast<Header*>(object) - 1; }
};

Header* innermostCaught = nullptr;

[[noreturn]] void unwind(Header* header) {
  header->inFlight = true;
  __builtin_wasm_throw(0, header);
  __builtin_unreachable();
}

// Reads a LEB128 number, and moves `at` past it.
intptr_t readNumber(const uint8_t*& at, bool isSigned = false) {
  intptr_t value = 0;
  for (int shift = 0;; shift += 7) {
    const uint8_t byte = *at++;
    value |= intptr_t{byte & 0x7f} << shift;
    if ((byte & 0x80) == 0) return isSigned && (byte & 0x40) != 0 ? value - (intptr_t{0x80} << shift) : value;
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier): the ABI gives these names
extern "C" {

// A landing pad fills in the first two fields before it calls the personality function, and reads the third after.
struct LandingPadContext {
  intptr_t index;
  const uint8_t* table;  // the function's "language-specific data area"
  intptr_t selector;
};
thread_local LandingPadContext __wasm_lpad_context;

void* __dynamic_cast(const void* object, const std::type_info* from, const std::type_info* to, ptrdiff_t offset);

void* __cxa_allocate_exception(size_t bytes) noexcept {
  void* memory = std::malloc(sizeof(Header) + bytes);
  if (memory == nullptr) std::abort();
  return (new (memory) Header)->object();
}

void __cxa_free_exception(void* object) noexcept { std::free(Header::of(object)); }

void __cxa_throw(void* object, std::type_info* /*type*/, void* (*destroy)(void*)) {
  Header::of(object)->destroy = destroy;
  unwind(Header::of(object));
}

void __cxa_rethrow() { unwind(innermostCaught); }

void* __cxa_begin_catch(void* thrown) noexcept {
  auto* header = static_cast<Header*>(thrown);
  header->inFlight = false;
  if (header->handlers++ == 0) {
    header->outer = innermostCaught;
    innermostCaught = header;
  }
  return header->object();
}

void __cxa_end_catch() {
  Header* header = innermostCaught;
  if (--header->handlers > 0) return;
  innermostCaught = header->outer;
  if (header->inFlight) return;
  if (header->destroy != nullptr) header->destroy(header->object());
  std::free(header);
}

// Sets the selector to the number of the first catch clause of the landing pad that takes the exception, or to 0.
int _Unwind_CallPersonality(void* thrown) {
  __wasm_lpad_context.selector = 0;
  const uint8_t* at = __wasm_lpad_context.table + 2;  // The first two bytes name encodings, which are fixed.
  const intptr_t typesOffset = readNumber(at);
  const auto* types = reinterpret_cast<const std::type_info* const*>(at + typesOffset);  // It counts backwards.
  ++at;
  const intptr_t padsBytes = readNumber(at);
  const uint8_t* actions = at + padsBytes;
  intptr_t firstAction = 0;
  for (intptr_t pad = 0; pad <= __wasm_lpad_context.index; ++pad) {
    readNumber(at);
    firstAction = readNumber(at);
  }
  if (firstAction == 0) return 0;
  const void* object = static_cast<Header*>(thrown)->object();
  for (at = actions + firstAction - 1;;) {
    const intptr_t clause = readNumber(at, true);
    const std::type_info* type = clause > 0 ? types[-clause] : nullptr;  // It is null for `catch (...)`.
    if (clause > 0 && (type == nullptr || *type == typeid(std::exception) ||
                       __dynamic_cast(object, &typeid(std::exception), type, -1) != nullptr)) {
      __wasm_lpad_context.selector = clause;
      return 0;
    }
    const uint8_t* link = at;
    const intptr_t distance = readNumber(at, true);
    if (distance == 0) return 0;
    at = link + distance;
  }
}

}  // extern "C"

// The library's own version would abort when memory runs out. The parameters are named as its header names them.
void* operator new(size_t __sz) {
  void* memory = std::malloc(__sz == 0 ? 1 : __sz);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* __p) noexcept { std::free(__p); }
void operator delete(void* __p, size_t /*bytes*/) noexcept { std::free(__p); }
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
