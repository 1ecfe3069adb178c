// Owns an object of a C library, such as libwayland, sd-bus or libpipewire.
#pragma once

#include <memory>

namespace rdv::capture {

// Is made from the object and the library's function that frees it. The function is not a template argument, since
// those of libwayland have internal linkage.
template <class Object, class Result = void>
class Handle : public std::unique_ptr<Object, Result (*)(Object*)> {
 public:
  Handle() : Handle(nullptr, nullptr) {}
  Handle(Object* object, Result (*destroy)(Object*)) : std::unique_ptr<Object, Result (*)(Object*)>(object, destroy) {}
};

}  // namespace rdv::capture
