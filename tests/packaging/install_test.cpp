#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Only the installed programs are on the path, and the folder has been moved since.
constexpr const char* kInstalled = R"(cmake --install $RDV_BUILD --prefix "$PWD/first" >/dev/null; mv first usr
PATH=$PWD/usr/bin:/usr/bin:/bin:$(dirname $(command -v cmake))
)";

class Install : public Workspace {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "a sanitized librdv cannot be loaded into other programs";
#endif
  }
};

TEST_F(Install, TheToolsRunFromAnyPrefix) {
  ok(kInstalled + std::string(R"(rdvenc clip.raw $RAW --verify; rdvplay --headless --screenshot shot.png clip.rdv
    rdvbench clip.rdv -c rle --seconds 1ms --device cpu
    rdvrec --gl -o a.rdv -- $RDV_BUILD/tests/egl_program gl 3 40 30 >drawn
    rdvdec a.rdv --frames :3 --pix-fmt rgb24 --format raw -o - | cmp - drawn)"));
}

TEST_F(Install, TheLibraryIsFoundByPkgConfigAndByCmake) {
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
    project(user C)
    find_package(rdv 0.1 REQUIRED)
    add_executable(read usr/share/doc/rdv/examples/read_frame.c)
    target_link_libraries(read rdv::rdv))");
  EXPECT_EQ(ok(kInstalled + std::string(R"(export PKG_CONFIG_PATH=$(dirname $(find $PWD/usr -name rdv.pc))
    cc usr/share/doc/rdv/examples/write_frames.c $(pkg-config --cflags --libs rdv) -Wl,-rpath,$PKG_CONFIG_PATH/.. -o write
    (cmake -B user -G Ninja -DCMAKE_PREFIX_PATH=$PWD/usr; cmake --build user) >&2
    ./write a.rdv; user/read a.rdv 3 | sed -n 2p)")),
            "320 240\n");
}

TEST_F(Install, EveryFlagIsInTheManPageAndTheCompletion) {
  ok(kInstalled + std::string(R"sh(for tool in rdvenc rdvdec rdvplay rdvrec rdvbench; do
      . usr/share/bash-completion/completions/$tool; _$tool $tool -- $tool
      for flag in $($tool --help | grep -oE '^  (-., )?--[a-z0-9-]+' | grep -oE -- '--.*'); do
        grep -qF -- "${flag//-/\\-}" usr/share/man/man1/$tool.1; [[ " ${COMPREPLY[*]} " == *" $flag "* ]]; echo $flag >>flags
      done
    done
    _rdvenc rdvenc d -c; echo "${COMPREPLY[*]}" >codecs)sh"));
  EXPECT_GT(linesOf(read("flags")).size(), 80);
  EXPECT_EQ(read("codecs"), "dpcm-gr diff-index\n");
}

TEST_F(Install, TheDebianPackageHasEveryPart) {
  if (run("command -v dpkg-shlibdeps").code != 0) GTEST_SKIP() << "needs Debian's tools";
  ok("cpack --config $RDV_BUILD/CPackConfig.cmake -D CPACK_DEBIAN_COMPRESSION_TYPE=gzip -B . >&2");
  EXPECT_THAT(ok("dpkg-deb -f rdv_*.deb Depends"), AllOf(HasSubstr("libavcodec"), HasSubstr("libpulse0"),
                                                         HasSubstr("libxcb-damage0"), testing::Not(HasSubstr("cuda"))));
  ok("dpkg -s $(dpkg-deb -f rdv_*.deb Depends | grep -oP 'lib(pulse|swscale)[^, ]*')");
  EXPECT_THAT(ok("dpkg-deb -c rdv_*.deb"),
              AllOf(HasSubstr("usr/bin/rdvrec"), HasSubstr("rdv/gl-hook.so"), HasSubstr("usr/include/rdv.h"),
                    HasSubstr("man1/rdvplay.1"), HasSubstr("rdvplay.desktop"), HasSubstr("mime/packages/rdv.xml")));
}

}  // namespace
}  // namespace rdv::test
