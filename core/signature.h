#pragma once

#include <array>
#include <cstdint>

// The signature lies in core/ so that layers which do not use container/ can also recognise an .rdv file.
namespace rdv {

// Every .rdv file starts with these bytes.
inline constexpr std::array<uint8_t, 8> kSignature{0x89, 'R', 'D', 'V', '\r', '\n', 0x1a, '\n'};

}  // namespace rdv
