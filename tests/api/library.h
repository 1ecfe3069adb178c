#pragma once

#include <gmock/gmock.h>
#include <rdv.h>

#include <string>
#include <utility>

#include "tests/support/workspace.h"

namespace rdv::test {

// Tests that call librdv as a C program would. The reader and the writer are closed when the test ends.
class Library : public Workspace {
 protected:
  ~Library() override {
    rdv_reader_close(reader);
    rdv_writer_close(writer);
  }

  static rdv_frame frameIn(std::string& bytes, int width, int height, const char* pixelFormat) {
    rdv_frame frame = RDV_FRAME_INIT;
    frame.width = width;
    frame.height = height;
    frame.pix_fmt = pixelFormat;
    bytes.resize(rdv_frame_lay_out(&frame, nullptr));
    rdv_frame_lay_out(&frame, bytes.data());
    return frame;
  }

  rdv_status close() { return rdv_writer_close(std::exchange(writer, nullptr)); }

  static void expectFailure(rdv_status status, rdv_status wanted, const std::string& words) {
    EXPECT_EQ(status, wanted);
    EXPECT_THAT(rdv_last_error(), testing::HasSubstr(words));
  }

 public:
  rdv_reader* reader = nullptr;
  rdv_writer* writer = nullptr;
};

}  // namespace rdv::test
